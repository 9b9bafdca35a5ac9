"""A search box for films, whose results are one click each."""

from collections.abc import Callable, Sequence

import streamlit as st

from recsys.datasets import Dataset
from recsys.datasets.matching import title_index
from recsys.ui.reruns import rerun
from recsys.ui.text import plain

_RESULTS = 6


def search_box(label: str, key: str) -> str:
    """What has been typed so far. Draw it in a fragment, since typing reruns it."""
    return st.text_input(
        label,
        key=key,
        type="search",
        live="200ms",
        max_chars=100,
        placeholder=label,
        label_visibility="collapsed",
    ).strip()


def results(dataset: Dataset, key: str, pick: Callable[[int], None]) -> None:
    """The films that the box with this key finds. A click empties the box and picks one."""

    def picked(film_id: int) -> None:
        st.session_state[key] = ""
        pick(film_id)

    index, text = title_index(dataset), st.session_state[key]
    if film_ids := index.search(text, _RESULTS):
        film_chips(dataset, film_ids, "Films found", "add", f"{key}_found", picked)
    else:
        st.caption(
            f"No film in {plain(dataset.name)} is like “{plain(text)}”. Its films end in "
            f"{index.last_year}; the Data page has newer data sets."
        )


def film_chips(
    dataset: Dataset,
    film_ids: Sequence[int],
    label: str,
    icon: str,
    key: str,
    click: Callable[[int], None],
) -> None:
    """A row of films. A click calls `click` and redraws the whole page."""
    films: dict[str, int] = {}
    for film_id, title in zip(film_ids, title_index(dataset).labels(film_ids), strict=True):
        films.setdefault(f":material/{icon}: {plain(title)}", film_id)

    def clicked() -> None:
        chip, st.session_state[key] = st.session_state[key], None
        if chip in films:
            click(films[chip])
            rerun()

    st.pills(
        label, list(films), key=key, on_change=clicked, label_visibility="collapsed", wrap=False
    )
