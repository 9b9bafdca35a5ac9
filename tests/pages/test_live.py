"""What a hurried visitor does while a rerun is under way."""

import pytest
from streamlit.runtime.scriptrunner import RerunData, ScriptRunnerEvent, get_script_run_ctx
from streamlit.testing.v1 import app_test

from recsys import settings
from recsys.datasets import load_dataset
from recsys.viewers import Viewer
from recsys.viewers.store import ProfileStore
from tests.support.pages import choose
from tests.support.tours import TOWN, import_places

RULES = str(settings.dashboard_dir() / "pages" / "rules.py")


@pytest.fixture
def app(open_page, small_folder):
    dataset = load_dataset(small_folder)
    import_places(dataset, Viewer.of_user(dataset, 1))
    return open_page("tour", user="1", tour_area=TOWN)


def is_on_rules(app):
    return [title.value for title in app.title] == ["Rules"] and not app.exception


def test_a_slider_that_arrives_with_a_change_of_page_does_not_redraw_the_old_page(app):
    app.slider("tour_stops").set_value(5)
    assert is_on_rules(app.switch_page(RULES).run())


def test_a_choice_that_arrives_after_its_page_was_left_is_dropped(app):
    choose(app, "status of the tour", None, after=lambda: app.switch_page(RULES).run())
    assert is_on_rules(app)


def test_a_click_just_as_a_slider_has_redrawn_gives_a_page_in_its_usual_place(app, monkeypatch):
    clicks = []
    outline = [child.type for child in app.main.children.values()]

    class Clicking(app_test.LocalScriptRunner):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)

            def click(sender, event, **_):
                if event is ScriptRunnerEvent.FRAGMENT_STOPPED_WITH_SUCCESS:
                    page = self.event_data[0]["page_script_hash"]
                    clicks.append(self.request_rerun(RerunData(page_script_hash=page)))

            self.on_event.connect(click, weak=False)

    monkeypatch.setattr(app_test, "LocalScriptRunner", Clicking)
    app.slider("tour_stops").set_value(5).run()
    assert clicks == [True]
    assert [child.type for child in app.main.children.values()] == outline


def test_a_link_clicked_while_the_viewer_is_being_saved_is_followed(open_page, monkeypatch):
    def click(store, link):
        run = get_script_run_ctx()
        pages = run.pages_manager.get_pages().items()
        (rules,) = (address for address, page in pages if page["page_name"] == "Rules")
        run.script_requests.request_rerun(RerunData(page_script_hash=rules))

    app = open_page("start")
    monkeypatch.setattr(ProfileStore, "remember_link", click)
    assert is_on_rules(app.number_input("pick_user").set_value(2).run())
