"""Who shares my taste?"""

from dataclasses import replace

import streamlit as st

from recsys.models import pick_films
from recsys.ui import film_cards, live, methods, neighbour_views, state, widgets
from recsys.ui.text import plain

dataset, viewer = state.current_dataset(), state.current_viewer()
history = viewer.history(dataset)
widgets.heading("Neighbours", "Who shares my taste?", "nb_")

with st.grid(5, min_column_width=150, gap=("xsmall", "medium"), vertical_alignment="center"):
    methods.neighbourhood_controls()
    methods.textbook_button()
people = st.container()
st.subheader("What these neighbours recommend", anchor=False)
with st.grid(5, min_column_width=150, gap="medium", vertical_alignment="center"):
    methods.prediction_controls()
recommended = st.container()
alike, added = st.columns(2, gap="medium")
with alike:
    neighbour_views.films_alike(dataset, history)


def draw_neighbours() -> None:
    model = methods.chosen_neighbours()
    model = replace(model, measure=model.measure_for(history))
    near = model.find(dataset, history)
    if near.note:
        st.info(plain(near.note), icon=":material/group_off:")
        recommended.caption("Nothing, while there are no neighbours.")
        return
    user = neighbour_views.chosen_user(dataset, near)
    left, right = st.columns(2, gap="medium")
    graph, listing = left.tabs(["Network", "Table"], key="neighbour_view", on_change="rerun")
    if listing.open:
        with listing:
            neighbour_views.table(dataset, near)
    else:
        with graph:
            neighbour_views.network(dataset, near, model, user)
    with right:
        neighbour_views.comparison(dataset, history, user, model.measure_for(history))
    picks = pick_films(dataset, viewer, 3, model)
    with recommended:
        if picks.note:
            st.info(plain(picks.note), icon=":material/info:")
        film_cards.draw(dataset, picks, "neighbours")
    with added:
        neighbour_views.additions(dataset, history, user, viewer.hidden)


with people:
    live.results(draw_neighbours, recommended, added)
widgets.next_page("rules", "Next: which likes go together?")
