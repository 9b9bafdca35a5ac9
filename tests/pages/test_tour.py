import random
import threading
import time

import pytest

from recsys import streets
from recsys.datasets import load_dataset
from recsys.tours import Proof
from recsys.ui import tour_cache, tour_status
from recsys.viewers import Viewer
from tests.support.pages import panels, sent_to
from tests.support.server import Reply, loopback
from tests.support.tours import AWKWARD, CORNERS, TOWN, import_places, town


@pytest.fixture(autouse=True)
def places(home, small_folder):
    dataset = load_dataset(small_folder)
    import_places(dataset, Viewer.of_user(dataset, 1))


@pytest.fixture
def in_town(open_page):
    return lambda **query: open_page("tour", user="1", tour_area=TOWN, **query)


@pytest.fixture
def stored_streets(tmp_path):
    streets.add_streets(town().write(tmp_path / "reelton.osm.pbf"))
    streets.prepare_streets()


def days(app):
    """The itinerary, as it is sent to the browser."""
    [itinerary] = sent_to(app, "itinerary")
    return [day["visits"] for day in itinerary["days"]]


def sights(app):
    return [visit["name"] for day in days(app) for visit in day if visit["editable"]]


def words(app):
    native = " ".join(part.value for part in [*app.main.markdown, *app.main.caption])
    return native.replace("\\", "") + panels(app).get_text(" ")


def until(app, text):
    """Run the page again, as its timer does, until it says `text`."""
    for _ in range(1200):
        if text in words(app):
            return
        time.sleep(0.1)
        assert not app.run().exception
    pytest.fail(f"The page never said {text!r}: {words(app)}")


def test_the_page_opens_on_a_labelled_tour_of_the_best_area(open_page):
    app = open_page("tour", user="2")
    assert app.selectbox("tour_area").index == 0
    assert sights(app) and "Straight-line estimate" in words(app)


def test_a_link_names_the_area_and_a_must_see_and_stays_in_the_address(open_page):
    app = open_page("tour", user="2", tour_area=TOWN, tour_must="Lido")
    assert "Lido" in sights(app) and app.selectbox("tour_area").index > 0
    assert (app.query_params["tour_area"], app.query_params["tour_must"]) == (TOWN, "Lido")


def test_a_link_to_nowhere_opens_the_usual_tour(open_page):
    app = open_page("tour", user="1", tour_area="Atlantis")
    assert app.selectbox("tour_area").index == 0 and sights(app)


def test_the_sliders_set_the_days_and_the_stops(in_town):
    app = in_town()
    app.slider("tour_days").set_value(2)
    app.slider("tour_stops").set_value(3).run()
    assert [len(day) for day in days(app)] == [5, 5]
    assert "raise **Stops a day**" in words(app)


def test_start_finish_must_see_and_never(in_town):
    app = in_town(tour_stops="2")
    app.selectbox("tour_start").set_value("Quay")
    app.selectbox("tour_finish").set_value("Chapel")
    app.multiselect("tour_must").set_value([AWKWARD])
    app.multiselect("tour_never").set_value(["Library"]).run()
    [day] = days(app)
    assert (day[0]["name"], day[-1]["name"]) == ("Quay", "Chapel")
    assert [visit["name"] for visit in day if visit["pinned"]] == [AWKWARD]
    assert "Library" not in sights(app)


def test_another_area_forgets_the_last_ones_places(in_town):
    app = in_town(tour_start="Quay", tour_never="Lido")
    area = app.selectbox("tour_area")
    area.set_value(next(name for name in area.options if name != TOWN)).run()
    assert app.selectbox("tour_start").value is None and not app.multiselect("tour_never").value
    assert not app.warning


