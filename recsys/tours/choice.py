"""Which stops to visit: their films, hours and visit times, put to the solver."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from recsys.errors import ReelrouteError
from recsys.tours.itinerary import Clock
from recsys.tours.solver import MustSeeError, Outing, choose_stops
from recsys.tours.stops import Stop
from recsys.wording import counted

REPEAT_SHARE = 0.5
"""Each further stop of a film is worth this share of the one before."""

# A night cannot fall in the middle of a leg, so a trip uses only some of its hours.
_SHARES_OF_A_TRIP = (1.0, 0.9, 0.8, 0.65, 0.5)

Rows = tuple[int, ...]


@dataclass(frozen=True)
class Choice:
    """The problem as the solver saw it, its answer as `routes`, and those as `days`."""

    outing: Outing
    routes: tuple[Rows, ...]
    days: Sequence[Rows]


def days_out(clock: Clock, end: int | None, must_see: list[int]) -> Choice:
    """Days that each run from row 0 to `end`."""
    days = clock.options.days
    open_s = clock.open_s - clock.options.leave_s
    common: dict[str, Any] = {
        **_worth_of(clock.stops, end, must_see),
        "days": days,
        "opens_s": open_s[:, 0],
        "closes_s": open_s[:, 1],
    }

    def outing_with(cap: int | None) -> Outing:
        return Outing(clock.travel.seconds, clock.day_s, 0, end, max_stops_a_day=cap, **common)

    outing = outing_with(clock.options.stops_a_day)
    plan, stops = None, len(outing.candidates)
    # The least travel fills one day and leaves the next empty. Share the stops if that is free.
    even_share = -(-stops // days)
    if days > 1 and 0 < even_share < (clock.options.stops_a_day or stops) and _may_all_fit(outing):
        with suppress(MustSeeError):
            plan = choose_stops(outing_with(even_share))
    if plan is None or len(plan.chosen) < stops:
        plan = choose_stops(outing)
    routes = tuple(day.stops for day in plan.days if outing.visits(day))
    return Choice(outing, routes, routes)


def _may_all_fit(outing: Outing) -> bool:
    """Whether the days hold every visit, each with the shortest way that leads to it."""
    ways_s = np.where(np.eye(len(outing.travel_s)), np.inf, outing.travel_s).min(axis=0)
    return bool((ways_s + outing.visit_s)[outing.candidates].sum() <= outing.days * outing.day_s)


def onward_trip(clock: Clock, end: int | None, must_see: list[int]) -> Choice:
    """One route from row 0 to `end`, each day going on from where the last one stopped.

    The solver sees one long day with no opening hours. Every real trip fits in that day, so a
    bound on it is a bound on them. Its answer is trimmed until it falls into real days.
    """
    options = clock.options
    trip_s = clock.day_s * options.days
    costs = np.where(clock.legs_for_a_day(end), clock.travel.seconds, 2 * trip_s)
    if end is not None:
        costs[0, end] = clock.travel.seconds[0, end]
    cap = options.stops_a_day and options.stops_a_day * options.days
    common: dict[str, Any] = {**_worth_of(clock.stops, end, must_see), "max_stops": cap}
    whole = Outing(costs, trip_s, 0, end, **common)

    found: list[Choice] = []
    for share in _SHARES_OF_A_TRIP:
        try:
            route = choose_stops(Outing(costs, share * trip_s, 0, end, **common)).days[0].stops
        except ReelrouteError:
            if share == 1:
                raise
            break
        choice = _trimmed(route, whole, clock)
        found += [choice] if choice else []
        if choice and choice.routes == (route,):
            break
    if not found and must_see:
        raise ReelrouteError(
            f"The must-see stops do not fall into {counted(options.days, 'day')} of that length. "
            "Allow more hours or days, or drop one."
        )
    return max(
        found,
        key=lambda choice: whole.worth_of(_visits(choice.routes[0], end)),
        default=Choice(whole, (), ()),
    )


def _visits(route: Rows, end: int | None) -> Rows:
    return route[1 : None if end is None else -1]


def _trimmed(route: Rows, outing: Outing, clock: Clock) -> Choice | None:
    """Drop the stops that give the least for their time until the rest fall into the days."""

    def loss_a_second(at: int) -> float:
        shorter = (*route[:at], *route[at + 1 :])
        lost = outing.worth_of(visits) - outing.worth_of(_visits(shorter, outing.end))
        return lost / max(clock.busy_s(route) - clock.busy_s(shorter), 1)

    while visits := _visits(route, outing.end):
        days = clock.full_days(route, outing.end)
        if days and len(days) <= clock.options.days:
            return Choice(outing, (route,), days)
        optional = [at for at, row in enumerate(visits, start=1) if row not in outing.must_see]
        if not optional:
            break
        least = min(optional, key=loss_a_second)
        route = (*route[:least], *route[least + 1 :])
    return None


def _worth_of(stops: Sequence[Stop], end: int | None, must_see: list[int]) -> dict[str, Any]:
    """The arguments of an `Outing` that say what the stops are. A film at an end counts as seen."""
    interest = {s.film: s.interest for stop in stops for s in stop.scenes if s.interest > 0}
    column = {film: position for position, film in enumerate(interest)}
    shows = np.zeros((len(stops), len(interest)), dtype=bool)
    for row, stop in enumerate(stops):
        shows[row, [column[scene.film] for scene in stop.scenes if scene.film in column]] = True
    seen_at_ends = shows[list({0, end or 0})].sum(axis=0)
    return {
        "visit_s": np.array([stop.visit_s for stop in stops]),
        "worth": np.array([stop.worth for stop in stops]),
        "shows": shows,
        "film_worth": np.array(list(interest.values())) * REPEAT_SHARE**seen_at_ends,
        "repeat_share": REPEAT_SHARE,
        "must_see": must_see,
        "names": [stop.name for stop in stops],
    }
