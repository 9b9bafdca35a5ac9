"""A data set in memory, and the translation between its ids and array positions."""

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, Concatenate, cast

import numpy as np
import pandas as pd
from scipy import sparse

from recsys.arrays import Flags, Floats, Ints
from recsys.errors import ReelrouteError

LIKE_ABOVE = 3.0
"""A rating above this is a like."""

TOP_RATING = 5.0

_RECENT_RESULTS = 32


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry a rating, in the order of the source file. Users and films are positions."""

    users: Ints
    films: Ints
    values: Floats
    times: Ints

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints | Flags) -> Ratings:
        """The ratings in `rows`."""
        return Ratings(self.users[rows], self.films[rows], self.values[rows], self.times[rows])


@dataclass(frozen=True, eq=False)
class Dataset:
    """Films, users and ratings. All visitors share one, so nothing in it may be changed.

    Attributes
    ----------
    name
        The release's name, or that of the folder or zip.
    fingerprint
        Changes whenever the source does. Empty for data that has no source on disk.
    films
        A row a film, by rising id: ``film_id``, ``title`` (as the release spells it), ``name``
        (as people say it), ``label`` (name and year), ``year``, ``genres`` (joined by ``|``),
        ``imdb_id`` and ``tmdb_id``. Years and outside ids are nullable integers.
    users
        A row a user, by rising id: ``user_id``, and ``age``, ``gender`` and ``occupation``
        where the release has them.
    """

    name: str
    fingerprint: str
    films: pd.DataFrame
    users: pd.DataFrame
    ratings: Ratings
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict, init=False, repr=False)

    def derived[Value](self, key: Hashable, build: Callable[[], Value]) -> Value:
        """What `build` returns, made once and kept as long as the data set.

        Nothing is ever evicted, so `key` must come from a small set, not from a slider.
        """
        if key not in self._derived:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._derived:
                    self._derived[key] = build()
        return cast(Value, self._derived[key])

    def remembering[**Arguments, Value](
        self, work: Callable[Concatenate[Dataset, Arguments], Value]
    ) -> Callable[Arguments, Value]:
        """A module's function `work` on this data set, with its latest results kept.

        They are kept here, so that they never hold in memory a data set that has been closed.
        """
        kept = self.derived(work, lambda: lru_cache(_RECENT_RESULTS)(partial(work, self)))
        return cast(Callable[Arguments, Value], kept)

    def with_ratings(self, rows: Ints | Flags) -> Dataset:
        """The same films and users with only some ratings, for training."""
        return Dataset(self.name, "", self.films, self.users, self.ratings.take(rows))

    @cached_property
    def film_ids(self) -> Ints:
        return np.asarray(self.films["film_id"], dtype=np.int64)

    @cached_property
    def user_ids(self) -> Ints:
        return np.asarray(self.users["user_id"], dtype=np.int64)

    @cached_property
    def labels(self) -> list[str]:
        """Each film as "The Godfather (1972)", by position."""
        return list(self.films["label"].tolist())

    @cached_property
    def names(self) -> list[str]:
        """Each film as "The Godfather", by position."""
        return list(self.films["name"].tolist())

    @cached_property
    def genres(self) -> pd.DataFrame:
        """Films by genres, true where the film has the genre."""
        flags = self.films["genres"].str.get_dummies("|").astype(bool)
        return flags.drop(columns=[""], errors="ignore")

    def by_user_of(self, values: Floats | Ints) -> sparse.csr_array:
        """Users by films, holding one of `values` for each rating."""
        cells = (self.ratings.users, self.ratings.films)
        return sparse.csr_array((values, cells), shape=(len(self.users), len(self.films)))

    @cached_property
    def by_user(self) -> sparse.csr_array:
        """Ratings, users by films, with each row's films in rising order."""
        return self.by_user_of(self.ratings.values)

    @cached_property
    def by_film(self) -> sparse.csc_array:
        """The same matrix by column: the inverted index from a film to its raters."""
        return self.by_user.tocsc()

    @cached_property
    def likes_by_user(self) -> sparse.csr_array:
        """Users by films, 1 where the user likes the film."""
        return sparse.csr_array(self.by_user > LIKE_ABOVE, dtype=np.float32)

    @cached_property
    def likes_by_film(self) -> sparse.csc_array:
        """The same matrix by column: the inverted index from a film to those who like it."""
        return self.likes_by_user.tocsc()

    def fans_of(self, film: int) -> Ints:
        """Positions of the users who like the film at a position."""
        index = self.likes_by_film
        return np.asarray(index.indices[index.indptr[film] : index.indptr[film + 1]])

    @cached_property
    def times_by_user(self) -> Ints:
        """The time of each rating, aligned with ``by_user.data``."""
        return np.asarray(self.by_user_of(self.ratings.times).data)

    @cached_property
    def rating_counts(self) -> Ints:
        """How many users rated each film."""
        return np.bincount(self.ratings.films, minlength=len(self.films))

    @cached_property
    def like_counts(self) -> Ints:
        """How many users like each film."""
        liked = self.ratings.films[self.ratings.values > LIKE_ABOVE]
        return np.bincount(liked, minlength=len(self.films))

    @cached_property
    def mean_rating(self) -> float:
        return float(self.ratings.values.mean(dtype=np.float64))

    @cached_property
    def user_means(self) -> Floats:
        """Each user's mean rating. That of all ratings for a user who has none."""
        counts = np.diff(self.by_user.indptr)
        totals = np.bincount(self.ratings.users, self.ratings.values, len(self.users))
        return np.where(counts > 0, totals / counts.clip(1), self.mean_rating)

    @cached_property
    def rating_step(self) -> float:
        """1 for whole stars and 0.5 for half stars. It is the lowest rating too."""
        return 0.5 if np.any(self.ratings.values % 1) else 1.0

    def film_positions(self, film_ids: Iterable[int]) -> Ints:
        """Positions of films. An unknown id is an error."""
        return self._positions("film", self.film_ids, film_ids)

    def user_position(self, user_id: int | str) -> int:
        """The position of a user. An unknown id is an error."""
        return int(self._positions("user", self.user_ids, [user_id])[0])

    def _positions(self, kind: str, known: Ints, wanted: Iterable[int | str]) -> Ints:
        wanted = list(wanted)
        try:
            ids = np.array(wanted, dtype=np.int64)
            if np.any(ids != np.array(wanted, dtype=np.float64)):
                raise ValueError("not whole")
        except (ValueError, OverflowError) as error:
            raise ReelrouteError(f"“{wanted[0]}” is not a {kind} id in {self.name}.") from error
        positions = np.searchsorted(known, ids).clip(max=len(known) - 1)
        unknown = ids[known[positions] != ids]
        if len(unknown):
            raise ReelrouteError(
                f"There is no {kind} {unknown[0]} in {self.name}. "
                f"Its {len(known):,} {kind}s have ids from {known[0]} to {known[-1]}."
            )
        return positions
