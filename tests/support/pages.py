"""Reading and driving a page under AppTest."""

import json
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup

from recsys import settings


@cache
def _allow_fragments_by_key():
    """A browser keeps the page when a callback narrows a rerun to a fragment. AppTest drops it."""
    from streamlit.runtime.scriptrunner import ScriptRunnerEvent
    from streamlit.testing.v1 import app_test

    from recsys.ui import live

    class Runner(app_test.LocalScriptRunner):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            queue, page = self.forward_msg_queue, list(self.forward_msgs())

            def restore(sender, event, **_):
                cut_short = event is ScriptRunnerEvent.SCRIPT_STOPPED_FOR_RERUN
                if cut_short and not any(message.HasField("delta") for message in queue._queue):
                    queue._queue = list(page)

            self.on_event.connect(restore, weak=False)

    app_test.LocalScriptRunner = Runner
    live._SENDING_S = 0


def open_page(name, **query):
    from streamlit.testing.v1 import AppTest

    _allow_fragments_by_key()
    app = AppTest.from_file(str(Path(__file__).parent / "dashboard_entry.py"), default_timeout=300)
    app.query_params.update(query)
    app.run()
    if name != "start":
        app.switch_page(str(settings.dashboard_dir() / "pages" / f"{name}.py"))
        app.query_params.update(query)
        app.run()
    assert not app.exception, app.exception
    return app


def _components(app, name, key):
    found = [element.proto for element in app.get("bidi_component")]
    return [proto for proto in found if proto.component_name == name and proto.id.endswith(key)]


def sent_to(app, name, key=""):
    """The data of each of our own components with this name, or of the one with this key."""
    return [json.loads(proto.json) for proto in _components(app, name, key)]


def cards(app, key=""):
    """The film cards on a page, or in its list with this key."""
    return [card for data in sent_to(app, "cards", key) for card in data["cards"]]


def panels(app, key=""):
    """The parsed markup of a page's panels, or of the one with this key."""
    markup = " ".join(data["html"] for data in sent_to(app, "panel", key))
    return BeautifulSoup(markup, "html.parser")


def dots(markup):
    """The place and the tip of each dot in a plot."""
    return list(zip(*json.loads(markup.select_one(".dots").text), strict=True))


def choose(app, key, choice, *, after=None):
    """Send a panel's choice as a browser does, to the fragment that drew the panel.

    With `after`, the choice is late: it comes with a run of the page that `after` leads to.
    """
    from streamlit.components.v2.bidi_component.main import _make_trigger_id

    (panel,) = _components(app, "panel", key)
    deltas = (message.delta for message in app._last_run_msgs)
    drawn = next(delta for delta in deltas if delta.new_element.bidi_component.id == panel.id)
    if after:
        after()
    states = app._tree.get_widget_states()
    event = json.dumps([{"event": "chosen", "value": {"choice": choice}}])
    states.widgets.add(id=_make_trigger_id(panel.id, "events"), json_trigger_value=event)
    assert not app._run(states, fragment_id=None if after else drawn.fragment_id).exception
    return app


def names(app, key=""):
    return [card["name"] for card in cards(app, key)]


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def words(elements):
    """What some elements say, without the escapes that keep text from being markup."""
    return " ".join(e.value for e in elements).replace("\\", "").replace("\u2060", "")
