from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from recsys import Viewer, mine_rules
from recsys.rules import TooManyRulesError, apriori, frequent_itemsets, recent, ruleset
from recsys.rules.baskets import liked_baskets
from recsys.rules.browse import Search, Span, firing_for, interest, without_redundant
from recsys.rules.overview import Overview
from recsys.rules.recent import Request
from tests.support.baskets import dataset_of_baskets, pairs_of

EVERY = Search(hide_redundant=False)


@pytest.fixture(autouse=True)
def many_blocks(monkeypatch):
    monkeypatch.setattr(ruleset, "_RULES_AT_ONCE", 1000)


@pytest.fixture(scope="module")
def rules(small):
    return mine_rules(small, min_count=14, train_users=range(1, 226))


@pytest.fixture
def fresh(small):
    """The same data with nothing mined yet."""
    return small.with_ratings(np.arange(len(small.ratings)))


@pytest.fixture
def minings(monkeypatch):
    counts = []

    def spy(baskets, min_count, max_size):
        counts.append(min_count)
        return frequent_itemsets(baskets, min_count, max_size)

    monkeypatch.setattr(recent, "frequent_itemsets", spy)
    return counts


def found(rules, **search):
    return set(pairs_of(replace(EVERY, **search).among(rules)))


def expected(rules, test):
    wanted = {rule for rule in pairs_of(rules) if test(set(rule[0]), rule[1])}
    assert 0 < len(wanted) < len(rules)
    return wanted


def test_search_by_film_and_side(small, rules):
    (first,), second = pairs_of(rules[rules.premise_size == 1])[0]
    one, other = small.labels[first], small.labels[second]
    assert found(rules, films=(one,), side="premise") == expected(rules, lambda x, y: first in x)
    assert found(rules, films=(one,), side="conclusion") == expected(rules, lambda x, y: first == y)
    both = expected(rules, lambda x, y: {first, second} <= {*x, y})
    assert found(rules, films=(one, other)) == both
    assert found(rules, without=(one,)) == expected(rules, lambda x, y: first not in {*x, y})


def test_search_by_genre(small, rules):
    dramas = set(np.flatnonzero(small.films["genres"].str.contains("Drama")))
    assert found(rules, genre="Drama") == expected(rules, lambda x, y: dramas & {*x, y})
    assert found(rules, genre="Drama", side="premise") == expected(rules, lambda x, y: dramas & x)


def test_a_selection_keeps_what_is_inside_it(rules):
    spans = (Span("confidence", 0.6, 0.8), Span("test_confidence", 0, 0.5))
    inside = (rules.confidence >= 0.6) & (rules.confidence <= 0.8) & (rules.test_confidence <= 0.5)
    assert inside.any()
    assert found(rules, spans=spans) == set(pairs_of(rules[inside]))


@pytest.mark.parametrize("like_above", [3, 4])
def test_rules_fire_from_likes_to_unseen_films(small, rules, like_above):
    viewer = Viewer.of_user(small, 5)
    viewer = viewer.hide(int(small.film_ids[firing_for(rules, viewer).conclusion[0]]))
    history = viewer.history(small)
    likes = set(history.films[history.ratings > like_above])
    seen = {*history.films, *small.film_positions(viewer.hidden)}
    firing = expected(rules, lambda x, y: x <= likes and y not in seen)
    assert found(rules, viewer=viewer, like_above=like_above) == firing
    assert not found(rules, viewer=Viewer())


def test_a_rule_that_adds_nothing_is_hidden():
    baskets = sparse.csr_array(np.array([[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]], bool))
    rules = mine_rules(dataset_of_baskets(baskets), min_count=1)
    assert ((0, 2), 1) in pairs_of(rules)
    assert sorted(pairs_of(without_redundant(rules))) == [((0,), 1), ((1,), 0)]


def test_a_film_listed_twice_does_not_lead_to_itself():
    baskets = sparse.csr_array(np.array([[1, 1, 1], [0, 0, 0]], bool))
    titles = {1: "Twin (1997)", 2: "Twin (1997)", 3: "Other (1990)"}
    rules = mine_rules(dataset_of_baskets(baskets, titles), min_count=1)
    assert sorted(pairs_of(without_redundant(rules))) == [
        ((0,), 2),
        ((1,), 2),
        ((2,), 0),
        ((2,), 1),
    ]
    assert firing_for(rules, Viewer.liking([1])).conclusion.tolist() == [2]


