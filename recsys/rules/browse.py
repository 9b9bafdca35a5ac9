"""Finding the rules worth reading among very many."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from recsys.arrays import Flags, Floats, Ints
from recsys.datasets import LIKE_ABOVE
from recsys.rules.ruleset import Rules, wilson_low
from recsys.viewers import Viewer

Side = Literal["either", "premise", "conclusion"]

INTEREST = "interest"

_VARIED_RULES = 60
_POOL = 1500
_INTEREST_STEPS = 10_000
# What is left of a rule's interest for each extra film in its premise, and for each time that one
# of its films has been shown already.
_PER_EXTRA_FILM = 0.75
_PER_REPEAT = 0.6


class Span(NamedTuple):
    """A measure's range, with both ends included."""

    measure: str
    low: float
    high: float


@dataclass(frozen=True)
class Search:
    """Which rules to list, and in what order.

    Attributes
    ----------
    films, without
        Labels, as in "Alien (1979)". A rule must have all of `films` and none of `without`.
    side
        Where in the rule `films` and `genre` must be.
    viewer
        If given, only the rules that fire for them. Their likes are ratings above `like_above`.
    order
        `INTEREST` or a measure.
    """

    films: tuple[str, ...] = ()
    genre: str | None = None
    side: Side = "either"
    without: tuple[str, ...] = ()
    hide_redundant: bool = True
    viewer: Viewer | None = None
    like_above: float = LIKE_ABOVE
    spans: tuple[Span, ...] = ()
    order: str = INTEREST
    ascending: bool = False

    def among(self, rules: Rules) -> Rules:
        """Those of `rules` that are asked for."""
        dataset = rules.mining.dataset
        labels = dataset.films["label"]
        for label in self.films:
            rules = involving(rules, (labels == label).to_numpy(), self.side)
        if self.genre:
            rules = involving(rules, dataset.genres[self.genre].to_numpy(), self.side)
        if self.without:
            unwanted = labels.isin(self.without).to_numpy()
            rules = _avoiding(rules, unwanted, unwanted)
        if self.viewer is not None:
            rules = firing_for(rules, self.viewer, self.like_above)
        if self.hide_redundant:
            rules = without_redundant(rules)
        for span in self.spans:
            rules = _within(rules, span)
        return rules

    def leading(self, rules: Rules, count: int) -> Rules:
        """The first `count` or more of `rules`, in order. The usual order never sorts the rest."""
        needed = max(count, _POOL)
        if self.order == INTEREST and not self.ascending and needed < len(rules):
            keys = np.concatenate([_interest_key(block) for block in rules.blocks()])
            rules = rules[keys >= np.partition(keys, -needed)[-needed]]
        if self.order != INTEREST:
            return rules.sorted_by(self.order, ascending=self.ascending)
        if self.ascending:
            return _most_interesting(rules, len(rules))[::-1]
        return _most_interesting(rules, count)


def without_redundant(rules: Rules) -> Rules:
    """The rules that are more confident than every shorter rule with the same conclusion.

    Some releases list a film under two ids. A rule that holds both says nothing either.
    """
    repeats = rules.mining.repeats_a_film
    return rules.where(lambda block: (block.improvement > 0) & ~repeats.take(block.itemset))


def involving(rules: Rules, films: Flags, side: Side = "either") -> Rules:
    """The rules that have one of the flagged films on a side."""
    premises = rules.itemsets.holding(films & (side != "conclusion"))
    conclusions = films & (side != "premise")
    return rules.where(lambda block: premises[block.premise] | conclusions[block.conclusion])


def firing_for(rules: Rules, viewer: Viewer, like_above: float = LIKE_ABOVE) -> Rules:
    """The rules whose whole premise the viewer likes, and whose conclusion they have not seen."""
    dataset = rules.mining.dataset
    likes = [film for film, rating in viewer.ratings.items() if rating > like_above]
    seen = np.isin(dataset.film_ids, [*viewer.ratings, *viewer.hidden])
    # Some releases list a film twice.
    labels = dataset.films["label"]
    seen = labels.isin(labels[seen]).to_numpy()
    return _avoiding(rules, ~np.isin(dataset.film_ids, likes), seen)


def _avoiding(rules: Rules, in_premise: Flags, in_conclusion: Flags) -> Rules:
    premises = rules.itemsets.holding(in_premise)
    return rules.where(lambda block: ~premises[block.premise] & ~in_conclusion[block.conclusion])


def _within(rules: Rules, span: Span) -> Rules:
    def inside(block: Rules) -> Flags:
        values: Floats = getattr(block, span.measure)
        return (span.low <= values) & (values <= span.high)

    return rules.where(inside)


def interest(rules: Rules) -> Floats:
    """How far a rule surely raises the chance of its conclusion, less for a longer premise.

    That is the low end of its confidence's interval less the conclusion's base rate, so neither
    a fluke nor a film that everybody likes scores well. Unseen users play no part.
    """
    gain = wilson_low(rules.count, rules.premise_count) - rules.base_rate
    sizes = rules.premise_size
    scores: Floats = gain * (_PER_EXTRA_FILM ** np.arange(-1.0, sizes.max(initial=0))).take(sizes)
    return scores


def _interest_key(rules: Rules) -> Ints:
    return np.rint(interest(rules) * _INTEREST_STEPS).astype(np.int32)


def _most_interesting(rules: Rules, count: int) -> Rules:
    """The first `count` rules by `interest`, with the first pages spread over different films."""
    rules = rules.ordered(_interest_key)
    pool, found = rules[:_POOL], rules.itemsets
    scores = interest(pool).clip(min=1e-9)
    owners = found.owners[pool.slots]
    nth = np.arange(found.sizes[owners].max(initial=0))[:, None]
    inside = nth < found.sizes[owners]
    slots = np.where(inside, found.starts[owners] + nth, 0)
    items = np.where(inside, found.members[slots], len(found.films))

    @cache
    def discount(item: int) -> Floats:
        return np.where((items == item).any(axis=0), _PER_REPEAT, 1.0)

    picks = []
    for _ in range(min(_VARIED_RULES, len(pool), count)):
        picks.append(best := int(scores.argmax()))
        for item in items[inside[:, best], best].tolist():
            scores *= discount(item)
        scores[best] = 0
    rest = np.delete(rules.slots, picks)
    return Rules(rules.mining, np.concatenate([rules.slots[picks], rest])[:count])
