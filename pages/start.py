"""Who is watching, and what is here?"""

import streamlit as st

from recsys.models import pick_films
from recsys.ui import film_cards, state, viewer_picker, widgets
from recsys.ui.text import plain

# After a cold start, the picks show while the maps and the solver load.
lazy from recsys.ui import tour_preview

widgets.heading(
    "Reelroute",
    "See which films you will love, then walk where they were shot.",
    viewer_picker.reset,
)
viewer_picker.draw()
dataset, viewer = state.current_dataset(), state.current_viewer()

films, tour = st.columns([2, 3], gap="medium")
with films:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Top picks", anchor=False)
        widgets.link_to("recommendations", "All recommendations")
    picks = pick_films(dataset, viewer, 3)
    if picks.note:
        st.caption(plain(picks.note))
    film_cards.draw(dataset, picks, "start")
with tour:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("A day out", anchor=False)
        widgets.link_to("tour", "Plan the tour")
    tour_preview.draw(400)
