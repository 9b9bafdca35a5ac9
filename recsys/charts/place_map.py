"""A viewer's places as layers of a world map."""

from collections import defaultdict
from typing import Any

import pandas as pd

from recsys.charts import maps, theme
from recsys.geo import Bounds
from recsys.places.interest import LIKED, OTHER, RECOMMENDED
from recsys.wording import counted

MOST_PINS = 2_000
"""More than this slow the browser, and say no more on one screen."""

COLOURS = {LIKED: theme.ACCENT, RECOMMENDED: theme.BLUE, OTHER: theme.GREY}
LABELS = {LIKED: "Liked", RECOMMENDED: "Recommended", OTHER: "Other films"}

_WORLD = Bounds(-45, -160, 62, 178)
_SCENES_IN_A_POPUP = 2
_AROUND_A_PLACE_M = 1_200


def layers(
    places: pd.DataFrame, scenes: pd.DataFrame, subject: str, focus: str | None = None
) -> list[maps.Layer]:
    """Clustered pins with a key, from the tables of `browse` and `scenes_at`.

    The map is framed afresh whenever `subject` or `focus`, a place's id, changes.
    """
    if places.empty:
        return [maps.view(_WORLD, subject), maps.town_backdrop()]
    box = _box(places)
    details, notes = _popups(scenes)
    columns = (places[name].tolist() for name in ("place_id", "name", "lat", "why"))
    pins: list[dict[str, Any]] = [
        {"id": id_, "name": name, "lat": lat, "lon": lon, "colour": COLOURS[why]}
        | {"details": details[row], "note": notes[row]}
        for row, lon, id_, name, lat, why in zip(
            places.index.tolist(), box.unwrap(places["lon"]).tolist(), *columns, strict=True
        )
    ]
    chosen = [pin for pin in pins if pin["id"] == focus]
    for pin in chosen:
        box = Bounds(pin["lat"], pin["lon"], pin["lat"], pin["lon"]).padded(_AROUND_A_PLACE_M)
    return [
        maps.view(box, f"{subject} {focus}"),
        maps.town_backdrop(),
        maps.pins(pins, clustered=True, named=True),
        _key(places),
        *(maps.open_pin(pin["id"]) for pin in chosen),
    ]


def area_layers(places: pd.DataFrame, areas: pd.DataFrame, subject: str) -> list[maps.Layer]:
    """For more than `MOST_PINS` places: a ring for each area, whose ``id`` is the area's name."""
    counts = places.groupby(["area", "why"]).size().unstack(fill_value=0).rename(columns=COLOURS)
    rings = areas.set_index("area").loc[counts.index, ["lat", "lon"]]
    box = _box(rings)
    rings = rings.assign(
        lon=box.unwrap(rings["lon"]),
        id=rings.index,
        name=rings.index,
        ring=counts.to_dict("records"),
    )
    pins = maps.pins(rings.to_dict("records"), clustered=True)
    return [maps.view(box, subject), maps.town_backdrop(), pins, _key(places)]


def _key(places: pd.DataFrame) -> maps.Layer:
    shown = set(places["why"].unique())
    return maps.legend({LABELS[why]: colour for why, colour in COLOURS.items() if why in shown})


def _box(places: pd.DataFrame) -> Bounds:
    """Places all over the world are shown on the usual map, whose edge is the date line."""
    box = Bounds.around(places["lat"], places["lon"])
    if box.east - box.west < 90:
        return box
    return Bounds(box.south, places["lon"].min(), box.north, places["lon"].max())


def _popups(scenes: pd.DataFrame) -> tuple[dict[int, list[str]], dict[int, str]]:
    """Each place's lines, and the sources of the scenes that they tell."""
    by_place = defaultdict(list)
    columns = (scenes[name].tolist() for name in ("film", "scene", "source"))
    for row, *scene in zip(scenes.index.tolist(), *columns, strict=True):
        by_place[row].append(scene)
    details, notes = {}, {}
    for row, films in by_place.items():
        told = films[:_SCENES_IN_A_POPUP]
        details[row] = [f"{film}: {scene}" if scene else film for film, scene, _ in told]
        if more := len(films) - len(told):
            details[row].append(f"And {counted(more, 'more film')}.")
        sources = [source for *_, source in told]
        if len(set(sources)) == 1:
            notes[row] = f"Source: {sources[0]}."
        else:
            notes[row] = " ".join(f"{film}: {source}." for film, _, source in told)
    return details, notes