def test_the_interesting_order_loses_no_rule_and_varies_the_films(rules):
    ordered = EVERY.leading(rules, len(rules))
    assert sorted(ordered.slots) == sorted(rules.slots)

    def films(some):
        return {film for premise, last in pairs_of(some[:15]) for film in (*premise, last)}

    assert len(films(ordered)) > len(films(rules.ordered(interest)))
    assert interest(ordered)[0] == pytest.approx(interest(rules).max(), abs=1e-4)


def test_the_pictures_stand_for_every_rule(rules):
    overview = Overview(rules, EVERY)
    assert overview.cloud.crowds.sum() == len(rules) > 3 * len(overview.cloud.rules)
    assert overview.cloud.rules.lift.max() == rules.lift.max()
    known = rules[rules.test_users > 0]
    assert overview.check.cloud.crowds.sum() == overview.check.checked == len(known) < len(rules)
    assert overview.check.mean_test == pytest.approx(known.test_confidence.mean())
    assert overview.check.mean_train == pytest.approx(known.confidence.mean())
    drawn = pairs_of(overview.network.rules)
    assert drawn[0] == pairs_of(overview.first(1))[0]
    assert sorted(overview.network.films) == sorted({f for x, y in drawn for f in (*x, y)})


def test_tightening_mines_nothing_and_equals_a_fresh_start(fresh, minings):
    loose = Request(3.0, 200, 10, None)
    recent.find(fresh, loose, EVERY)
    tight = replace(loose, min_count=14, max_premise=2, min_confidence=0.5, min_lift=2)
    filtered = recent.find(fresh, tight, Search()).first(10**6)
    assert minings == [10]
    limits = {"min_count": 14, "max_premise": 2, "min_confidence": 0.5, "min_lift": 2}
    again = mine_rules(fresh, train_users=range(1, 201), **limits).mining.rules(**limits)
    assert pairs_of(filtered) == pairs_of(Overview(again, Search()).first(10**6))
    assert (
        recent.levels(fresh, tight) == frequent_itemsets(liked_baskets(fresh)[:200], 14, 3).levels
    )


@pytest.mark.parametrize(
    "change",
    [{"min_count": 14}, {"max_premise": None}, {"train_count": 199}, {"like_above": 2.0}],
    ids=str,
)
def test_loosening_or_other_baskets_mine_again(fresh, minings, change):
    first = Request(3.0, 200, 15, 1)
    recent.find(fresh, first, EVERY)
    recent.find(fresh, replace(first, **change), EVERY)
    assert len(minings) == 2


def test_a_refusal_is_remembered_for_lower_supports(fresh, minings, monkeypatch):
    monkeypatch.setattr(apriori, "MAX_RULES", 500)
    for min_count in (10, 10, 2):
        with pytest.raises(TooManyRulesError, match=f"support of {min_count} users gives"):
            recent.find(fresh, Request(3.0, 200, min_count, None), EVERY)
    assert minings == [10]


def test_old_minings_are_let_go(fresh, minings, monkeypatch):
    monkeypatch.setattr(recent, "_KEPT_MININGS", 2)
    for users in (200, 201, 200, 202, 200):
        recent.find(fresh, Request(3.0, users, 20, 1), EVERY)
    assert len(minings) == 4


@pytest.mark.parametrize("search", [EVERY, replace(EVERY, ascending=True), Search(order="lift")])
def test_the_first_rules_are_those_of_a_full_sort(small, search):
    found = Overview(mine_rules(small, min_count=12, min_confidence=0, max_premise=2), search)
    assert len(found.rules) > 5000
    everything = search.leading(found.rules, len(found.rules)).slots.tolist()
    for count in (5, 10, 60, 61, 1500, 3000, 20, len(everything) + 1):
        assert found.first(count).slots.tolist() == everything[:count]
        assert search.leading(found.rules, count)[:count].slots.tolist() == everything[:count]


def test_turning_pages_orders_the_rules_only_once_more(rules, monkeypatch):
    found, asked, leading = Overview(rules, EVERY), [], Search.leading
    monkeypatch.setattr(Search, "leading", lambda *given: asked.append(given[2]) or leading(*given))
    for count in range(5, 100, 5):
        found.first(count)
    assert asked == [5, 1500]


def test_only_a_small_kept_mining_is_at_hand(small, monkeypatch):
    fresh, request = replace(small), Request(3.0, 200, 20, 1)
    assert not recent.is_at_hand(fresh, request)
    recent.find(fresh, request, EVERY)
    assert recent.is_at_hand(fresh, replace(request, min_count=25, min_confidence=0.9))
    assert not recent.is_at_hand(fresh, replace(request, min_count=19))
    monkeypatch.setattr(recent, "_QUICK_RULES", 1)
    assert not recent.is_at_hand(fresh, request)
