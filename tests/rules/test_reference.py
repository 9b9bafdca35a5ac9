"""Counts on the real releases, computed with separate code."""

import pytest

from recsys import Viewer, mine_rules
from recsys.rules import TooManyRulesError, frequent_itemsets, recent
from recsys.rules.baskets import liked_baskets
from recsys.rules.browse import Search

TUTORIAL = range(1, 200)


@pytest.mark.parametrize(
    ("min_count", "sizes", "total", "confident"),
    [
        (50, [20, 8], 16, 1),
        (30, [97, 211, 124, 29], 910, 146),
        (20, [174, 1242, 2214, 1767, 665, 96, 1], 20_102, 5_139),
    ],
)
def test_the_tutorial_s_users(ml100k, min_count, sizes, total, confident):
    rules = mine_rules(ml100k, min_count=min_count, train_users=TUTORIAL)
    assert [level.frequent for level in rules.itemsets.levels if level.frequent] == sizes
    assert (len(rules), len(rules.mining.rules(min_confidence=0.9))) == (total, confident)


def test_the_tutorial_s_one_rule(ml100k):
    rules = mine_rules(ml100k, min_count=50, min_confidence=0.9, train_users=TUTORIAL)
    (rule,) = rules.table().itertuples()
    assert (rule.premise, rule.conclusion, rule.count, rule.premise_count) == ("172", 50, 54, 59)
    assert (rule.test_count, rule.test_users) == (220, 234)


def test_eleven_million_rules(ml100k):
    found = frequent_itemsets(liked_baskets(ml100k)[:199], 10)
    assert (len(found), found.sizes.max(), found.rule_count) == (1_818_007, 13, 10_942_432)
    assert len(found.passing(10, 0.9, 0, None)) == 6_486_348


@pytest.mark.parametrize(
    ("release", "min_count", "itemsets"),
    [("ml100k", 94, 3_911), ("ml100k", 47, 332_559), ("ml1m", 604, 3_729), ("ml1m", 302, 236_543)],
)
def test_all_users(real_data, request, release, min_count, itemsets):
    baskets = liked_baskets(request.getfixturevalue(release))
    assert len(frequent_itemsets(baskets, min_count)) == itemsets


def test_the_lowest_support_is_refused_with_one_that_fits(ml100k):
    baskets = liked_baskets(ml100k)
    with pytest.raises(TooManyRulesError, match="25,000,000") as refusal:
        frequent_itemsets(baskets, 1)
    assert frequent_itemsets(baskets, refusal.value.fitting_count).rule_count > 1_000_000


@pytest.mark.parametrize("user", [None, 87])
def test_the_opening_rules_are_strong_and_about_different_films(ml100k, user):
    search = Search(viewer=user and Viewer.of_user(ml100k, user))
    first = recent.find(ml100k, recent.opening_request(ml100k), search).first(5)
    films = [*first.conclusion, *(film for premise in first.premise_films() for film in premise)]
    assert len({ml100k.labels[film] for film in films}) == len(films)
    assert (first.lift > 2).all()
