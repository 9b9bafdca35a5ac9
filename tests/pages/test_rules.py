from io import StringIO

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from recsys import Viewer, mine_rules
from recsys.charts import rules as charts
from recsys.rules import apriori
from recsys.rules.browse import Search, firing_for, without_redundant
from recsys.rules.overview import Overview
from recsys.ui import rule_list
from tests.support.movielens import AWKWARD_TITLES, dataset_of
from tests.support.pages import choose, dots, panels

EXACT = {"rl_in_users": "true", "rl_count": "12", "rl_train": "200"}


@pytest.fixture(scope="module")
def rules(small):
    limits = {"min_count": 12, "min_confidence": 0.5, "min_lift": 1, "max_premise": 2}
    return without_redundant(mine_rules(small, train_users=range(1, 201), **limits))


def sentences(app):
    assert not app.exception
    assert not app.error
    return [
        note.parent.text.removesuffix(note.text) for note in panels(app).select("summary small")
    ]


def listed(app):
    return int(panels(app, "rule tally").b.text.split()[0].replace(",", ""))


def said(rules):
    names = rules.mining.dataset.names
    return [
        f"Of {rule.premise_count} people who liked {' and '.join(names[f] for f in premise)}, "
        f"{rule.count} also liked {names[film]}."
        for rule, premise, film in zip(
            rules.table().itertuples(), rules.premise_films(), rules.conclusion, strict=True
        )
    ]


def test_it_opens_on_sentences_and_one_picture(open_page):
    app = open_page("rules")
    assert len(sentences(app)) == 5
    assert len(panels(app).select(".plot")) == 1


def test_a_link_restores_the_controls_and_the_order(open_page, rules):
    app = open_page("rules", rl_order="Lift", **EXACT)
    by_lift = rules.sorted_by("lift")
    assert listed(app) == len(rules)
    assert sentences(app) == said(by_lift[:5])
    app.toggle("rl_rising").set_value(True).run()
    assert sentences(app) == said(rules.sorted_by("lift", ascending=True)[:5])


def test_a_slider_leads_back_to_the_first_page(open_page, rules):
    app = open_page("rules", rl_order="Lift", **EXACT)
    app.get("pagination")[0].set_value(2).run()
    by_lift = rules.sorted_by("lift")
    assert sentences(app) == said(by_lift[5:10])
    app.slider("rl_confidence").set_value(60).run()
    assert sentences(app) == said(by_lift.where(lambda rules: rules.confidence >= 0.6)[:5])


def test_a_click_on_a_film_lists_its_rules(open_page):
    app = open_page("rules", rl_view="Network")
    film = panels(app).select_one("g[data-choice]")
    choose(app, "rule network", film["data-choice"])
    assert app.multiselect("rl_films").value == [film["aria-label"]]


def test_support_keeps_its_meaning_in_the_other_unit(open_page):
    app = open_page("rules", **EXACT)
    before = listed(app)
    app.toggle("rl_in_users").set_value(False).run()
    assert (app.select_slider("rl_share").value, listed(app)) == ("6%", before)


@pytest.mark.parametrize(
    ("view", "caption"),
    [("Network", "leading rules"), ("Unseen users", "overfitting"), ("Levels", "Apriori joins")],
)
def test_each_picture_is_drawn_alone_with_a_caption(open_page, view, caption):
    app = open_page("rules", rl_view=view)
    assert len(panels(app).select(".plot")) == 1
    assert caption in panels(app).select_one(".caption").text


def test_the_table_has_a_page_of_every_measure(open_page, rules):
    rows = open_page("rules", rl_view="Table", rl_order="Leverage", **EXACT).dataframe[0].value
    assert rows["leverage"].tolist() == rules.sorted_by("leverage")[:100].leverage.tolist()
    assert {"conviction", "test_low", "test_users"} < set(rows.columns)


def test_search_for_a_typed_film_as_the_conclusion(open_page, small, rules):
    film = int(rules.conclusion[0])
    app = open_page("rules", rl_films=small.names[film].lower(), rl_side="Also liked", **EXACT)
    assert listed(app) == (rules.conclusion == film).sum() > 0
    assert all(sentence.endswith(f"liked {small.names[film]}.") for sentence in sentences(app))


