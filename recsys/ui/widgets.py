"""Pieces that several pages draw."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from recsys.progress import Progress
from recsys.ui import navigation
from recsys.ui.text import plain

Prefix = str | tuple[str, ...]

_HELD = "controls on the page"


def heading(title: str, question: str, resets: Prefix | Callable[[], None]) -> None:
    """A page's title, the question that it answers, and its Reset button.

    The button calls `resets`, or puts back every control whose key starts with it.
    """
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        st.title(title, anchor=False, width="content")
        st.caption(question)
        st.button(
            "Reset",
            icon=":material/restart_alt:",
            type="tertiary",
            help="Put this page's controls back to their defaults.",
            on_click=resets if callable(resets) else partial(reset, resets),
        )


def held(key: str, default: Any) -> dict[str, Any]:
    """Arguments that keep a widget's value across pages and in the link, and let it be reset.

    Give the widget the same default: ``st.slider("k", 1, 99, 30, **held("nb_k", 30))``.
    """
    st.session_state.setdefault("defaults", {})[key] = default
    st.session_state[_HELD].add(key)
    return {"key": key, "bind": "query-params"}


def forget_held() -> None:
    """Begin a page with no controls."""
    st.session_state[_HELD] = set()


def held_values() -> dict[str, object]:
    """The value of each control that this page holds, by key."""
    return {key: st.session_state.get(key) for key in st.session_state[_HELD]}


def reset(prefix: Prefix) -> None:
    """Put every held control whose key starts with `prefix` back to its default."""
    for key, default in st.session_state.get("defaults", {}).items():
        if key.startswith(prefix):
            st.session_state[key] = default


def chart(figure: go.Figure, caption: str, key: str) -> None:
    """A figure with a line on what to see in it."""
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})
    st.caption(caption)


def link_to(name: str, label: str) -> None:
    """A link to another page."""
    arrow = ":material/arrow_forward:"
    st.page_link(navigation.page(name), label=label, icon=arrow, icon_position="right")


def next_page(name: str, label: str) -> None:
    """A link at the foot of a page that leads the story on."""
    with st.container(horizontal=True, horizontal_alignment="right"):
        link_to(name, label)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for a long job, which goes away when the job ends."""
    slot = st.empty()
    shown: tuple[str, float] | None = None

    def report(step: str, done: float | None) -> None:
        nonlocal shown
        if shown != (now := (step, round(done or 0, 2))):
            shown = now
            slot.progress(now[1], f"{plain(step)}…")

    try:
        yield report
    finally:
        slot.empty()


def shared_server() -> bool:
    """Whether strangers can reach this server. They must not change the data that all share."""
    return st.get_option("server.address") not in {"localhost", "127.0.0.1", "::1"}
