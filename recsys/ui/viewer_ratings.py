"""What the viewer has rated, as a table to edit."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from recsys.datasets import Dataset
from recsys.datasets.dataset import TOP_RATING
from recsys.ui import state, viewer_report
from recsys.ui.reruns import rerun
from recsys.ui.viewer_search import results, search_box
from recsys.viewers import Viewer
from recsys.viewers.viewer import LIKED


@dataclass
class _Sheet:
    """The table's rows. They keep their order, and so the scroll, while it alone makes edits."""

    viewer: Viewer
    film_ids: list[int]
    number: int

    @property
    def key(self) -> str:
        return f"ratings_table_{self.number}"


@st.fragment
def draw() -> None:
    """The viewer's films, with a search to add more, and those that this data set lacks."""
    carried = state.current_visit().carried
    dataset, viewer = carried.dataset, carried.viewer
    if search_box("Add a film you like", "ratings_search"):
        results(dataset, "ratings_search", _like)
    if viewer.ratings or viewer.hidden:
        _table(dataset, _sheet(viewer))
        st.caption(
            "Double-click a rating to change it; above 3 is a like. "
            "With no rating, a film counts as seen and is never recommended."
        )
    else:
        st.caption("Nothing is rated yet. Search above for a film you like.")
    if not all(match.exact for match in carried.matches.values()):
        viewer_report.draw(carried, "ratings")


def _like(film_id: int) -> None:
    state.set_viewer(state.current_viewer().rate(film_id, LIKED))


def _sheet(viewer: Viewer) -> _Sheet:
    sheet: _Sheet | None = st.session_state.get("ratings_sheet")
    if sheet is None or sheet.viewer is not viewer:
        # What was said here has no date, and comes first, the latest at the top.
        undated = [film for film in viewer.ratings if film not in viewer.times]
        dated = sorted(viewer.times, key=lambda film: (-viewer.ratings[film], -viewer.times[film]))
        film_ids = [*reversed(undated), *dated, *sorted(viewer.hidden)]
        sheet = _Sheet(viewer, film_ids, sheet.number + 1 if sheet else 0)
        st.session_state["ratings_sheet"] = sheet
    return sheet


def _table(dataset: Dataset, sheet: _Sheet) -> None:
    films = dataset.films.iloc[dataset.film_positions(sheet.film_ids)].reset_index(drop=True)
    table = pd.DataFrame(
        {
            "film": films["label"],
            "rating": pd.Series(map(sheet.viewer.ratings.get, sheet.film_ids), dtype=float),
            "genres": films["genres"].str.replace("|", ", "),
            "remove": "Remove",
        }
    )
    columns = st.column_config
    st.data_editor(
        table,
        height=min(38 + 35 * len(table), 388),
        hide_index=True,
        disabled=["film", "genres"],
        placeholder="Seen",
        key=sheet.key,
        on_change=_rate,
        args=(sheet,),
        column_config={
            "film": columns.TextColumn("Film"),
            "rating": columns.NumberColumn(
                "Rating",
                min_value=dataset.rating_step,
                max_value=TOP_RATING,
                step=0.5,
                format="%g ★",
                width="small",
            ),
            "genres": columns.TextColumn("Genres"),
            "remove": columns.ButtonColumn(
                "",
                type="tertiary",
                width="small",
                key="ratings_remove",
                on_click=_remove,
                args=(sheet,),
            ),
        },
    )


def _rate(sheet: _Sheet) -> None:
    with state.changing() as visit:
        viewer = visit.carried.viewer
        for row, cells in st.session_state[sheet.key]["edited_rows"].items():
            film_id, rating = sheet.film_ids[int(row)], cells["rating"]
            if rating is None:
                viewer = viewer.forget(film_id).hide(film_id)
            else:
                viewer = viewer.rate(film_id, rating)
        visit.edit(viewer)
        sheet.viewer = visit.carried.viewer
    rerun()


def _remove(sheet: _Sheet) -> None:
    film_id = sheet.film_ids[st.session_state["ratings_remove"]["row"]]
    state.set_viewer(state.current_viewer().forget(film_id))
    rerun()
