"""Markup of our own as one element of a page, with tips, clicks and dragged boxes."""

from collections.abc import Callable, Mapping
from typing import Any

from markupsafe import Markup

from recsys.charts.markup import html
from recsys.ui import components


def draw(
    key: str,
    content: Markup,
    chosen: Callable[[Any], None] | None = None,
    *,
    rerun_every_s: float = 0,
) -> None:
    """Show `content`.

    `chosen` is a callback. It is given the ``data-choice`` of what was clicked, or a dragged
    box as ``{"x": ends, "y": ends}``. Unlike a fragment's own timer, `rerun_every_s` waits
    for a pause in the visitor's input, and stops without a run of the whole page.
    """

    def deliver(event: Mapping[str, Any]) -> None:
        if chosen:
            chosen(event["choice"])

    data = {"html": html(t"{content}"), "rerunEveryMs": 1000 * rerun_every_s}
    components.mount(__name__, "panel", key, data, deliver)


def captioned(content: Markup, caption: str) -> Markup:
    """A picture or a table, with a line on what to see in it."""
    return html(t'{content}<p class="caption">{caption}</p>')


def icon(name: str) -> Markup:
    """A Material icon, which a screen reader passes over."""
    return html(t'<span class="icon" aria-hidden="true">{name}</span>')
