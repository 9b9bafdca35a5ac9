"""Recent minings and searches, shared by all visitors, so that tightening only filters."""

import threading
from dataclasses import dataclass, replace
from functools import lru_cache

from scipy import sparse

from recsys.datasets import LIKE_ABOVE, Dataset
from recsys.rules.apriori import MAX_RULES, TooManyRulesError, frequent_itemsets, support_for
from recsys.rules.browse import Search
from recsys.rules.itemsets import Level
from recsys.rules.mining import count_for, split_baskets
from recsys.rules.overview import Overview
from recsys.rules.ruleset import Mining

_KEPT_MININGS = 6
_KEPT_RULES = MAX_RULES + MAX_RULES // 5
_KEPT_SEARCHES = 4
_QUICK_RULES = 500_000

_OPENING_RULES = 150_000
_OPENING_TRAIN_SHARE = 0.7
_OPENING_MIN_COUNT = 5
_OPENING_MAX_PREMISE = 2

# Bounds the memory that any number of visitors can make the server use at one moment.
_one_miner = threading.Lock()


@dataclass(frozen=True)
class Request:
    """Which rules to mine. The training users are the first `train_count` by id."""

    like_above: float
    train_count: int
    min_count: int
    max_premise: int | None
    min_confidence: float = 0.0
    min_lift: float = 0.0

    @property
    def max_size(self) -> int | None:
        """The most films that a rule may have."""
        return self.max_premise and self.max_premise + 1


def opening_request(dataset: Dataset) -> Request:
    """Settings that give plenty of rules on this data set, and give them at once."""

    def choose() -> Request:
        users = count_for(_OPENING_TRAIN_SHARE, len(dataset.users))
        lowest = Request(LIKE_ABOVE, users, _OPENING_MIN_COUNT, _OPENING_MAX_PREMISE)
        train, _ = _shelf(dataset).baskets(lowest.like_above, users)
        fitting = support_for(train, _OPENING_RULES, lowest.max_size, lowest.min_count)
        return replace(lowest, min_count=fitting)

    return dataset.derived("opening rules", choose)


def find(dataset: Dataset, request: Request, search: Search) -> Overview:
    """The rules that reach the thresholds and match a search. Mines only if it has to."""
    return _shelf(dataset).covering(request).find(request, search)


def is_at_hand(dataset: Dataset, request: Request) -> bool:
    """Whether `find` has nothing to mine and little to sort."""
    kept = _shelf(dataset).smallest_for(request)
    return kept is not None and kept.itemsets.rule_count <= _QUICK_RULES


def levels(dataset: Dataset, request: Request) -> tuple[Level, ...]:
    """What Apriori does at exactly this support, which a looser mining cannot tell."""
    return _shelf(dataset).levels(replace(request, min_confidence=0.0, min_lift=0.0))


def _shelf(dataset: Dataset) -> _Shelf:
    return dataset.derived("recent minings", lambda: _Shelf(dataset))


class _Kept:
    """A mining with its latest searches. They refer only to it, so they are freed together."""

    def __init__(self, asked: Request, mining: Mining) -> None:
        def find(request: Request, search: Search) -> Overview:
            rules = mining.rules(
                min_count=request.min_count,
                min_confidence=request.min_confidence,
                min_lift=request.min_lift,
                max_premise=request.max_premise,
            )
            return Overview(rules, search)

        self.find = lru_cache(_KEPT_SEARCHES)(find)
        self.itemsets = mining.itemsets
        self._split = (asked.like_above, asked.train_count)

    def covers(self, request: Request) -> bool:
        same_baskets = self._split == (request.like_above, request.train_count)
        return same_baskets and self.itemsets.covers(request.min_count, request.max_size)


class _Shelf:
    """One data set's latest minings, bounded in number and in rules."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        # Replaced and never changed, so that a reader does not wait for a miner.
        self._kept: tuple[_Kept, ...] = ()
        self.baskets = lru_cache(1)(self._baskets)
        self.levels = lru_cache(_KEPT_MININGS)(self._levels)
        # What is known of each split and premise length: a count too low, and one that fits.
        self._refused: dict[tuple[float, int, int | None], tuple[int, int | None]] = {}

    def covering(self, request: Request) -> _Kept:
        if kept := self.smallest_for(request):
            return kept
        with _one_miner:
            return self.smallest_for(request) or self._mine(request)

    def _baskets(self, like_above: float, users: int) -> tuple[sparse.csr_array, sparse.csr_array]:
        return split_baskets(self._dataset, like_above, self._dataset.user_ids[:users])

    def _levels(self, request: Request) -> tuple[Level, ...]:
        found = self.covering(request).itemsets
        if found.min_count == request.min_count:
            return found.levels[: request.max_size]
        with _one_miner:
            train, _ = self.baskets(request.like_above, request.train_count)
            return frequent_itemsets(train, request.min_count, request.max_size).levels

    def smallest_for(self, request: Request) -> _Kept | None:
        enough = [kept for kept in self._kept if kept.covers(request)]
        return min(enough, key=lambda kept: kept.itemsets.rule_count, default=None)

    def _mine(self, request: Request) -> _Kept:
        setting = (request.like_above, request.train_count, request.max_premise)
        too_low, fitting = self._refused.get(setting, (0, 0))
        if 0 < request.min_count <= too_low:
            raise TooManyRulesError(request.min_count, fitting, request.train_count)
        train, test = self.baskets(request.like_above, request.train_count)
        try:
            itemsets = frequent_itemsets(train, request.min_count, request.max_size)
        except TooManyRulesError as error:
            self._refused = {setting: (request.min_count, error.fitting_count)}
            raise
        newest = _Kept(request, Mining(self._dataset, itemsets, test))
        shelf = [newest, *self._kept[: _KEPT_MININGS - 1]]
        while sum(kept.itemsets.rule_count for kept in shelf) > _KEPT_RULES:
            shelf.pop()
        self._kept = tuple(shelf)
        return newest
