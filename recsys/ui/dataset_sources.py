"""Downloading, uploading and removing MovieLens data sets on the page."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import streamlit as st

from recsys import settings
from recsys.datasets import library
from recsys.datasets.releases import RELEASES
from recsys.errors import ReelrouteError
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.ui.widgets import progress_bar, shared_server

_GROUPLENS = "https://grouplens.org/datasets/movielens/"


def _upload() -> str | None:
    """Take a zip from the visitor, and return the name of the data set once it is stored."""
    round_ = st.session_state.setdefault("dataset_upload_round", 0)
    file = st.file_uploader(
        "A MovieLens zip",
        type="zip",
        key=f"dataset_upload_{round_}",
        help="A release as GroupLens publishes it, or your own ratings in the same layout.",
    )
    if file is None:
        return None
    with tempfile.TemporaryDirectory() as folder, st.spinner("Checking the files…"):
        path = Path(folder) / f"{library.tidy_name(Path(file.name).stem)}.zip"
        path.write_bytes(file.getbuffer())
        try:
            added = library.add_dataset(path)
        except ReelrouteError as error:
            st.error(plain(str(error)), icon=":material/error:")
            return None
    st.session_state["dataset_upload_round"] += 1
    return added


def supply_missing(data: str, cause: str, retry: Callable[[], None]) -> NoReturn:
    """The whole page, when its data set cannot be had."""
    st.title("Reelroute needs its ratings", anchor=False)
    st.error(plain(cause), icon=":material/cloud_off:")
    if not shared_server():
        st.markdown(f"Download the zip from [GroupLens]({_GROUPLENS}) and drop it here.")
        if added := _upload():
            retry()
            if added != data:
                st.query_params["data"] = added
            rerun()
    st.button("Try again", icon=":material/refresh:", on_click=retry)
    st.stop()


def _download(name: str) -> None:
    try:
        with progress_bar() as progress:
            library.download_release(name, progress)
    except ReelrouteError as error:
        st.error(plain(str(error)), icon=":material/error:")
    else:
        rerun()


def draw(in_use: str, use: Callable[[str], None]) -> None:
    """Every release and added data set, with what can be done to it."""
    locked = shared_server()
    cards, wanted = st.grid(4, min_column_width=230, border=True), None
    for name, status, size in library.list_datasets().itertuples(index=False):
        with cards.container(gap="xsmall"):
            badge = " :orange-badge[In use]" if name == in_use else ""
            st.markdown(f"**{plain(name)}**{badge}")
            release = RELEASES.get(name)
            facts = [f"{release.ratings:,} ratings, to {release.last_year}"] if release else []
            st.caption(" · ".join([*facts, f"{size / 1e6:,.1f} MB"] if size else facts))
            if name == in_use:
                continue
            row = st.container(horizontal=True)
            if status == "ready":
                row.button("Use", key=f"use_{name}", size="small", on_click=use, args=(name,))
                if not locked:
                    with row.popover("Remove", size="small", type="tertiary"):
                        st.button(
                            f"Delete the copy of {plain(name)}",
                            key=f"remove_{name}",
                            on_click=library.remove_dataset,
                            args=(name,),
                        )
            elif row.button(
                "Download",
                key=f"download_{name}",
                icon=":material/download:",
                size="small",
                disabled=locked or settings.offline(),
            ):
                wanted = name
    if wanted:
        _download(wanted)
    if locked:
        st.caption("This server is shared, so its data is changed with `reelroute data`.")
        return
    if settings.offline():
        st.caption("Downloads are off, because the server was started offline.")
    if added := _upload():
        use(added)
        rerun()
