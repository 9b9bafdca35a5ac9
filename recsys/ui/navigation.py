"""The pages, in the order of the story."""

import streamlit as st
lazy from streamlit.navigation.page import StreamlitPage

from recsys import settings

PAGES = {
    "start": ("Start", "home"),
    "recommendations": ("Recommendations", "movie"),
    "neighbours": ("Neighbours", "diversity_3"),
    "rules": ("Rules", "conversion_path"),
    "places": ("Places", "public"),
    "tour": ("Tour", "route"),
    "models": ("Models", "science"),
    "data": ("Data", "database"),
}


def page(name: str) -> StreamlitPage:
    """A page by its file's name, for ``st.page_link`` and ``st.switch_page``."""
    title, icon = PAGES[name]
    script = settings.dashboard_dir() / "pages" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == "start")


def menu() -> StreamlitPage:
    """List the pages in the sidebar, and return the chosen one.

    Streamlit's own menu is drawn again twice for every move of a slider. Links are not.
    """
    pages = [page(name) for name in PAGES]
    chosen = st.navigation(pages, position="hidden")
    with st.sidebar.container(gap=None, key="menu"):
        for listed in pages:
            st.page_link(listed, width="stretch")
    return chosen
