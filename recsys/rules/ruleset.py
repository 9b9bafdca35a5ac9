"""Association rules and their measures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.arrays import Flags, Floats, Ints
from recsys.datasets import Dataset
from recsys.errors import ReelrouteError
from recsys.rules.itemsets import Itemsets

MEASURES = (
    "count",
    "premise_count",
    "support",
    "confidence",
    "lift",
    "leverage",
    "conviction",
    "improvement",
    "test_count",
    "test_users",
    "test_confidence",
    "test_low",
    "test_high",
)
"""The numbers that every rule has. Each is an attribute of `Rules` and a column of its table."""

_Z_95 = 1.959963984540054
_RULES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Mining:
    """The training users' itemsets, and the unseen users' baskets to check them on."""

    dataset: Dataset
    itemsets: Itemsets
    test_baskets: sparse.csr_array

    @cached_property
    def test_counts(self) -> Ints:
        """How many unseen users hold each itemset."""
        return self.itemsets.counts_in(self.test_baskets)

    @cached_property
    def repeats_a_film(self) -> Flags:
        """Which itemsets hold one film under two ids."""
        found, labels = self.itemsets, self.dataset.labels
        first_listing: dict[str, int] = {}
        repeats = np.zeros(len(found.counts), bool)
        for film in found.films.tolist():
            if (twin := first_listing.setdefault(labels[film], film)) != film:
                films = np.arange(len(labels))
                repeats |= found.holding(films == film) & found.holding(films == twin)
        return repeats

    def rules(
        self,
        *,
        min_count: int = 1,
        min_confidence: float = 0.0,
        min_lift: float = 0.0,
        max_premise: int | None = None,
    ) -> Rules:
        """The mined rules that reach every threshold. Nothing is mined again."""
        check_thresholds(min_confidence, min_lift, max_premise)
        max_size = max_premise and max_premise + 1
        return Rules(self, self.itemsets.passing(min_count, min_confidence, min_lift, max_size))


def check_thresholds(min_confidence: float, min_lift: float, max_premise: int | None) -> None:
    """Refuse a threshold that means nothing."""
    if not 0 <= min_confidence <= 1:
        raise ReelrouteError(
            f"The minimum confidence is a share from 0 to 1, such as 0.9, not {min_confidence:g}."
        )
    if not min_lift >= 0:
        raise ReelrouteError(f"The minimum lift must be 0 or more, not {min_lift:g}.")
    if max_premise is not None and max_premise < 1:
        raise ReelrouteError(f"A premise needs room for at least 1 film, not {max_premise}.")


@dataclass(frozen=True, eq=False)
class Rules:
    """Some of a mining's rules, in an order. A rule takes four bytes until a measure is read.

    Indexing by a slice, positions or flags gives `Rules` again. Each measure is an array with one
    value a rule. Below, X is the premise, y the conclusion and P a share of the training users.
    """

    mining: Mining
    slots: Ints

    def __len__(self) -> int:
        return len(self.slots)

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,} of {self.mining.dataset.name}>"

    def __getitem__(self, rows: slice | Ints | Flags) -> Rules:
        return replace(self, slots=self.slots[rows])

    def blocks(self) -> Iterator[Rules]:
        """These rules a part at a time, so that the measures of millions never exist at once."""
        if len(self) <= _RULES_AT_ONCE:
            yield self
            return
        for first in range(0, len(self), _RULES_AT_ONCE):
            yield self[first : first + _RULES_AT_ONCE]

    def where(self, test: Callable[[Rules], Flags]) -> Rules:
        """The rules that pass `test`, as in ``rules.where(lambda r: r.conviction > 2)``."""
        kept = [block.slots[test(block)] for block in self.blocks()]
        return replace(self, slots=np.concatenate(kept))

    @property
    def itemsets(self) -> Itemsets:
        """All the frequent itemsets that were mined."""
        return self.mining.itemsets

    @property
    def itemset(self) -> Ints:
        """The number of the itemset that holds all of the rule's films."""
        return self.itemsets.owners.take(self.slots)

    @property
    def premise(self) -> Ints:
        """The premise's number among the itemsets."""
        return self.itemsets.subsets.take(self.slots)

    @property
    def premise_size(self) -> Ints:
        """How many films the premise has."""
        return self.itemsets.sizes.take(self.premise)

    @property
    def conclusion(self) -> Ints:
        """The conclusion's position among the data set's films."""
        return self.itemsets.films.take(self.itemsets.members.take(self.slots))

    @property
    def count(self) -> Ints:
        """Training users who like X and y."""
        return self._count.copy()

    @property
    def premise_count(self) -> Ints:
        """Training users who like X."""
        return self._premise_count.copy()

    @property
    def support(self) -> Floats:
        """P(X and y)."""
        return self._count / self._users

    @property
    def base_rate(self) -> Floats:
        """P(y): the confidence that no premise at all would give."""
        return self._conclusion_count / self._users

    @property
    def confidence(self) -> Floats:
        """P(y given X)."""
        return self._count / self._premise_count

    @property
    def lift(self) -> Floats:
        """P(y given X) / P(y)."""
        expected = self._premise_count.astype(np.float64) * self._conclusion_count
        return self._count * self._users / expected

    @property
    def leverage(self) -> Floats:
        """P(X and y) - P(X) P(y)."""
        return self.support - self.premise_count / self._users * self.base_rate

    @property
    def conviction(self) -> Floats:
        """P(not y) / P(not y given X). Infinite for a rule with no exception."""
        misses = 1 - self.confidence
        convictions = np.full(len(self), np.inf)
        np.divide(1 - self.base_rate, misses, out=convictions, where=misses > 0)
        return convictions

    @property
    def improvement(self) -> Floats:
        """Confidence less the best that any part of X gives, the empty part included.

        At 0 or less, the rule adds nothing to a shorter one (Bayardo, Agrawal and Gunopulos).
        """
        best: Floats = self.itemsets.best_shorter.take(self.slots)
        return self.confidence - best

    @property
    def test_count(self) -> Ints:
        """Unseen users who like X and y."""
        return self.mining.test_counts.take(self.itemset)

    @property
    def test_users(self) -> Ints:
        """Unseen users who like X."""
        return self.mining.test_counts.take(self.premise)

    @property
    def test_confidence(self) -> Floats:
        """Confidence among unseen users. NaN, for unknown, if none of them likes X."""
        with np.errstate(invalid="ignore"):
            return self.test_count / self.test_users

    @property
    def test_low(self) -> Floats:
        """The lower end of the 95% interval around `test_confidence`."""
        return wilson_low(self.test_count, self.test_users)

    @property
    def test_high(self) -> Floats:
        """The upper end of that interval."""
        return 1 - wilson_low(self.test_users - self.test_count, self.test_users)

    def sorted_by(self, measure: str, *, ascending: bool = False) -> Rules:
        """These rules by a measure, highest first. Ties go by count, and unknowns come last."""
        if measure not in MEASURES:
            raise ReelrouteError(f"Rules have no “{measure}”. Sort by: {', '.join(MEASURES)}.")
        return self.ordered(attrgetter(measure), ascending=ascending)

    def ordered(self, key: Callable[[Rules], Floats | Ints], *, ascending: bool = False) -> Rules:
        """These rules by `key`, highest first, and then by falling count."""
        sign = 1 if ascending else -1
        ranks = _ranks(np.concatenate([np.multiply(key(block), sign) for block in self.blocks()]))
        ties = _ranks(np.concatenate([-block.count for block in self.blocks()]))
        return self[np.lexsort((ties, ranks))]

    def premise_films(self) -> list[list[int]]:
        """The positions of each premise's films, by rising id. Meant for a few rules."""
        found, premise = self.itemsets, self.premise
        sizes = found.sizes[premise].tolist()
        slots = found.starts[premise, None] + np.arange(max(sizes, default=0))
        rows = found.films[found.members.take(slots, mode="clip")].tolist()
        return [sorted(row[:size]) for row, size in zip(rows, sizes, strict=True)]

    def table(self) -> pd.DataFrame:
        """A row a rule: film ids, titles and every measure. Slice first if there are millions."""
        ids, labels = self.mining.dataset.film_ids, self.mining.dataset.labels
        distinct, row = np.unique(self.premise, return_index=True, return_inverse=True)[1:]
        premises = self[distinct].premise_films()
        as_ids = [" ".join(map(str, ids[premise])) for premise in premises]
        as_titles = [" + ".join(labels[film] for film in premise) for premise in premises]
        films = {
            "premise": pd.array(as_ids, "str")[row],
            "conclusion": ids[self.conclusion],
            "premise_titles": pd.array(as_titles, "str")[row],
            "conclusion_title": pd.array([labels[film] for film in self.conclusion], "str"),
        }
        return pd.DataFrame(films | {measure: getattr(self, measure) for measure in MEASURES})

    @property
    def _users(self) -> float:
        return float(self.itemsets.counts[0])

    # Most measures are made of these three, and gathering them is what takes the time.
    @cached_property
    def _count(self) -> Ints:
        return self.itemsets.counts.take(self.itemset)

    @cached_property
    def _premise_count(self) -> Ints:
        return self.itemsets.counts.take(self.premise)

    @cached_property
    def _conclusion_count(self) -> Ints:
        return self.itemsets.counts[1:].take(self.itemsets.members.take(self.slots))


def wilson_low(hits: Ints, trials: Ints) -> Floats:
    """The lower end of Wilson's 95% interval for a share. NaN with no trials."""
    with np.errstate(invalid="ignore"):
        spread = _Z_95 * np.sqrt(hits / trials * (trials - hits) + _Z_95**2 / 4)
    low: Floats = ((hits + _Z_95**2 / 2 - spread) / (trials + _Z_95**2)).clip(min=0)
    return low


def _ranks(values: Floats | Ints) -> Ints:
    """Keys in the same order, NaN last, of the smallest type: NumPy sorts 16 bits in one pass."""
    if values.dtype.kind == "i":
        above = values - values.min(initial=0)
        return above.astype(np.min_scalar_type(above.max(initial=0)))
    codes, distinct = pd.factorize(values)
    rank = np.append(np.argsort(np.argsort(distinct)), len(distinct))
    ranks: Ints = rank.astype(np.min_scalar_type(len(distinct)))[codes]
    return ranks
