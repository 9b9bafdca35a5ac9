"""The few rules of layout that the theme file cannot express."""

from pathlib import Path

import streamlit as st

ICON = Path(__file__).with_name("icon.svg")
"""Our own, because the browser would fetch a Material icon from Google."""

_CSS = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.6rem 2.2rem 3rem; max-width: 104rem; }
[data-testid="stMainBlockContainer"] h1 { padding: 0.4rem 0 0; }
[data-testid="stHeader"] { background: transparent; height: 2.8rem; min-height: 0; }
[data-testid="stSidebarUserContent"] { padding-bottom: 2rem; }
.st-key-menu { border-bottom: 1px solid #8a8f9859; margin-bottom: 0.4rem; padding-bottom: 1.2rem; }
.st-key-menu [data-testid="stElementContainer"], .st-key-menu a { margin: 1px 0; }
/* Streamlit's captions and compact folds are too faint for WCAG's contrast of 4.5. */
[data-testid="stCaptionContainer"] { opacity: 0.72; }
[data-testid="stExpander"] > details > summary { opacity: 1; color: inherit; }
@media (max-width: 640px) {
  [data-testid="stMainBlockContainer"] { padding: 3rem 1rem 2rem; }
  .st-key-heading { justify-content: space-between; row-gap: 0.2rem; }
  .st-key-heading > :nth-child(2) { flex-basis: 100%; order: 1; }
  .st-key-controls [data-testid="stColumn"] { flex-grow: 1; min-width: 40%; flex-basis: 40%; }
  :has(> .st-key-filters) { flex-basis: 100%; }
  .st-key-filters > * { flex: 1 1 40%; }
}
</style>"""


def apply() -> None:
    """Add the rules to the page."""
    st.html(_CSS)
    st.logo(ICON, size="large")


def fill_window(selector: str, least: int, spare: int) -> None:
    """Grow elements from `least` pixels to the window's height less `spare`, except on phones."""
    st.html(f"""<style>@media (min-width: 641px) {{ {selector} {{
        height: max({least}px, 100vh - {spare}px) !important; flex-basis: auto !important;
    }} }}</style>""")
