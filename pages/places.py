"""Where were my films shot?"""

import streamlit as st

from recsys.charts import place_map
from recsys.places import load_atlas, rank_areas
from recsys.places.browsing import browse, filmed, scenes_at
from recsys.ui import live, maps, place_controls, place_panels, state, style, widgets

MAP_HEIGHT = 500

dataset, viewer = state.current_dataset(), state.current_viewer()
widgets.heading("Places", "Where were my films shot?", place_controls.PREFIX)
atlas = load_atlas(dataset)
if atlas.places.empty:
    st.info("No film of this data set has a filming place yet. Add places on the Data page.")
    st.stop()

for_area, for_film, for_place, for_depth, for_others = st.container(key="controls").columns(
    [1.1, 1.3, 1.3, 1.1, 0.7], vertical_alignment="bottom"
)
with for_depth:
    place_controls.choose_depth()
with for_others:
    others = place_controls.choose_others()
interest = place_controls.chosen_interest(dataset, viewer)
with for_area:
    area = place_controls.choose_area(atlas, rank_areas(atlas, interest, viewer.liked_places))
with for_film:
    film_id = place_controls.choose_film(filmed(atlas, interest))
style.fill_window(
    ".st-key-places_map iframe, .st-key-places_side, :has(> .st-key-places_side)", MAP_HEIGHT, 290
)


def draw_places() -> None:
    interest, liked = place_controls.chosen_interest(dataset, viewer), viewer.liked_places
    found = browse(atlas, interest, liked, area=area, film_id=film_id, others=others)
    by_area = len(found) > place_map.MOST_PINS and area is None and film_id is None
    places = found.head(0 if by_area else place_map.MOST_PINS)
    scenes = scenes_at(atlas, interest, places, film_id)
    with for_place:
        place_id = place_controls.choose_place(places, area)

    map_column, side = st.columns([2.1, 1])
    with map_column.container(key="places_map"):
        subject, focus = f"{area} {film_id}", place_controls.focus(place_id)
        if by_area:
            layers = place_map.area_layers(found, atlas.areas, subject)
        else:
            layers = place_map.layers(places, scenes, subject, focus)
        on_click = place_controls.show_clicked_area if by_area else place_controls.show_clicked
        maps.draw(layers, "map of places", MAP_HEIGHT, on_click=on_click)
        st.caption(place_panels.caption(places, len(found)))

    with side.container(height=MAP_HEIGHT, gap="xsmall", key="places_side"):
        if place_id:
            chosen = places[places["place_id"] == place_id].iloc[0]
            place_panels.draw_place(chosen, scenes[scenes.index == chosen.name])
        elif found.empty:
            advice = (
                "This film has no place in this area. Clear Area to see where it was shot."
                if film_id is not None
                else "Your films have no place here. Turn on All films, or raise Recommended films."
            )
            st.info(advice, icon=":material/wrong_location:")
        elif film_id is not None:
            place_panels.draw_film(film_id, places, scenes)
        elif area:
            place_panels.draw_area(area, rank_areas(atlas, interest, liked), places, scenes)
        else:
            place_panels.draw_areas(rank_areas(atlas, interest, liked))


live.results(draw_places, for_place)
widgets.next_page("tour", "Next: plan a tour")
