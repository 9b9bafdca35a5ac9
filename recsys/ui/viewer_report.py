"""What became of a profile's films in this data set."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from recsys.ui import navigation, state
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.viewers import report
from recsys.viewers.carrying import Carried


def draw(carried: Carried, key: str, notes: Sequence[str] = ()) -> None:
    """The count of matches, the rest on request, and a newer release where that would help."""
    st.markdown(plain(report.summary(carried)))
    offers = report.newer_releases(carried)
    if lines := [*notes, *(report.offer(*offer) for offer in offers.items())]:
        st.caption(plain(" ".join(lines)))
    if all(match.exact for match in carried.matches.values()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        details = st.toggle("Show which, and why", key=f"{key}_details")
        here = [release.name for release in offers if release.name in state.dataset_names()]
        for name in here:
            st.button(f"Switch to {name}", key=f"{key}_{name}", on_click=_switch, args=(name,))
        if offers and not here:
            st.page_link(navigation.page("data"), label="Get a newer release")
    if details:
        _details(carried)


def _switch(name: str) -> None:
    state.set_dataset(name)
    rerun()


def _details(carried: Carried) -> None:
    headings: dict[str, Any] = {
        "title": "Your title",
        "rating": st.column_config.NumberColumn("Rating", format="%g ★", width="small"),
        "why": "Why it has no match",
        "nearest": "Not taken as",
        "taken_as": "Taken as, though the year or wording differs",
    }
    missed = report.unmatched(carried)
    for table in (missed, report.inexact(carried)):
        if not table.empty:
            height = min(38 + 35 * len(table), 250)
            st.dataframe(
                table, height=height, hide_index=True, column_config=headings, placeholder=""
            )
    if not missed.empty:
        st.caption("Unmatched titles stay in the profile, and count in any data set that has them.")
