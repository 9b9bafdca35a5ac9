"""Tours and what they are made from, kept so that a rerun solves only what has changed.

The keys hold the viewer and the versions of the atlas and the streets, so a change to any of them
is noticed. The values are frozen, so visitors can share them.
"""

import math
from collections.abc import Hashable
from copy import copy
from functools import lru_cache

from recsys import places, streets
from recsys.charts import maps
from recsys.datasets import Dataset
from recsys.geo import Bounds, Point
from recsys.streets import Travel
from recsys.tours import Tour, TourOptions, Wishes, comparison
from recsys.tours.guide import Area, Guide
from recsys.tours.planner import plan_in
from recsys.ui import state
from recsys.viewers import Viewer

_STOPS_A_DAY = 12
_ROAD_TRIP_DAYS = 3
_CITY_DEGREES = 0.7


def first_options(chosen: Area) -> TourOptions:
    """The tour that the page opens on, which the Start page's preview shares."""
    days = _ROAD_TRIP_DAYS if chosen.is_region else 1
    return TourOptions(
        chosen.mode,
        chosen.hours,
        days,
        _STOPS_A_DAY,
        onward=chosen.is_region,
        wait_for_streets=False,
    )


def guide() -> Guide:
    """The atlas as the current viewer sees it."""
    dataset = state.current_dataset()
    return dataset.remembering(_guide)(state.current_viewer(), places.load_atlas(dataset).version)


def _guide(dataset: Dataset, viewer: Viewer, atlas_version: str) -> Guide:
    return Guide.of(dataset, viewer)


area = lru_cache(maxsize=32)(Guide.area)
time_searches = lru_cache(maxsize=8)(comparison.time_searches)


def tour(chosen: Area, options: TourOptions, wishes: Wishes) -> tuple[Tour, Hashable]:
    """The tour on the best streets that are ready, and the version of the streets it has seen."""
    version = streets.version()
    return _tour(chosen, options, wishes, version), version


@lru_cache(maxsize=128)
def _tour(chosen: Area, options: TourOptions, wishes: Wishes, version: Hashable) -> Tour:
    def source(points: tuple[Point, ...], given: TourOptions) -> Travel:
        return _travel(points, given.travel_mode, given.search, version)

    return plan_in(chosen, options, wishes, source)


@lru_cache(maxsize=32)
def _travel(
    points: tuple[Point, ...], mode: streets.Mode, search: streets.Search, version: Hashable
) -> Travel:
    return streets.travel(points, mode, search=search, wait=False)


def backdrop(box: Bounds) -> maps.Layer:
    """The stored streets around a tour, or towns around a road trip."""
    if max(box.north - box.south, box.east - box.west) > _CITY_DEGREES:
        return maps.town_backdrop()
    # Drawing a layer ties it to one map, so each visitor takes a copy.
    return copy(_backdrop(_surroundings(box), streets.version()))


@lru_cache(maxsize=8)
def _backdrop(box: Bounds, version: Hashable) -> maps.Layer:
    return maps.street_backdrop(streets.street_lines(box))


def _surroundings(box: Bounds) -> Bounds:
    """A wider box on a coarse grid, so that similar tours share a backdrop."""
    span = max(box.north - box.south, box.east - box.west, 0.01)
    step = 2.0 ** round(math.log2(span / 2))
    south, west = (step * (math.floor(edge / step) - 1) for edge in (box.south, box.west))
    north, east = (step * (math.ceil(edge / step) + 1) for edge in (box.north, box.east))
    return Bounds(max(south, -90), west, min(north, 90), east)
