"""Lists drawn by a script of our own. A row of buttons for each entry would slow every slider."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

# Text from data is only ever set as textContent, so it is never read as markup.
_ADD = """
function add(parent, tag, className, text = "") {
  const node = parent.appendChild(document.createElement(tag));
  return Object.assign(node, { className, textContent: text });
}
"""


@cache
def _asset(package: str, file: str) -> str:
    return (files(package) / file).read_text("utf-8")


def mount(
    package: str, name: str, key: str, data: object, chosen: Callable[[Mapping[str, Any]], None]
) -> None:
    """Draw `data` with a package's ``name.js`` and ``name.css``.

    What the script passes to ``setTriggerValue("chosen", ...)`` reaches `chosen`, as a callback.
    """

    def deliver() -> None:
        # A choice may arrive after the visitor has left its page.
        if choice := st.session_state.get(key, {}).get("chosen"):
            chosen(choice)

    script, style = _ADD + _asset(package, f"{name}.js"), _asset(package, f"{name}.css")
    st.components.v2.component(name, css=style, js=script)(
        key=key, data=data, on_chosen_change=deliver
    )
