"""The Places page's controls, and the changes that the map and the lists make to them."""

from collections import Counter

import pandas as pd
import streamlit as st

from recsys.datasets import Dataset
from recsys.models import recommend_films
from recsys.places import RECOMMENDED_FILMS, Atlas, film_interest
from recsys.ui import live
from recsys.ui.maps import Click
from recsys.ui.widgets import held
from recsys.viewers import Viewer

PREFIX = "places_"
AREA, FILM, PLACE = "places_area", "places_film", "places_place"

_MOST_FILMS_LISTED = 2_000
_MOST_RECOMMENDED = 200
_CLICKED, _FOCUS, _LABELS = "place clicked", "place in focus", "place labels"


def choose_depth() -> None:
    """How many recommendations count as the viewer's films."""
    st.slider(
        "Recommended films",
        0,
        _MOST_RECOMMENDED,
        RECOMMENDED_FILMS,
        10,
        help="How many of your top recommendations count, besides the films that you like.",
        **live.held("places_depth", RECOMMENDED_FILMS),
    )


def chosen_interest(dataset: Dataset, viewer: Viewer) -> pd.DataFrame:
    """The viewer's films, with as many recommendations as the slider says."""
    return dataset.remembering(_interest)(viewer, st.session_state["places_depth"])


def _interest(dataset: Dataset, viewer: Viewer, depth: int) -> pd.DataFrame:
    recommended = dataset.remembering(recommend_films)(viewer, n=_MOST_RECOMMENDED)
    return film_interest(viewer, recommended.head(depth))


def choose_others() -> bool:
    """Whether to show the whole atlas."""
    return st.toggle(
        "All films",
        help="Also show the places of films that you have not liked or been recommended.",
        **held("places_others", False),
    )


def choose_area(atlas: Atlas, ranked: pd.DataFrame) -> str | None:
    """An area, or None for the world."""
    names = dict.fromkeys([*ranked["area"].tolist(), *sorted(atlas.areas["area"].tolist())])
    area: str | None = st.selectbox(
        "Area",
        list(names),
        None,
        placeholder="The whole world",
        help="The areas with the most of your films come first.",
        **held(AREA, None),
    )
    return area


def choose_film(films: pd.Series) -> int | None:
    """The id of one of `films`, or None for all the viewer's."""
    chosen = st.session_state.get(FILM) or st.query_params.get(FILM)
    offered = pd.concat([films.iloc[:_MOST_FILMS_LISTED], films[films == chosen]])
    ids = dict(zip(offered.tolist(), offered.index.tolist(), strict=True))
    label = st.selectbox(
        "Film",
        list(ids),
        None,
        placeholder="All your films",
        help="Show where one film was shot. Your own films come first.",
        **held(FILM, None),
    )
    return ids.get(label)


def choose_place(places: pd.DataFrame, area: str | None) -> str | None:
    """The id of one of `places`, or None."""
    ids, uses = {}, Counter[str]()
    columns = (places[column].tolist() for column in ("place_id", "name", "area"))
    for place_id, name, within in zip(*columns, strict=True):
        uses[title := name if area else f"{name} · {within}"] += 1
        ids[title if uses[title] == 1 else f"{title} ({uses[title]})"] = place_id
    st.session_state[_LABELS] = {place_id: label for label, place_id in ids.items()}
    label = st.selectbox(
        "Place",
        sorted(ids),
        None,
        placeholder="Find a place" if ids else "Choose an area first",
        help="Any place on the map. A click on its pin does the same.",
        **held(PLACE, None),
    )
    return ids.get(label)


def focus(place_id: str | None) -> str | None:
    """The place that the map should go to. A click on a pin leaves the map where it is."""
    if place_id is None or place_id != st.session_state.get(_CLICKED):
        st.session_state.update({_FOCUS: place_id, _CLICKED: None})
    found: str | None = st.session_state.get(_FOCUS)
    return found


def show_area(area: str | None) -> None:
    """A callback that shows an area, or with None the world."""
    st.session_state.update({AREA: area, PLACE: None})


def show_place(place_id: str | None) -> None:
    """A callback that opens a place's details, or with None closes them."""
    st.session_state[PLACE] = st.session_state[_LABELS].get(place_id)


def show_clicked(click: Click) -> None:
    """A callback that opens the details of the pin that was clicked."""
    st.session_state[_CLICKED] = click.pin
    show_place(click.pin)


def show_clicked_area(click: Click) -> None:
    """A callback that shows the area whose ring was clicked."""
    show_area(click.pin)


def show_all_films() -> None:
    """A callback that takes back the choice of a film."""
    st.session_state.update({FILM: None, PLACE: None})
