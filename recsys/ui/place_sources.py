"""Downloading, uploading and removing sources of filming places on the page."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from recsys import settings, tables
from recsys.datasets import Dataset
from recsys.errors import ReelrouteError
from recsys.places import importing, load_atlas
from recsys.places.building import match_report
from recsys.places.importing import PUBLISHERS, PlaceSource
from recsys.progress import Progress
from recsys.ui import state
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.ui.widgets import progress_bar, shared_server
from recsys.wording import counted

Job = Callable[[Progress], PlaceSource]

EXAMPLE = (
    "title,year,place,lat,lon,scene\n"
    "Vertigo,1958,Fort Point,37.8106,-122.4771,Madeleine leaps into the bay.\n"
)
_MOST_LISTED = 1_000


def draw() -> None:
    """The shipped atlas, each publisher and each imported file, with what can be done to it."""
    dataset, locked = state.current_dataset(), shared_server()
    stored = {source.name: source for source in importing.list_place_sources()}
    status = st.container()
    job: Job | None = None
    cards = st.grid(4, min_column_width=230, border=True)
    with _card(cards):
        _atlas_card(dataset)
    for name in dict.fromkeys([*PUBLISHERS, *stored]):
        with _card(cards):
            if _source_card(dataset, name, stored.get(name), locked):
                job = partial(importing.download_places, name)
    if locked:
        st.caption("This server is shared, so its places are changed with `reelroute data`.")
        return
    if settings.offline():
        st.caption("Downloads are off, because the server was started offline.")
    job = _upload() or job
    with status:
        if job:
            _run(dataset, job)
        kind, message = st.session_state.pop("places_outcome", ("", ""))
        if kind:
            getattr(st, kind)(plain(message))


def _card(cards: DeltaGenerator) -> DeltaGenerator:
    return cards.container(gap="xsmall", height="stretch", vertical_alignment="distribute")


def _atlas_card(dataset: Dataset) -> None:
    atlas = load_atlas(dataset)
    with st.container(gap="xsmall"):
        st.markdown("**Reelroute's atlas** :orange-badge[Built in]")
        st.caption("Model-compiled. Each scene says whether an outside source confirms it.")
    places, films = counted(len(atlas.places), "place"), counted(len(atlas.place_counts), "film")
    st.caption(f"With any imports: {places} of {films} in {plain(dataset.name)}.")


def _source_card(dataset: Dataset, name: str, source: PlaceSource | None, locked: bool) -> bool:
    """Returns whether a download was asked for."""
    publisher = PUBLISHERS.get(name)
    with st.container(gap="xsmall"):
        badge = " :orange-badge[In use]" if source and not source.problem else ""
        st.markdown(f"**{plain(publisher.title if publisher else name)}**{badge}")
        if source:
            st.caption(plain(source.summary))
        elif publisher:
            st.caption(publisher.about)
        if terms := source or publisher:
            st.caption(plain(" · ".join(filter(None, [terms.credit, terms.licence]))))
    with st.container(horizontal=True, gap="xsmall"):
        wanted = publisher is not None and st.button(
            "Update" if source else "Download",
            key=f"download_places_{name}",
            icon=":material/download:",
            size="small",
            disabled=locked or settings.offline(),
        )
        if source and not source.problem:
            _matches(dataset, name)
        if source and not locked:
            with st.popover("Remove", size="small", type="tertiary"):
                st.button(
                    f"Delete the places of {plain(name)}",
                    key=f"remove_places_{name}",
                    on_click=_remove,
                    args=(name,),
                )
    return wanted


def _matches(dataset: Dataset, name: str) -> None:
    shown = st.popover(
        "Films", size="small", type="tertiary", key=f"films_of_{name}", on_change="rerun"
    )
    if not shown.open:
        return
    with shown, st.container(width=520), st.spinner("Matching titles…"):
        films = match_report(dataset, name)
        missed = films[films["film_id"].isna()]
        found = len(films) - len(missed)
        st.markdown(f"{found:,} of {counted(len(films), 'title')} are in {plain(dataset.name)}.")
        if len(missed):
            st.dataframe(
                missed[["title", "year", "miss"]].head(_MOST_LISTED),
                hide_index=True,
                height=280,
                column_config={
                    "title": "Not matched",
                    "year": st.column_config.NumberColumn("Year", format="%d"),
                    "miss": "Why",
                },
            )


def _upload() -> Job | None:
    round_ = st.session_state.setdefault("places_upload_round", 0)
    file = st.file_uploader(
        "Your own places, or a file from one of these sources",
        type=["csv", "tsv", "txt", "geojson", "json", "xml"],
        key=f"places_upload_{round_}",
        max_upload_size=tables.MAX_BYTES // 10**6,
        help="A row needs a film's title, a place's name, and coordinates. Add the film's year.",
    )
    st.download_button(
        "An example to start from",
        EXAMPLE,
        "my-places.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/table:",
        type="tertiary",
    )
    if file is None:
        return None
    st.session_state["places_upload_round"] += 1
    return partial(importing.add_places, file.getvalue(), file.name)


def _run(dataset: Dataset, job: Job) -> None:
    try:
        with progress_bar() as progress:
            source = job(progress)
            progress("Merging with the atlas", None)
            load_atlas(dataset)
        st.session_state["places_outcome"] = "success", f"{source.name}: {source.summary}"
    except ReelrouteError as error:
        st.session_state["places_outcome"] = "error", str(error)
    rerun()


def _remove(name: str) -> None:
    try:
        importing.remove_place_source(name)
    except ReelrouteError as error:
        st.session_state["places_outcome"] = "error", str(error)
