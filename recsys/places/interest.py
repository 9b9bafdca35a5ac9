"""What films, places and areas are worth to one viewer."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recsys.arrays import Ints
from recsys.datasets.dataset import TOP_RATING
from recsys.places.atlas import Atlas
from recsys.viewers import Viewer
from recsys.wording import counted

LIKED = "liked"
RECOMMENDED = "recommended"
OTHER = "other"

RECOMMENDED_FILMS = 50
"""How many of a viewer's recommendations count, unless they choose otherwise."""

PLACES_FOR_A_DAY = 8
"""An area with fewer places than this ranks below every area that has as many."""

# The best recommendation is worth less than the mildest like, which is 3.5 stars of 5.
_FIRST_RECOMMENDATION = 0.6
_LAST_RECOMMENDATION = 0.3
_LIKED_PLACE = 1.0


def film_interest(viewer: Viewer, recommended: pd.DataFrame | None = None) -> pd.DataFrame:
    """The ``weight``, up to 1, and the ``why`` (liked or recommended) of films, by ``film_id``.

    `recommended` has a ``film_id`` column, best first, as `recommend_films` gives it.
    """
    liked = sorted(viewer.liked_ids)
    offered = [] if recommended is None else recommended["film_id"].tolist()
    weights = [
        *(viewer.ratings[film] / TOP_RATING for film in liked),
        *np.linspace(_FIRST_RECOMMENDATION, _LAST_RECOMMENDATION, len(offered)),
    ]
    why = pd.array([LIKED] * len(liked) + [RECOMMENDED] * len(offered), dtype="str")
    films = pd.Index([*liked, *offered], dtype="int64", name="film_id")
    interest = pd.DataFrame({"weight": np.array(weights, dtype=np.float64), "why": why}, films)
    return interest[~films.duplicated()]


def appearances_for(atlas: Atlas, interest: pd.DataFrame) -> pd.DataFrame:
    """The appearances of the films in `interest`, with ``weight`` and ``why``, heaviest first.

    The index is that of ``atlas.appearances``.
    """
    shown = atlas.appearances.join(interest, on="film_id", how="inner")
    return shown.sort_values("weight", ascending=False, kind="stable")


def places_for(
    atlas: Atlas, interest: pd.DataFrame, liked_places: Collection[str] = ()
) -> pd.DataFrame:
    """The places of the films in `interest`, and the liked places, the most interesting first.

    Adds to the columns of ``atlas.places``, whose index it keeps: ``interest`` (the sum of its
    films' weights, plus 1 if the place is liked), ``films`` (how many), ``is_liked`` (the place
    itself) and ``why``, which is liked if the place or any of its films is.
    """
    rows, columns = own_places(atlas, interest, liked_places)
    return atlas.places.iloc[rows].assign(
        **{name: values[rows] for name, values in columns.items()}
    )


def own_places(
    atlas: Atlas, interest: pd.DataFrame, liked_places: Collection[str]
) -> tuple[Ints, dict[str, NDArray[Any]]]:
    """The rows of `places_for`, and its added columns for every place of the atlas."""
    film = interest.index.get_indexer(atlas.appearances["film_id"])
    rows, film = atlas.place_rows[film >= 0], film[film >= 0]
    size = len(atlas.places)
    is_liked = atlas.places["place_id"].isin(list(liked_places)).to_numpy()
    weight = np.bincount(rows, interest["weight"].to_numpy()[film], size)
    of_liked_film = np.bincount(rows, (interest["why"] == LIKED).to_numpy()[film], size) > 0
    films = np.bincount(rows, minlength=size)
    worth, chosen = weight + _LIKED_PLACE * is_liked, np.flatnonzero((films > 0) | is_liked)
    why = np.select([of_liked_film | is_liked, films > 0], [LIKED, RECOMMENDED], OTHER)
    columns = {"interest": worth, "films": films, "is_liked": is_liked, "why": why}
    return chosen[np.argsort(-worth[chosen], kind="stable")], columns


def rank_areas(
    atlas: Atlas, interest: pd.DataFrame, liked_places: Collection[str] = ()
) -> pd.DataFrame:
    """The areas that have something to visit, best first. Private places do not count.

    Adds to the columns of ``atlas.areas``: ``places``, ``films``, ``summary`` ("14 places from 9
    of your films") and ``score``. A film adds its weight times the square root of its number of
    places there, so that many films beat many corners of one. A liked place adds 1.
    """
    size, films_known = len(atlas.areas), max(len(interest), 1)
    visitable = (atlas.places["access"] != "private").to_numpy()
    is_liked = atlas.places["place_id"].isin(list(liked_places)).to_numpy() & visitable
    film = interest.index.get_indexer(atlas.appearances["film_id"])
    counts = (film >= 0) & visitable[atlas.place_rows]
    rows, film = atlas.place_rows[counts], film[counts]

    pairs, places_of_film = np.unique(
        atlas.area_rows[rows] * films_known + film, return_counts=True
    )
    area, film = np.divmod(pairs, films_known)
    worth = interest["weight"].to_numpy()[film] * np.sqrt(places_of_film)
    liked_there = np.bincount(atlas.area_rows[is_liked], minlength=size)
    score = np.bincount(area, worth, size) + _LIKED_PLACE * liked_there
    films = np.bincount(area, minlength=size)
    distinct = np.union1d(rows, np.flatnonzero(is_liked))
    places = np.bincount(atlas.area_rows[distinct], minlength=size)

    order = np.lexsort((-score, places < PLACES_FOR_A_DAY))
    order = order[places[order] > 0]
    ranked = atlas.areas.iloc[order].assign(
        places=places[order],
        films=films[order],
        summary=[_summary(*both) for both in zip(places[order], films[order], strict=True)],
        score=score[order],
    )
    return ranked.reset_index(drop=True)


def _summary(places: int, films: int) -> str:
    return counted(places, "place") + (f" from {films:,} of your films" if films else " you like")
