"""Any number of rules, reduced to what a picture can hold."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from recsys.arrays import Floats, Ints
from recsys.rules.browse import Search
from recsys.rules.ruleset import Rules

_FEW_RULES = 500
# Columns and rows. A plot is wider than tall, so the coarse cells are about square.
_FINE_GRID, _COARSE_GRID = (300, 300), (28, 18)
_CONFIDENCE_BANDS = 20
_NETWORK_FILMS = 22
_NETWORK_RULES = 24
# Arrows into one film. Without a limit, a blockbuster draws them all.
_NETWORK_ARRIVALS = 2
_NETWORK_POOL = 200
_HEAVY_RULES = 1_000_000
_PAGED_RULES = 1500

# Bounds the memory that any number of visitors can make the server use at one moment.
_one_heavy_search = threading.Lock()

_Measure = Callable[[Rules], Floats]


@dataclass(frozen=True, eq=False)
class Cloud:
    """For each occupied cell of a grid, its rule of highest lift and how many rules it holds."""

    rules: Rules
    crowds: Ints


@dataclass(frozen=True, eq=False)
class Check:
    """How rules fare on unseen users. Those whose premise no unseen user likes are left out.

    `train` and `test` are mean confidences, for each band of training confidence that has rules.
    """

    cloud: Cloud
    train: Floats
    test: Floats
    mean_train: float
    mean_test: float
    checked: int


@dataclass(frozen=True, eq=False)
class Network:
    """A few rules and their films, ordered so that linked films are close."""

    rules: Rules
    films: list[int]


class Overview:
    """The `rules` that a search finds, unordered, among the `searched` that it is given."""

    def __init__(self, given: Rules, search: Search) -> None:
        self.searched, self._search = len(given), search
        with _turn_for(given):
            self.rules = search.among(given)
        self._leading = self.rules[:0]

    def first(self, count: int) -> Rules:
        """The first `count` rules in the search's order."""
        if len(leading := self._leading) < min(count, len(self.rules)):
            # Each ordering reads every rule, so whoever turns a page is given many more.
            wanted = max(count, _PAGED_RULES) if len(leading) else count
            with _turn_for(self.rules):
                leading = self._leading = self._search.leading(self.rules, wanted)
        return leading[:count]

    @cached_property
    def cloud(self) -> Cloud:
        """The rules by support and confidence."""
        return _thinned(self.rules, lambda r: np.log(r.support), lambda r: r.confidence)

    @cached_property
    def check(self) -> Check | None:
        """The rules by confidence in training and on unseen users, if any can be checked."""
        known = self.rules.where(lambda block: block.test_users > 0)
        if not len(known):
            return None
        totals = np.zeros((3, _CONFIDENCE_BANDS + 1))
        for block in known.blocks():
            band = (block.confidence * _CONFIDENCE_BANDS).astype(int)
            for row, weights in enumerate((None, block.confidence, block.test_confidence)):
                totals[row] += np.bincount(band, weights, _CONFIDENCE_BANDS + 1)
        counts, train, test = totals[:, totals[0] > 0]
        cloud = _thinned(known, lambda r: r.confidence, lambda r: r.test_confidence)
        means = train.sum() / len(known), test.sum() / len(known)
        return Check(cloud, train / counts, test / counts, *means, len(known))

    @cached_property
    def network(self) -> Network:
        """The films of the first rules, and the leading rules among those films."""
        films: set[int] = set()
        ordered = self.first(len(self.rules))
        for members in _members(ordered[:_NETWORK_POOL]):
            if len(films | members) <= _NETWORK_FILMS or not films:
                films |= members
        outside = np.ones(len(self.rules.mining.dataset.films), bool)
        outside[list(films)] = False
        leaves = self.rules.itemsets.holding(outside)
        among = ordered.where(lambda block: ~leaves[block.itemset])[:_NETWORK_POOL]
        # The other rules of an itemset would be drawn along the same lines.
        among = among[np.sort(np.unique(among.itemset, return_index=True)[1])]
        conclusions = pd.Series(among.conclusion)
        arrivals = conclusions.groupby(conclusions).cumcount().to_numpy()
        room = max(_NETWORK_ARRIVALS, _NETWORK_RULES // conclusions.nunique())
        shown = among[arrivals < room][:_NETWORK_RULES]
        return Network(shown, _linked_together(_members(shown)))


def _turn_for(rules: Rules) -> AbstractContextManager[object]:
    return _one_heavy_search if len(rules) > _HEAVY_RULES else nullcontext()


def _members(rules: Rules) -> list[set[int]]:
    pairs = zip(rules.premise_films(), rules.conclusion.tolist(), strict=True)
    return [{*premise, conclusion} for premise, conclusion in pairs]


def _linked_together(groups: list[set[int]]) -> list[int]:
    films = sorted(set().union(*groups))
    holds = sparse.csr_array([[int(film in group) for group in groups] for film in films])
    order = reverse_cuthill_mckee((holds @ holds.T).tocsr(), symmetric_mode=True)
    return [films[position] for position in order]


def _thinned(rules: Rules, x: _Measure, y: _Measure) -> Cloud:
    columns, rows = _FINE_GRID if len(rules) <= _FEW_RULES else _COARSE_GRID
    column, row = _steps(rules, x, columns), _steps(rules, y, rows)
    crowds, best_lift = np.zeros(columns * rows, np.int64), np.zeros(columns * rows)
    slots = np.zeros(columns * rows, np.int32)
    for block in rules.blocks():
        cells, lift = column(block) * rows + row(block), block.lift
        crowds += np.bincount(cells, minlength=len(crowds))
        np.maximum.at(best_lift, cells, lift)
        is_best = lift == best_lift[cells]
        slots[cells[is_best]] = block.slots[is_best]
    # By rising lift, so that the strongest are drawn on top.
    occupied = np.flatnonzero(crowds)
    occupied = occupied[np.argsort(best_lift[occupied], kind="stable")]
    return Cloud(Rules(rules.mining, slots[occupied]), crowds[occupied])


def _steps(rules: Rules, measure: _Measure, count: int) -> Callable[[Rules], Ints]:
    """A function that says in which of `count` equal steps of a measure's range each rule is."""
    ends = [(values.min(), values.max()) for values in map(measure, rules.blocks())]
    low, scale = np.min(ends), (count - 1) / (np.ptp(ends) or 1)
    return lambda block: np.rint((measure(block) - low) * scale).astype(np.int64)
