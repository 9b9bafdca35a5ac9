import gc
import weakref

from recsys.datasets.reading import assemble
from tests.support import movielens


def test_each_data_set_remembers_its_own_results_and_is_not_kept_alive_by_them():
    worked = []

    def named(dataset, suffix):
        worked.append(dataset.name + suffix)
        return worked[-1]

    one, two = (assemble(movielens.generate(), name) for name in ("one", "two"))
    asked = [(one, "a"), (two, "a"), (one, "a"), (one, "b")]
    answers = [dataset.remembering(named)(suffix) for dataset, suffix in asked]
    assert answers == ["onea", "twoa", "onea", "oneb"]
    assert worked == ["onea", "twoa", "oneb"]
    closed = weakref.ref(one)
    del one, asked
    gc.collect()
    assert closed() is None
