"""What stands beside the Places page's map: ranked areas, a list of places, or one place."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from markupsafe import Markup

from recsys.charts.markup import html
from recsys.places import LIKED, RECOMMENDED
from recsys.ui import navigation, panel, place_controls, state
from recsys.ui.text import plain
from recsys.wording import counted, listed

_AREAS_LISTED = 8
_PLACES_LISTED = 12
_SCENES_LISTED = 12
_FILMS_NAMED = 2
_BADGES = {LIKED: " :orange-badge[Liked]", RECOMMENDED: " :blue-badge[Recommended]"}
_ACCESS = {
    "public": "Open to the public",
    "exterior": "Seen from outside",
    "private": "Private, so on a tour only if you ask",
}


def caption(places: pd.DataFrame, found: int) -> str:
    """What the map shows: `places`, which are the first of `found`, or else their areas."""
    if found and places.empty:
        return f"{found:,} places, counted by area. Click a ring, or choose an area, to see them."
    if found > len(places):
        return f"The first {len(places):,} of {found:,} places. Choose a film to see fewer."
    private = int((places["access"] == "private").sum())
    count = counted(found - private, "place") + f" to visit and {private:,} private" * bool(private)
    return f"{count}. A ring counts the places under it. Click a pin for its films and scenes."


def tour_link(label: str, area: str, place: str | None = None) -> None:
    """A link to the Tour page, for an `area` and perhaps a `place` that it must include."""
    page = navigation.page("tour")
    wanted = {"tour_area": area} | ({"tour_must": place} if place else {})
    st.page_link(page, label=label, icon=":material/route:", query_params=wanted)


def _back(label: str, on_click: Callable[..., None], *args: object) -> None:
    st.button(
        label,
        key="back from places",
        icon=":material/arrow_back:",
        type="tertiary",
        size="small",
        on_click=on_click,
        args=args,
    )


def draw_areas(ranked: pd.DataFrame) -> None:
    """The best areas, each with a way to its places and to its tour."""
    if ranked.empty:
        st.info("Like some films, or raise Recommended films, to see your best areas.")
        return
    st.markdown(
        "**Your best areas**",
        help="Many films count for more than many corners of one film, and a liked film for more "
        "than a recommended one. Private homes are not counted.",
    )
    best = (ranked[column].tolist()[:_AREAS_LISTED] for column in ("area", "summary"))
    entries = [
        _entry(
            f"{rank}. {area}",
            summary,
            f"show {area}",
            html(
                t'<button class="link" data-choice="tour {area}" aria-label="Tour of {area}">'
                t"{panel.icon('route')} Tour</button>"
            ),
        )
        for rank, (area, summary) in enumerate(zip(*best, strict=True), 1)
    ]
    more = len(ranked) - _AREAS_LISTED
    note = f"The Area list above has {more:,} more." if more > 0 else ""
    panel.draw("best areas", _entries(entries, note), _go_to_area)


def _go_to_area(choice: str) -> None:
    action, _, area = choice.partition(" ")
    if action == "tour":
        st.switch_page(navigation.page("tour"), query_params={"tour_area": area})
    place_controls.show_area(area)


def _entry(name: str, about: str, choice: str, beside: Markup | str = "") -> Markup:
    return html(
        t'<li><div><button class="name" data-choice="{choice}">{name}</button>'
        t"<small>{about}</small></div>{beside}</li>"
    )


def _entries(entries: list[Markup], note: str) -> Markup:
    return panel.captioned(html(t'<ul class="entries">{entries}</ul>'), note)


def draw_area(area: str, ranked: pd.DataFrame, places: pd.DataFrame, scenes: pd.DataFrame) -> None:
    """One area's places, with the films shot at each."""
    _back("All areas", place_controls.show_area, None)
    summary = ranked["summary"][ranked["area"] == area].tolist()
    st.markdown(f"**{plain(area)}**: {summary[0]}" if summary else f"**{plain(area)}**")
    tour_link("Plan a tour here", area=area)

    def films(row: int) -> str:
        names = scenes["film"][scenes.index == row].tolist()
        more = len(names) - _FILMS_NAMED
        return listed(names[:_FILMS_NAMED] + [f"{more:,} more"] * (more > 0))

    _list(places, [films(row) for row in places.index[:_PLACES_LISTED]])


def draw_film(film_id: int, places: pd.DataFrame, scenes: pd.DataFrame) -> None:
    """One film's places, with the scene at each."""
    _back("All your films", place_controls.show_all_films)
    own = scenes[scenes["film_id"] == film_id]
    film = own.iloc[0]
    st.markdown(f"**{plain(film['film'])}**{_BADGES.get(film['why'], '')}")
    area = places["area"].mode().iloc[0]
    tour_link(f"Plan a tour of {plain(area)}", area=area)
    shown = places.head(_PLACES_LISTED)
    lines = zip(shown["area"], own["scene"].loc[shown.index], strict=True)
    _list(places, [" · ".join(filter(None, line)) for line in lines])


def _list(places: pd.DataFrame, captions: list[str]) -> None:
    heart = html(t'<span role="img" aria-label="Liked">{panel.icon("favorite")}</span>')
    entries = [
        _entry(
            place.name,
            caption + " · Private" * (place.access == "private"),
            place.place_id,
            heart if place.is_liked else "",
        )
        for place, caption in zip(places.head(len(captions)).itertuples(), captions, strict=True)
    ]
    note = "The others are on the map and in the Place list above." * (len(places) > len(captions))
    panel.draw("places listed", _entries(entries, note), place_controls.show_place)


def _toggle(place_id: str) -> None:
    state.set_viewer(state.current_viewer().toggle_place(place_id))


def draw_place(place: pd.Series, scenes: pd.DataFrame) -> None:
    """One place with its films and scenes, and a button to like it."""
    _back("Back to the list", place_controls.show_place, None)
    with st.container(gap=None):
        st.markdown(f"#### {plain(place['name'])}", anchors=False)
        st.caption(plain(", ".join(filter(None, [place["street"], place["area"]]))))
        visit = f"about {place['visit_minutes']} min" * (place["access"] != "private")
        facts = filter(None, [_ACCESS[place["access"]], place["hours"], visit])
        st.caption(plain(" · ".join(facts)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Liked" if place["is_liked"] else "Like",
            key="like the place",
            icon=":material/favorite:",
            type="primary" if place["is_liked"] else "secondary",
            help="A liked place lifts its area, and your tours favour it.",
            on_click=_toggle,
            args=(place["place_id"],),
        )
        tour_link("Put it on a tour", area=place["area"], place=place["name"])
    for scene in scenes.head(_SCENES_LISTED).itertuples():
        with st.container(gap=None):
            badge = _BADGES.get(scene.why, "")
            st.markdown(f"**{plain(scene.film)}**{badge}  \n{plain(scene.scene)}")
            st.caption(f"Source: {plain(scene.source)}")
    if (more := len(scenes) - _SCENES_LISTED) > 0:
        st.caption(f"And {counted(more, 'more film')}.")
