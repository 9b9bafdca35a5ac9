"""A seeded walk over the controls of every page."""

import random

import pytest

from recsys.ui.navigation import PAGES
from tests.support.pages import sent_to, words

TEXTS = ["", "star", "<b>`${x}` {{x}} \\ *", "=1+1", "0", "91, 181", "x" * 90]
CHOICES = ("selectbox", "radio", "select_slider", "multiselect", "button_group")
OTHERS = ("slider", "toggle", "checkbox", "text_input", "button")


def controls(app):
    found = [widget for kind in CHOICES + OTHERS for widget in app.main.get(kind)]
    # Training starts a process of its own, and has tests of its own.
    return [w for w in found if not w.disabled and not w.label.startswith("Train ")]


def work(app, widget, rng):
    """Send what a browser would. Half of all moves go to an end of the range."""

    def some(options):
        return rng.choice([options[0], options[-1], rng.choice(options), rng.choice(options)])

    states = app._tree.get_widget_states()
    state = next(state for state in states.widgets if state.id == widget.id)
    if widget.type in CHOICES and not widget.options:
        return
    if widget.type in {"selectbox", "radio"}:
        state.string_value = some(widget.options)
    elif widget.type in CHOICES:
        count = len(state.string_array_value.data) if widget.type == "select_slider" else 1
        chosen = [some(widget.options) for _ in range(count)]
        state.string_array_value.data[:] = sorted(chosen, key=widget.options.index)
    elif widget.type == "slider":
        low, high, step = widget.proto.min, widget.proto.max, widget.proto.step
        stops = [min(low + n * step, high) for n in range(round((high - low) / step) + 1)]
        state.double_array_value.data[:] = sorted(some(stops) for _ in widget.proto.default)
    elif widget.type == "text_input":
        state.string_value = rng.choice(TEXTS)
    elif widget.type == "button":
        state.trigger_value = True
    else:
        state.bool_value = not widget.value
    app._run(states)


def shown(app):
    """What a page shows, but for the tour's badges, which change by themselves."""
    drawn = [data for name in ("cards", "itinerary", "panel") for data in sent_to(app, name)]
    texts = words([*app.main.markdown, *app.main.caption, *app.main.info, *app.main.warning])
    return texts, [data for data in drawn if 'class="status"' not in data.get("html", "")]


@pytest.mark.parametrize("name", ["recommendations", "neighbours", "rules", "places", "tour"])
def test_a_slider_leaves_the_page_as_a_whole_run_would(open_page, name):
    app, rng = open_page(name), random.Random(2)
    for key in [slider.key for slider in [*app.main.slider, *app.main.select_slider]]:
        work(app, next(widget for widget in controls(app) if widget.key == key), rng)
        after_the_slider = shown(app)
        assert not app.exception
        assert after_the_slider == shown(app.run()), key
    downloads = [m.delta for m in app._last_run_msgs if m.delta.new_element.download_button.id]
    assert all(delta.fragment_id for delta in downloads), "its file would not outlast a slider"


@pytest.mark.parametrize(
    ("seed", "steps"), [(0, 10), pytest.param(1, 80, marks=pytest.mark.slow)], ids=["short", "long"]
)
@pytest.mark.parametrize("name", PAGES)
def test_no_control_leads_to_an_exception(open_page, name, seed, steps):
    app, rng, trail = open_page(name), random.Random(seed), []
    for _ in range(steps):
        assert not app.exception, trail
        if found := controls(app):
            trail.append((widget := rng.choice(found)).label)
            work(app, widget, rng)
    assert not app.exception, trail
    assert words(app.title)
