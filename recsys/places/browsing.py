"""The part of the atlas that a viewer has asked to see."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from recsys.places.atlas import Atlas
from recsys.places.interest import OTHER, own_places


def browse(
    atlas: Atlas,
    interest: pd.DataFrame,
    liked_places: Collection[str] = (),
    *,
    area: str | None = None,
    film_id: int | None = None,
    others: bool = False,
) -> pd.DataFrame:
    """Rows of ``atlas.places`` with ``why`` and ``is_liked``: the viewer's, best first.

    With `others`, the places of all other films follow, those with the most films first. With
    `film_id`, only that film's places are kept, whether or not it is one of the viewer's.
    """
    rows, own = own_places(atlas, interest, liked_places)
    if others or film_id is not None:
        by_films = np.argsort(-np.bincount(atlas.place_rows), kind="stable")
        rows = np.concatenate([rows, by_films[~np.isin(by_films, rows)]])
    if film_id is not None:
        rows = rows[np.isin(rows, atlas.place_rows[atlas.appearances["film_id"] == film_id])]
    if area is not None:
        rows = rows[(atlas.areas["area"] == area).to_numpy()[atlas.area_rows[rows]]]
    return atlas.places.iloc[rows].assign(why=own["why"][rows], is_liked=own["is_liked"][rows])


def scenes_at(
    atlas: Atlas, interest: pd.DataFrame, places: pd.DataFrame, first_film: int | None = None
) -> pd.DataFrame:
    """The appearances at `places`, with ``why``: `first_film`, the viewer's films, then the rest.

    The index is each one's row of ``atlas.places``.
    """
    there = np.isin(atlas.place_rows, places.index)
    scenes = atlas.appearances[there].set_axis(atlas.place_rows[there])
    known = interest.reindex(scenes["film_id"])
    weight = np.where(scenes["film_id"] == first_film, np.inf, known["weight"].fillna(0))
    scenes = scenes.assign(why=known["why"].fillna(OTHER).array)
    return scenes.iloc[np.argsort(-weight, kind="stable")]


def filmed(atlas: Atlas, interest: pd.DataFrame) -> pd.Series:
    """The names of the films that have places, by id: the viewer's first, each part from A to Z."""
    films = atlas.appearances.drop_duplicates("film_id").set_index("film_id")["film"].sort_values()
    return films.iloc[np.argsort(~films.index.isin(interest.index), kind="stable")]


def listing(atlas: Atlas, area: str | None = None) -> pd.DataFrame:
    """Every appearance with its place, by area, place and film."""
    places = atlas.places.iloc[atlas.place_rows].reset_index(drop=True)
    rows = atlas.appearances.join(places.drop(columns="place_id")).rename(columns={"name": "place"})
    if area is not None:
        rows = rows[rows["area"] == atlas.find_area(area)]
    return rows.sort_values(["area", "place", "film"], ignore_index=True)
