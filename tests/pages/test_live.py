from streamlit.runtime.scriptrunner import RerunData, ScriptRunnerEvent
from streamlit.testing.v1 import app_test

from recsys.datasets import load_dataset
from recsys.viewers import Viewer
from tests.support.tours import TOWN, import_places


def test_a_click_just_as_a_slider_has_redrawn_gives_a_page_in_its_usual_place(
    open_page, small_folder, monkeypatch
):
    dataset = load_dataset(small_folder)
    import_places(dataset, Viewer.of_user(dataset, 1))
    app, clicks = open_page("tour", user="1", tour_area=TOWN), []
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
