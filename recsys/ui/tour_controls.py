"""The Tour page's controls, and the changes that the map and the itinerary make to them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import streamlit as st

from recsys.charts import tour_map
from recsys.streets import Mode, Search
from recsys.tours import TourOptions, Wishes
from recsys.tours.guide import Area, Guide
from recsys.tours.planner import MOST_MUST_SEE
from recsys.tours.solver import MAX_DAYS
from recsys.ui import live, tour_cache, widgets
from recsys.ui.maps import Click

PREFIX = "tour_"

_Holding = Callable[[str, Any], dict[str, Any]]

_AREA = "area of the tour"
_BACK, _LAST = "Back at the start", "At the last stop"
_SPOT_DEFAULTS: dict[str, Any] = {
    "tour_start": None,
    "tour_finish": _BACK,
    "tour_must": [],
    "tour_never": [],
}
_RECOMMENDED_SHARES = {
    "Liked": 0.0,
    "Mostly liked": 0.25,
    "Both": 0.5,
    "Mostly new": 0.75,
    "Recommended": 1.0,
}


def _following(key: str, default: object, hold: _Holding = widgets.held) -> dict[str, Any]:
    """Hold a control whose default depends on the viewer or the area.

    It moves with its default for as long as the visitor leaves it alone.
    """
    before = st.session_state.get("defaults", {}).get(key, default)
    if before != default and st.session_state.get(key, before) == before:
        st.session_state[key] = default
    return hold(key, default)


def choose_area(guide: Guide) -> Area:
    """The list of areas, which opens on the viewer's best or on the one that a link names."""
    held = _following("tour_area", guide.area_names[0])
    name = st.selectbox(
        "Area", guide.area_names, help="The areas with the most of your films come first.", **held
    )
    area = tour_cache.area(guide, name)
    _arrive_in(area)
    return area


def _arrive_in(area: Area) -> None:
    """Another area's places and way of travelling mean nothing here."""
    if st.session_state.setdefault(_AREA, area.name) != area.name:
        st.session_state.update({_AREA: area.name, "tour_mode": area.mode, **_SPOT_DEFAULTS})


def choose_time(area: Area, columns: list[Any]) -> TourOptions:
    """The way to travel, the hours, the days and the number of stops, one in each column.

    The last three are read by `as_slid`.
    """
    first = tour_cache.first_options(area)
    mode = columns[0].segmented_control(
        "Travel",
        list(Mode),
        default=first.mode,
        required=True,
        format_func=str.title,
        width="stretch",
        help="Walking is suggested where your places lie close together.",
        **_following("tour_mode", first.mode),
    )
    columns[1].slider(
        "Hours a day",
        0.5,
        16.0,
        first.hours,
        0.5,
        format="%g",
        help="Travel and visits together.",
        **_following("tour_hours", first.hours, live.held),
    )
    columns[2].slider(
        "Days",
        1,
        MAX_DAYS,
        first.days,
        help="Each day has a colour of its own, and no stop is visited twice.",
        **_following("tour_days", first.days, live.held),
    )
    columns[3].slider(
        "Stops a day",
        1,
        30,
        first.stops_a_day,
        help="At most this many besides the start. The hours may allow fewer.",
        **live.held("tour_stops", first.stops_a_day),
    )
    return replace(first, mode=mode)


def choose_films() -> None:
    """The balance of liked against recommended films."""
    st.select_slider(
        "Films",
        list(_RECOMMENDED_SHARES),
        "Both",
        help="Favour the films that you like, or the new ones recommended to you.",
        **live.held("tour_films", "Both"),
    )


def as_slid(options: TourOptions, wishes: Wishes) -> tuple[TourOptions, Wishes]:
    """The same, with what the sliders say now."""
    chosen = st.session_state
    time = {"hours": chosen["tour_hours"], "days": chosen["tour_days"]}
    return (
        replace(options, stops_a_day=chosen["tour_stops"], **time),
        replace(wishes, recommended_share=_RECOMMENDED_SHARES[chosen["tour_films"]]),
    )


def choose_stops(area: Area, options: TourOptions) -> tuple[TourOptions, Wishes]:
    """The start, the finish, and the stops to keep in or out."""
    st.caption("You can also click a pin, or any spot on the map.")
    names = sorted(stop.name for stop in area.stops)
    start = st.selectbox(
        "Start",
        [area.centre.name, *names],
        None,
        placeholder="In the midst of your places",
        accept_new_options=True,
        help="A place, or a latitude and longitude such as 48.8584, 2.2945.",
        **_spot("tour_start"),
    )
    left, right = st.columns([3, 2])
    finish = left.selectbox(
        "Finish",
        [_BACK, _LAST, *names],
        accept_new_options=True,
        help="Where each day ends, or the whole trip if you move on each day.",
        **_spot("tour_finish"),
    )
    leave_at = right.time_input(
        "Leave at",
        options.leave_at,
        step=timedelta(minutes=30),
        help="Stops are timed to suit their opening hours.",
        **widgets.held("tour_leave", options.leave_at),
    )
    must_see = st.multiselect(
        "Must see",
        names,
        placeholder="Add a place",
        accept_new_options=True,
        select_all=False,
        help=f"Always on the tour, even a private home or a place off the streets. "
        f"At most {MOST_MUST_SEE}.",
        **_spot("tour_must"),
    )
    never = st.multiselect(
        "Never",
        names,
        placeholder="Leave out a place",
        accept_new_options=True,
        select_all=False,
        help="Never on the tour.",
        **_spot("tour_never"),
    )
    other_films = st.toggle(
        "Fill up with other films",
        help="Spend spare time at places of films that you have not liked or been recommended.",
        **widgets.held("tour_others", False),
    )
    onward = st.toggle(
        "Move on each day",
        options.onward,
        help="Spend each night near the day's last stop, instead of going back to the start.",
        **_following("tour_onward", options.onward),
    )
    end = None if finish in (_BACK, _LAST) else finish
    return (
        replace(options, round_trip=finish != _LAST, onward=onward, leave_at=leave_at),
        Wishes(start, end, tuple(must_see), tuple(never), other_films=other_films),
    )


def _spot(key: str) -> dict[str, Any]:
    return widgets.held(key, _SPOT_DEFAULTS[key])


def choose_search() -> Search:
    """The algorithm that finds the shortest paths."""
    search: Search = st.radio(
        "Shortest paths by",
        list(Search),
        format_func=lambda search: search.label,
        horizontal=True,
        help="Both find the same distances. Bellman-Ford needs no preparation, but is slower.",
        **widgets.held("tour_search", Search.HIERARCHY),
    )
    return search


def change(action: str, spot: str) -> None:
    """Carry out one of `tour_map`'s actions, before the controls are drawn."""
    state = st.session_state
    must_see, never = (
        [name for name in state.get(key, []) if name != spot] for key in ("tour_must", "tour_never")
    )
    if action in (tour_map.PIN, tour_map.ADD):
        must_see.append(spot)
    elif action == tour_map.DROP:
        never.append(spot)
    elif action in (tour_map.START, tour_map.FINISH):
        state["tour_start" if action == tour_map.START else "tour_finish"] = spot
    state.update({"tour_must": must_see, "tour_never": never})


def change_at(area: Area, click: Click) -> None:
    """Carry out the action that was chosen on the map."""
    if click.action:
        change(click.action, click.pin or area.spot_at(click.point))
