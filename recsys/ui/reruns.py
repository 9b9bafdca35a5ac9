"""The one way that a page asks to be run again."""

from typing import NoReturn

import streamlit as st


def rerun(scope: str = "app") -> NoReturn:
    """Like ``st.rerun``, but a link that the visitor has just clicked goes first.

    Streamlit would drop that click, while the browser waits for its page with nothing on screen.
    """
    # Any look at the session's state gives way to a waiting click.
    st.session_state.get("visitor")
    st.rerun(scope)  # noqa: TID251
