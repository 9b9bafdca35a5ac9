"""A tour as layers of a map."""

from collections.abc import Collection, Sequence

import numpy as np

from recsys.arrays import Floats
from recsys.charts import maps, theme
from recsys.geo import Bounds
from recsys.tours import Baseline, Stop, Tour, Visit, wording
from recsys.tours.tour import legs_of

PIN, UNPIN, DROP, ADD = "Must see", "No longer a must", "Drop", "Add to the tour"
START, FINISH = "Start here", "Finish here"

DAY_COLOURS = (*theme.PALETTE[:6], "#7A5FB0")
ENDS_COLOUR = "#3D434F"

_MOST_SPARE_STOPS = 150


def colour(visit: Visit) -> str:
    """The colour of a stop's pin."""
    return DAY_COLOURS[visit.day - 1] if visit.number else ENDS_COLOUR


def route(tour: Tour) -> list[maps.Layer]:
    """The way in a colour for each day, dotted where it is an estimate."""
    groups: dict[tuple[int, bool], list[Floats]] = {}
    for visit, line in zip(tour.moves, tour.lines, strict=True):
        path = _unwrapped(line, tour.bounds)
        groups.setdefault((visit.day, visit.basis == "estimate"), []).append(path)
    return [
        maps.lines(paths, DAY_COLOURS[day - 1], dashed=estimated, arrows=True)
        for (day, estimated), paths in groups.items()
    ]


def other_order(tour: Tour, baseline: Baseline) -> maps.Layer:
    """The way that a simpler planner would take through the same stops."""
    lines = tour.travel.lines(legs_of(baseline.routes))
    return maps.lines([_unwrapped(line, tour.bounds) for line in lines], theme.GREY)


def numbered_stops(tour: Tour, must_see: Collection[str] | None = None) -> maps.Layer:
    """Named pins whose popups tell the films and scenes. With `must_see`, they offer changes."""
    rows = []
    for visit in tour.distinct:
        day = f"Day {visit.day}, " if len(tour.days) > 1 and visit.number else ""
        when = " · ".join(filter(None, [day + wording.clock(visit.arrive_s), wording.stay(visit)]))
        row = _pin(visit.stop, when, tour.bounds) | {"colour": colour(visit), "badge": visit.badge}
        if must_see is not None and visit.number:
            keep = UNPIN if visit.stop.name in must_see else PIN
            row |= {"id": visit.stop.name, "actions": [keep, DROP, START]}
        rows.append(row)
    return maps.pins(rows, named=True)


def spare_stops(stops: Sequence[Stop], box: Bounds) -> maps.Layer:
    """Grey dots for places that could be added."""
    offer = {"colour": theme.GREY, "actions": [ADD, START]}
    rows = [
        _pin(stop, wording.advice(stop), box) | offer | {"id": stop.name}
        for stop in stops[:_MOST_SPARE_STOPS]
    ]
    return maps.pins(rows)


def key(tour: Tour, baseline: Baseline | None, *, spare: bool) -> maps.Layer:
    """What the colours mean."""
    days = len(tour.days)
    colours = {f"Day {n + 1}" if days > 1 else "Your tour": DAY_COLOURS[n] for n in range(days)}
    if baseline:
        colours[baseline.name] = theme.GREY
    elif spare:
        colours["More of your places"] = theme.GREY
    return maps.legend(colours)


def _pin(stop: Stop, heading: str, box: Bounds) -> dict[str, object]:
    return {
        "lat": stop.located.lat,
        "lon": float(box.unwrap(stop.located.lon)),
        "name": stop.name,
        "details": list(filter(None, [heading, *wording.scenes(stop)])),
        "note": wording.sources(stop),
    }


def _unwrapped(line: Floats, box: Bounds) -> Floats:
    """Keep a way across the date line from being drawn around the world."""
    return np.column_stack([line[:, 0], box.unwrap(line[:, 1])])
