import pytest

from recsys.charts import place_map
from recsys.places import load_atlas
from recsys.places.importing import list_place_sources
from recsys.ui import place_sources
from tests.support.pages import choose, panels, press, words
from tests.support.places import add

GODFATHER = "The Godfather (1972)"


def text_of(app):
    """All that the page says, without Markdown's escapes."""
    native = words([*app.markdown, *app.caption, *app.info, *app.success, *app.error])
    return f"{native} {panels(app).get_text(' ')}"


def click_first(app, key):
    return choose(app, key, panels(app, key).button["data-choice"])


def rerun(element):
    app = element.run()
    assert not app.exception
    return app


def test_from_the_best_area_to_a_liked_place(open_page):
    app = open_page("places", user="3")
    assert "of your films" in text_of(app)
    best = app.selectbox("places_area").options[0]
    assert panels(app, "best areas").button.text == f"1. {best}"
    click_first(app, "best areas")
    assert app.selectbox("places_area").value == best
    click_first(app, "places listed")
    assert "Source: model-compiled" in text_of(app)
    assert rerun(app.button("like the place").click()).button("like the place").label == "Liked"
    assert rerun(app.button("like the place").click()).button("like the place").label == "Like"
    press(app, "Reset")
    assert app.selectbox("places_area").value is None
    assert app.selectbox("places_place").value is None


def test_an_area_leads_to_its_tour(open_page):
    app = open_page("places", user="3")
    second = app.selectbox("places_area").options[1]
    choose(app, "best areas", panels(app).select("button.link")[1]["data-choice"])
    assert (words(app.title), app.selectbox("tour_area").value) == ("Tour", second)


def test_a_film_card_leads_to_its_places(open_page, small):
    app = open_page("places", user="3", places_film=GODFATHER)
    assert app.selectbox("places_film").value == GODFATHER
    assert "Sicily · Michael" in text_of(app)
    rerun(app.selectbox("places_area").select("Tunisia"))
    assert "Clear Area" in text_of(app)


@pytest.mark.parametrize("film", ["999999", "<b>", ""])
def test_a_link_to_no_film_still_shows_the_map(open_page, film):
    said = text_of(open_page("places", user="3", places_film=film))
    assert "Your best areas" in said


def test_each_control_at_its_ends(open_page, small):
    app = open_page("places", user="3")
    sizes = [
        len(rerun(app.slider("places_depth").set_value(depth)).selectbox("places_place").options)
        for depth in (0, 200)
    ]
    assert 0 < sizes[0] < sizes[1]
    rerun(app.toggle("places_others").set_value(True))
    assert len(app.selectbox("places_place").options) == len(load_atlas(small).places)


def test_a_slider_recovers_from_a_run_that_was_cut_short_at_its_start(open_page):
    app = open_page("places", user="3")
    before = len(app.selectbox("places_place").options)
    app._fragment_storage.clear_outside_wrappers()
    rerun(app.slider("places_depth").set_value(0))
    assert 0 < len(app.selectbox("places_place").options) < before


def test_a_map_with_too_many_places_says_so(open_page, monkeypatch):
    monkeypatch.setattr(place_map, "MOST_PINS", 5)
    app = open_page("places", user="3")
    assert "places, counted by area" in text_of(app)
    assert "The first 5 of" in text_of(click_first(app, "best areas"))


@pytest.fixture
def sources(open_page, monkeypatch):
    def opened(shared=False):
        monkeypatch.setattr(place_sources, "shared_server", lambda: shared)
        return open_page("data", data_tab="Filming places")

    return opened


def test_an_upload_is_imported_and_can_be_removed(sources):
    app = sources()
    rerun(app.file_uploader[0].set_value(("bad.csv", b"title,place\nA,B", "text/csv")))
    assert "no column for the coordinates" in text_of(app)
    rerun(app.file_uploader[0].set_value(("good.csv", place_sources.EXAMPLE.encode(), "text/csv")))
    assert "good: 1 row kept" in text_of(app)
    rerun(app.button("remove_places_good").click())
    assert list_place_sources() == []


def test_visitors_of_a_shared_server_cannot_change_the_places(sources, monkeypatch):
    monkeypatch.setenv("REELROUTE_OFFLINE", "0")
    add("Star Wars,1977,Dry Dock,37.7601,-122.3831")
    app = sources(shared=True)
    assert "imported from mine.csv" in text_of(app)
    assert not app.file_uploader
    changing = [button for button in app.button if "_places_" in (button.key or "")]
    assert [button.disabled for button in changing] == [True] * 3
