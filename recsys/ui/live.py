"""Sliders that redraw a page's results and nothing else.

The browser spends time on each element that a rerun sends, changed or not, so a slider reruns
only the fragment that holds the results. Whenever anything else is out of date, the page reruns.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.delta_generator_singletons import context_dg_stack, get_default_dg_stack_value
from streamlit.errors import StreamlitInvalidLayoutContextError
from streamlit.runtime.scriptrunner import get_script_run_ctx

from recsys.ui import state, widgets
from recsys.ui.reruns import rerun

_RESULTS = "results"
# A new run discards what the last has not sent yet, which only a whole page makes up for.
_SENDING_S = 0.25


@dataclass
class _Page:
    """What is on screen. `controls` is None until a run of the whole page has ended."""

    address: str = ""
    has_results: bool = False
    ended_at: float = 0.0
    visit: object = None
    controls: dict[str, object] | None = None


@contextmanager
def page() -> Iterator[None]:
    """Wrap a run of the whole page."""
    # If this run was asked for just as a fragment's ended, Streamlit starts it inside that
    # fragment's container. The browser cannot place such a page, and goes blank.
    context_dg_stack.set(get_default_dg_stack_value())
    shown = st.session_state["page on screen"] = _Page()
    widgets.forget_held()
    yield
    shown.address, shown.ended_at = _page_asked_for(), time.monotonic()
    shown.visit, shown.controls = state.snapshot(), widgets.held_values()


def held(key: str, default: Any) -> dict[str, Any]:
    """Like `widgets.held`, for a control that no other control outside the results depends on."""

    def redraw_results() -> None:
        shown: _Page = st.session_state["page on screen"]
        is_sent = time.monotonic() - shown.ended_at >= _SENDING_S
        # A slider's value may arrive together with a click on another page's link.
        is_staying = shown.address == _page_asked_for()
        if shown.has_results and shown.controls is not None and is_sent and is_staying:
            shown.controls[key] = st.session_state[key]
            rerun(_RESULTS)

    return widgets.held(key, default) | {"on_change": redraw_results}


def results(draw: Callable[[], None], *elsewhere: DeltaGenerator) -> None:
    """Draw a page's results, here and in containers `elsewhere` on the page.

    `draw` must read live controls afresh, from the session state. It must also draw the page's
    download buttons: on a slider's rerun, Streamlit forgets the files of all others.
    """
    shown: _Page = st.session_state["page on screen"]

    def draw_unless_outdated() -> None:
        is_alone = shown.controls is not None
        if is_alone and _is_outdated(shown):
            rerun()
        try:
            draw()
        except StreamlitInvalidLayoutContextError:
            if not is_alone:
                raise
            # A run of the whole page was cut short at once, after dropping the containers.
            rerun()
        # A fragment may fill only those containers that it used when the whole page ran.
        for container in () if is_alone else elsewhere:
            container.empty()

    st.fragment(draw_unless_outdated, key=_RESULTS)()
    shown.has_results = True


def _page_asked_for() -> str:
    run = get_script_run_ctx()
    return run.page_script_hash if run else ""


def _is_outdated(shown: _Page) -> bool:
    return shown.visit != state.snapshot() or shown.controls != widgets.held_values()
