"""Frequent itemsets, in flat arrays that are also their rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recsys.arrays import Flags, Floats, Ints
from recsys.rules import kernels
from recsys.rules.baskets import bitsets


@dataclass(frozen=True)
class Level:
    """What Apriori did with itemsets of one size.

    Of the `candidates` that it joined, `pruned` had an infrequent subset and were never counted,
    and `frequent` reached the minimum support.
    """

    size: int
    candidates: int
    pruned: int
    frequent: int


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Every itemset that at least `min_count` baskets hold, numbered level by level.

    An item is a frequent film's rank, the most liked first. Itemset 0 is the empty one, and
    itemset i + 1 is item i alone. Each member of each itemset has a *slot* in `members` and
    `subsets`, and a slot is a rule: the member is its conclusion and the subset its premise.

    Attributes
    ----------
    films
        The column of the baskets that each item stands for.
    counts
        How many baskets hold each itemset.
    members
        The item in each slot.
    subsets
        For each slot, the itemset that is left without that member.
    max_size
        The size at which mining was told to stop, if any.
    """

    films: Ints
    counts: Ints
    members: Ints
    subsets: Ints
    levels: tuple[Level, ...]
    min_count: int
    max_size: int | None

    def __len__(self) -> int:
        return len(self.counts) - 1

    @property
    def rule_count(self) -> int:
        """How many rules there are at any confidence."""
        return len(self.members) - len(self.films)

    @cached_property
    def sizes(self) -> Ints:
        """How many films each itemset has."""
        frequent = [1, *(level.frequent for level in self.levels)]
        return np.repeat(np.arange(len(frequent), dtype=np.int8), frequent)

    @cached_property
    def starts(self) -> Ints:
        """Itemset i has the slots from ``starts[i]`` up to ``starts[i + 1]``."""
        starts = np.zeros(len(self.counts) + 1, np.int32)
        np.cumsum(self.sizes, dtype=np.int32, out=starts[1:])
        return starts

    @cached_property
    def owners(self) -> Ints:
        """The itemset that each slot belongs to."""
        owners = np.empty(len(self.members), np.int32)
        for size, itemsets, slots in self._spans():
            numbers = np.arange(itemsets.start, itemsets.stop, dtype=np.int32)
            owners[slots] = np.repeat(numbers, size)
        return owners

    @cached_property
    def best_shorter(self) -> Floats:
        """For each slot, the best confidence in its conclusion that a shorter premise gives."""
        best = np.zeros(len(self.members))
        kernels.best_shorter(self.starts, self.subsets, self.counts, best)
        return best

    def covers(self, min_count: int, max_size: int | None) -> bool:
        """Whether mining with these settings would find nothing that is not here."""
        long_enough = self.max_size is None or (max_size is not None and max_size <= self.max_size)
        return long_enough and min_count >= self.min_count

    def passing(
        self, min_count: int, min_confidence: float, min_lift: float, max_size: int | None
    ) -> Ints:
        """The slots of the rules that reach every threshold."""
        stop = 1 + sum(level.frequent for level in self.levels[:max_size])
        slots = np.empty(self.rule_count, np.int32)
        arrays = (self.starts, self.members, self.subsets, self.counts)
        limits = (min_count, float(min_confidence), float(min_lift))
        passed = kernels.passing_rules(*arrays, len(self.films) + 1, stop, *limits, slots)
        slots.resize(passed, refcheck=False)
        return slots

    def by_size(self) -> Iterator[tuple[Ints, Ints]]:
        """For each size in turn, the itemsets' films (a row each) and their counts."""
        for size, itemsets, slots in self._spans():
            yield self.films[self.members[slots]].reshape(-1, size), self.counts[itemsets]

    def holding(self, wanted: Flags) -> Flags:
        """Which itemsets have any of the films flagged in `wanted`."""
        items = wanted[self.films]
        flags = np.zeros(len(self.counts), bool)
        for size, itemsets, slots in self._spans():
            ends = slice(slots.start + size - 1, slots.stop, size)
            flags[itemsets] = flags[self.subsets[ends]] | items[self.members[ends]]
        return flags

    def counts_in(self, baskets: sparse.csr_array) -> Ints:
        """How many of some other baskets hold each itemset."""
        bits = bitsets(baskets, self.films)
        counts = np.full(len(self.counts), baskets.shape[0], np.int32)
        for size, itemsets, slots in self._spans():
            space = kernels.workspace(bits, size - 1)
            kernels.recount(self.members[slots], counts[itemsets], bits, *space)
        return counts

    def _spans(self) -> Iterator[tuple[int, slice, slice]]:
        """Each level's size, itemsets and slots."""
        itemset, slot = 1, 0
        for level in self.levels:
            next_itemset, next_slot = itemset + level.frequent, slot + level.frequent * level.size
            yield level.size, slice(itemset, next_itemset), slice(slot, next_slot)
            itemset, slot = next_itemset, next_slot
