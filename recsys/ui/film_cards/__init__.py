"""Recommended films as cards, with a reason and buttons that change the list."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import streamlit as st

from recsys.datasets import Dataset
from recsys.models import Picks
from recsys.places import load_atlas
from recsys.predict.interface import Estimate
from recsys.predict.registry import predictor_named
from recsys.predict.serving import expected_ratings, ready
from recsys.ui import components, navigation, place_controls, state
from recsys.ui.text import plain
from recsys.viewers.viewer import DISLIKED, LIKED, Viewer
from recsys.wording import counted

_RATINGS = {"like": LIKED, "dislike": DISLIKED}
_DONE = {"like": "Liked", "dislike": "Disliked", "seen": "Marked as seen:"}
_PLACES_OF = "show_places_of"
_TOAST = "what the last card did"


def _link(label: str, imdb_id: Any) -> str:
    if pd.isna(imdb_id):
        return f"https://www.imdb.com/find/?{urlencode({'s': 'tt', 'q': label})}"
    return f"https://www.imdb.com/title/tt{imdb_id:07d}/"


def _carry_out(choice: Mapping[str, Any]) -> None:
    action, film_id = choice["action"], int(choice["film"])
    if action == "places":
        st.session_state[_PLACES_OF] = film_id
        return
    dataset, viewer = state.current_dataset(), state.current_viewer()
    name = dataset.names[dataset.film_positions([film_id])[0]]
    rating = _RATINGS.get(action)
    edited = viewer.hide(film_id) if rating is None else viewer.rate(film_id, rating)
    state.set_viewer(edited)
    if state.current_viewer() == edited:
        st.session_state[_TOAST] = f"{_DONE[action]} {plain(name)}"


def _of_every_film(dataset: Dataset, viewer: Viewer) -> Estimate | None:
    return expected_ratings(dataset, viewer.history(dataset), np.arange(len(dataset.films)))


def _expected(dataset: Dataset, viewer: Viewer) -> Estimate | None:
    """Kept, because folding a viewer in takes longer than the rest of a rerun."""
    if ready(dataset, predictor_named()) is None:
        return None
    return dataset.remembering(_of_every_film)(viewer)


def _forecasts(dataset: Dataset, picks: Picks) -> list[str]:
    if picks.are_ratings:
        return [f"Predicted {stars:.1f} of 5" for stars in picks.scores]
    expected = _expected(dataset, state.current_viewer())
    if expected is None or expected.spread is None:
        return [""] * len(picks.films)
    pairs = zip(expected.stars[picks.films], expected.spread[picks.films], strict=True)
    return [
        f"You would give this {stars:.1f}, give or take {spread:.1f}" for stars, spread in pairs
    ]


def draw(dataset: Dataset, picks: Picks, key: str) -> None:
    """A card for each film, in as many columns as fit."""
    place_counts = load_atlas(dataset).place_counts
    # Reading a few rows of a DataFrame takes longer than finding them did.
    columns = dataset.derived(
        "card columns", lambda: dataset.films[["year", "genres", "imdb_id"]].to_numpy(object)
    )
    cards = []
    for film, reason, forecast in zip(
        picks.films, picks.reasons, _forecasts(dataset, picks), strict=True
    ):
        film_id, (year, genres, imdb_id) = int(dataset.film_ids[film]), columns[film]
        facts = ["" if pd.isna(year) else str(year), ", ".join(genres.split("|")[:3])]
        places = place_counts.get(film_id)
        cards.append(
            {
                "film": film_id,
                "name": dataset.names[film],
                "facts": " · ".join(filter(None, facts)),
                "link": _link(dataset.labels[film], imdb_id),
                "reason": reason,
                "forecast": forecast,
                "places": counted(places, "place") if places else "",
            }
        )
    components.mount(__name__, "cards", f"cards_{key}", {"cards": cards}, _carry_out)
    if done := st.session_state.pop(_TOAST, None):
        st.toast(done, duration=2)
    if (film_id := st.session_state.pop(_PLACES_OF, None)) is not None:
        _show_places_of(dataset, film_id)


def _show_places_of(dataset: Dataset, film_id: int) -> None:
    seen = load_atlas(dataset).appearances
    for label in seen["film"][seen["film_id"] == film_id].head(1):
        st.switch_page(navigation.page("places"), query_params={place_controls.FILM: label})


def undo_button() -> None:
    """Take back the last change of taste."""
    st.button(
        "Undo",
        icon=":material/undo:",
        type="tertiary",
        disabled=not state.can_undo(),
        help="Take back your last thumb or rating.",
        on_click=state.undo,
    )
