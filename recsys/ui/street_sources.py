"""Listing, uploading and removing street files on the page."""

import tempfile
from pathlib import Path

import streamlit as st

from recsys import settings, streets
from recsys.datasets.library import tidy_name
from recsys.errors import ReelrouteError
from recsys.streets.extract import FORMATS, MAX_FILE_MB
from recsys.streets.library import plain_name
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.ui.widgets import progress_bar, shared_server

_ORIGINS = {"added": "Your own file", "downloaded": "Downloaded from Overpass"}


def _remove(name: str) -> None:
    try:
        streets.remove_streets(name)
    except ReelrouteError as error:
        st.toast(plain(str(error)), icon=":material/error:")


def _upload() -> None:
    round_ = st.session_state.setdefault("street_upload_round", 0)
    file = st.file_uploader(
        "Your own street file",
        type=list(FORMATS),
        key=f"street_upload_{round_}",
        max_upload_size=MAX_FILE_MB,
        help="One city from OpenStreetMap, as PBF or XML. Every tour that it covers uses it.",
    )
    if file is None:
        return
    given = Path(file.name)
    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        path = Path(folder) / f"{tidy_name(plain_name(given))}{given.suffix}"
        path.write_bytes(file.getbuffer())
        try:
            streets.add_streets(path, progress=progress)
        except ReelrouteError as error:
            st.error(plain(str(error)), icon=":material/error:")
            return
    st.session_state["street_upload_round"] += 1
    rerun()


def draw() -> None:
    """The stored street files, with what can be done to them."""
    locked, stored = shared_server(), streets.list_streets()
    st.markdown(
        "Downloads are off, so a tour follows real streets only where a stored file covers it. "
        "Elsewhere its distances are labelled as estimates."
        if settings.offline()
        else "The first tour in a city downloads its streets, once. Road trips ask an OSRM server."
    )
    if stored.empty:
        st.info("No streets are stored yet.", icon=":material/add_road:")
    cards = st.grid(4, min_column_width=230, border=True)
    for name, status, size in stored.itertuples(index=False):
        with cards.container(gap="xsmall"):
            st.markdown(f"**{plain(name)}**")
            st.caption(f"{_ORIGINS[status]} · {max(size / 1e6, 0.1):,.1f} MB")
            if not locked:
                with st.popover("Remove", size="small", type="tertiary"):
                    st.button(
                        f"Delete the copy of {plain(name)}",
                        key=f"remove_streets_{name}",
                        on_click=_remove,
                        args=(name,),
                    )
    if locked:
        st.caption("This server is shared, so its streets are changed with `reelroute data`.")
    else:
        _upload()
    st.caption(
        f"[{streets.CREDIT}]({streets.CREDIT_URL}) · [Fix the map]({streets.FIX_THE_MAP_URL})"
    )