def test_rules_that_fire_follow_the_viewer(open_page, small, rules):
    app = open_page("rules", user="6", rl_firing="true", **EXACT)
    assert 0 < listed(app) == len(firing_for(rules, Viewer.of_user(small, 6))) < len(rules)


@pytest.mark.slow
def test_a_selection_filters_the_list_until_reset(open_page, rules):
    app = open_page("rules", **EXACT)
    choose(app, "rules by confidence", {"x": [0, -2], "y": [0.8, 1]})
    assert listed(app) == (rules.confidence >= 0.8).sum()
    next(button for button in app.button if button.label == "Reset").click().run()
    assert listed(app) == listed(open_page("rules"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("link", "advice"),
    [
        ({"rl_share": "100%"}, "Lower the minimum support"),
        ({"rl_lift": "10.0", "rl_share": "9%"}, "Lower the minimum confidence or lift"),
        ({"rl_films": "Zzyzx Quux"}, "is called “Zzyzx Quux”"),
        ({"rl_without": "Zzyzx Quux"}, "is called “Zzyzx Quux”"),
        ({"rl_train": "240", "rl_view": "Unseen users"}, "lower the number of training users"),
        ({"rl_train": "1"}, "stop hiding"),
    ],
)
def test_an_empty_result_says_what_to_move(open_page, link, advice):
    assert advice in open_page("rules", **link).info[0].value


@pytest.mark.slow
def test_past_the_limit_one_click_gives_a_support_that_fits(open_page, monkeypatch):
    monkeypatch.setattr(apriori, "MAX_RULES", 20_000)
    app = open_page("rules", rl_share="0.01%", rl_premise="Any", rl_train="222")
    assert "limit of 20,000 rules" in app.warning[0].value.replace("\\", "")
    assert not sentences(app)
    next(button for button in app.button if button.label.startswith("Raise")).click().run()
    assert not app.warning
    assert sentences(app)


def test_the_tutorial_preset_shows_its_one_rule(open_page, real_data, monkeypatch):
    monkeypatch.setenv("REELROUTE_DATA", str(real_data / "movielens" / "ml-100k"))
    app = open_page("rules")
    next(button for button in app.button if button.label == "Tutorial settings").click().run()
    assert sentences(app) == [
        "Of 59 people who liked The Empire Strikes Back, 54 also liked Star Wars."
    ]
    assert "Among unseen users: 94%" in panels(app).text


def test_titles_stay_text_in_pictures_and_the_download():
    titles = {1: AWKWARD_TITLES[-2], 2: AWKWARD_TITLES[0]}
    dataset = dataset_of([(user, film, 5) for user in (1, 2) for film in titles], titles)
    rules = mine_rules(dataset, train_users=[1])
    found = Overview(rules, Search(hide_redundant=False))
    for figure in (
        charts.support_and_confidence(found.cloud, ()),
        charts.train_and_test(found.check, ()),
        charts.film_network(found.network),
    ):
        drawn = BeautifulSoup(figure, "html.parser")
        assert not drawn.b
        tips = [mark["data-tip"] for mark in drawn.select("[data-tip]")]
        assert any(dataset.names[0] in tip for tip in tips or [tip for _, tip in dots(drawn)])
    assert f"'{titles[1]}" in pd.read_csv(StringIO(rule_list.as_csv(found)))["premise_titles"].array


def test_awkward_titles_stay_text_in_sentences(open_page, small):
    label = next(label for label in small.labels if label.startswith("=1+1"))
    app = open_page("rules", rl_films=label)
    assert ["<b>`${x}`" in sentence for sentence in sentences(app)] == [True] * 5


@pytest.mark.slow
def test_a_download_that_is_cut_says_so(open_page, rules, monkeypatch):
    monkeypatch.setattr(rule_list, "MAX_DOWNLOAD", 7)
    labels = [button.proto.label for button in open_page("rules").main.get("download_button")]
    assert labels == ["Download the first 7"]
    assert len(pd.read_csv(StringIO(rule_list.as_csv(Overview(rules, Search()))))) == 7