def test_reset_brings_back_the_first_tour(open_page):
    app = open_page("tour", user="1")
    first = days(app)
    app.selectbox("tour_area").select_index(1).run()
    app.slider("tour_hours").set_value(16.0)
    app.slider("tour_days").set_value(6).run()
    next(button for button in app.button if button.label == "Reset").click().run()
    assert days(app) == first


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"tour_start": "-30, 18", "tour_mode": "Walk"}, "Allow more hours"),
        ({"tour_start": "18.42, -33.93"}, "swapped"),
        ({"tour_must": "<b>Nowhere</b>"}, "has no place called"),
    ],
)
def test_no_tour_leaves_the_controls_and_the_map_and_says_why(in_town, query, message):
    app = in_town(**query)
    assert [message in warning.value for warning in app.warning] == [True]
    assert app.selectbox("tour_start") and app.main.get("component_instance")


def test_on_streets_the_island_is_named_and_the_searches_agree(in_town, stored_streets):
    app = in_town()
    until(app, "Real streets")
    assert "Lighthouse" not in sights(app) and "Lighthouse lies on streets" in words(app)
    app.session_state["workings"] = True
    app.radio("tour_search").set_value(streets.Search.SPFA).run()
    until(app, "Real streets")
    assert [metric.label for metric in app.metric][:2] == [s.label for s in streets.Search]
    assert app.metric[2].value == "0.0 m"


@pytest.mark.parametrize("succeeds", [True, False])
def test_an_estimate_comes_at_once_and_gives_way(in_town, monkeypatch, tmp_path, succeeds):
    answer, may_answer = town().write(tmp_path / "town.osm").read_bytes(), threading.Event()

    def overpass(request):
        may_answer.wait(120)
        return Reply(answer) if succeeds else Reply(status=400)

    with loopback(overpass) as url:
        monkeypatch.setenv("REELROUTE_OFFLINE", "0")
        for service in ("OVERPASS", "OSRM_WALK", "OSRM_DRIVE"):
            monkeypatch.setenv(f"REELROUTE_{service}_URL", url)
        for made_offline in (tour_cache._travel, tour_cache._tour):
            made_offline.cache_clear()
        app = in_town()
        assert sights(app) and "streets on their way" in words(app)
        may_answer.set()
        until(app, "Real streets" if succeeds else "Straight-line estimate")


def test_optimal_is_said_only_after_a_proof_that_does_not_hold_up_the_page(in_town, monkeypatch):
    may_end = threading.Event()

    def slow_proof(tour):
        may_end.wait(120)
        return Proof(0.04, "Order within 4%", "A bound.")

    monkeypatch.setattr(tour_status, "_PROVERS", (tour_status._Prover(slow_proof),))
    monkeypatch.setattr(tour_status, "_PAUSE_S", -1)
    app = in_town()
    assert sights(app) and "Proving" in words(app)
    may_end.set()
    until(app, "Order within 4%")
    assert "Optimal" not in words(app) and "Proving" not in words(app)


def test_a_small_tour_is_proved_optimal(in_town):
    app = in_town(tour_stops="4")
    until(app, "Optimal order")
    until(app, "Optimal choice")


def test_the_other_tabs_compare_and_export_without_solving_again(in_town, monkeypatch):
    app = in_town(tour_start="Quay")
    monkeypatch.setattr(tour_cache, "plan_in", None)
    app.session_state["tour_tab"] = "Compare"
    assert "You save" in words(app.run())
    assert "Nearest next" in app.main.get("component_instance")[0].proto.json_args
    app.session_state["tour_tab"] = "Export"
    assert words(app.run()).count("google.com/maps") == -(-(len(CORNERS) + 1) // 4)
    assert len(app.get("download_button")) == 3


@pytest.mark.parametrize("steps", [8, pytest.param(120, marks=pytest.mark.slow)])
def test_no_walk_over_the_controls_meets_an_error(open_page, steps):
    app, chance = open_page("tour", user="3"), random.Random(steps)
    for _ in range(steps):
        page = app.main
        control = chance.choice([*page.slider, *page.selectbox, *page.multiselect, *page.toggle])
        if control.type == "slider":
            control.set_value(type(control.value)(chance.choice([control.min, control.max])))
        elif control.type == "toggle":
            control.set_value(not control.value)
        else:
            option = chance.choice(control.options)
            control.set_value([option] if control.type == "multiselect" else option)
        app.run()
        assert not app.exception and not app.error
        assert app.warning or sights(app)
