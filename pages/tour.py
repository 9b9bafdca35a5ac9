"""Where do I go, and in what order?"""

from dataclasses import replace

import streamlit as st

from recsys.errors import ReelrouteError
from recsys.tours import TourOptions, Wishes
from recsys.ui import (
    live,
    tour_cache,
    tour_controls,
    tour_itinerary,
    tour_panels,
    tour_status,
    widgets,
)
from recsys.ui.text import plain

widgets.heading("Tour", "Where do I go, and in what order?", tour_controls.PREFIX)
guide = tour_cache.guide()
if not guide.area_names:
    st.info("No film of this data set has a filming place yet. Add places on the Data page.")
    st.stop()

controls = st.container(key="controls")
area_column, *time_columns, films_column = controls.columns([1.4, 1.05, 1, 0.8, 1, 1.1])
with area_column:
    area = tour_controls.choose_area(guide)
options = tour_controls.choose_time(area, time_columns)
with films_column:
    tour_controls.choose_films()

status = st.container()
map_panel, tabs = tour_panels.layout()
itinerary, edits, comparison, take_away = tabs
open_tab = next(tab for tab in tabs if tab.open)
with edits:
    options, wishes = tour_controls.choose_stops(area, options)
notes = st.container()
workings = st.expander(
    "How it was worked out", icon=":material/function:", key="workings", on_change="rerun"
)
with workings:
    options = replace(options, search=tour_controls.choose_search())


def draw_tour(options: TourOptions, wishes: Wishes) -> None:
    headline = st.empty()
    try:
        with headline, st.spinner("Planning the tour…"):
            tour, streets_version = tour_cache.tour(area, options, wishes)
    except ReelrouteError as error:
        headline.markdown("**No tour with these choices**")
        open_tab.warning(plain(str(error)), icon=":material/wrong_location:")
        with map_panel:
            tour_panels.draw_map(area, None, wishes, None)
        return

    with headline:
        tour_status.draw(tour, streets_version, proofs_shown_elsewhere=bool(workings.open))
    with comparison:
        baseline = tour_panels.draw_comparison(tour) if comparison.open else None
    with map_panel:
        tour_panels.draw_map(area, tour, wishes, baseline)
    if itinerary.open:
        with itinerary:
            tour_itinerary.draw(tour, wishes.must_see)
    if take_away.open:
        with take_away:
            tour_panels.draw_exports(tour)
    with notes:
        tour_panels.draw_notes(area, tour, wishes)
    if workings.open:
        with workings:
            tour_panels.draw_workings(tour)


with status:
    live.results(
        lambda: draw_tour(*tour_controls.as_slid(options, wishes)),
        map_panel,
        open_tab,
        notes,
        *([workings] if workings.open else []),
    )
widgets.next_page("data", "See what this is built on")
