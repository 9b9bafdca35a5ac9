"""User-based collaborative filtering: the most similar users, and what they rate highly."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from recsys.arrays import Floats, Ints
from recsys.datasets import LIKE_ABOVE, Dataset, Ratings
from recsys.errors import ReelrouteError
from recsys.recommend.interface import Scores, require_within
from recsys.recommend.selection import best_first
from recsys.recommend.similarity import Measure, likeness, ratio
from recsys.viewers import History
from recsys.wording import counted
lazy from recsys.recommend.kernels import add_votes

USUAL_OVERLAP = 5
_ENOUGH_FOR_PEARSON = 10


@dataclass(frozen=True, eq=False)
class Neighbours:
    """User positions, the most similar first, with the evidence. `note` says why there are none."""

    users: Ints
    similarity: Floats
    overlap: Ints
    note: str = ""

    def closest(self, count: int) -> Neighbours:
        """The first `count` of them."""
        return Neighbours(self.users[:count], self.similarity[:count], self.overlap[:count])

    def table(self, dataset: Dataset) -> pd.DataFrame:
        """``user_id``, ``similarity`` and ``overlap``."""
        ids = dataset.user_ids[self.users]
        return pd.DataFrame(
            {"user_id": ids, "similarity": self.similarity, "overlap": self.overlap}
        )


def varies(history: History) -> bool:
    """Whether a viewer gave any two films different ratings."""
    return len(history.ratings) > 1 and bool(np.ptp(history.ratings) > 0)


@dataclass(frozen=True)
class UserNeighbours:
    """Predicts a rating as the similarity-weighted mean of the neighbours' ratings.

    Attributes
    ----------
    measure
        By default Pearson, or Jaccard for a viewer with few ratings or with likes alone.
    k
        How many of the most similar users count. None for all of positive similarity.
    min_overlap
        Films in common that a neighbour needs. By default 5, and fewer for a short history.
    shrinkage
        Similarity is multiplied by overlap / (overlap + shrinkage).
    centred
        Whether each rating counts as its distance from that rater's mean.
    min_support
        Neighbours who must have rated a film for it to get a prediction.
    """

    measure: Measure | None = None
    k: int | None = 50
    min_overlap: int | None = None
    shrinkage: float = 50
    centred: bool = True
    min_support: int = 10

    def __post_init__(self) -> None:
        if self.measure is not None:
            if self.measure.lower() not in list(Measure):
                choices = ", ".join(Measure)
                raise ReelrouteError(f"“{self.measure}” is not a measure. Choose from {choices}.")
            object.__setattr__(self, "measure", Measure(self.measure.lower()))
        require_within("The number of neighbours", self.k, 1)
        require_within("The minimum overlap", self.min_overlap, 0)
        require_within("Shrinkage", self.shrinkage, 0)
        require_within("The minimum support", self.min_support, 1)

    @classmethod
    def textbook(cls, measure: Measure = Measure.PEARSON) -> UserNeighbours:
        """The method with no guard against chance, which puts barely rated films first."""
        return cls(measure, k=None, min_overlap=1, shrinkage=0, centred=False, min_support=1)

    def measure_for(self, history: History) -> Measure:
        """The measure that applies to a viewer."""
        if self.measure:
            return self.measure
        if varies(history) and len(history.films) >= _ENOUGH_FOR_PEARSON:
            return Measure.PEARSON
        return Measure.JACCARD if len(history.liked) else Measure.EUCLIDEAN

    def overlap_for(self, history: History) -> int:
        """The minimum overlap that applies to a viewer."""
        if self.min_overlap is not None:
            return self.min_overlap
        films = history.liked if self.measure_for(history) is Measure.JACCARD else history.films
        return min(USUAL_OVERLAP, max(1, len(films) // 3))

    def find(self, dataset: Dataset, history: History) -> Neighbours:
        """The viewer's neighbours. Equal similarities go to the larger overlap."""
        alike = likeness(dataset, history, self.measure_for(history))
        overlap = alike.overlap
        similarity = alike.similarity * ratio(overlap, overlap + self.shrinkage)
        similarity[(similarity <= 0) | (overlap < self.overlap_for(history))] = np.nan
        if history.own_row >= 0:
            similarity[history.own_row] = np.nan
        users = best_first(similarity, self.k or len(similarity), then=overlap)
        note = "" if len(users) else self._why_nobody(history)
        return Neighbours(users, similarity[users], overlap[users], note)

    def _why_nobody(self, history: History) -> str:
        measure, overlap = self.measure_for(history), self.overlap_for(history)
        if not len(history.films):
            return "This viewer has rated nothing yet. Like a film to find neighbours."
        if measure is Measure.PEARSON and not varies(history):
            return "Pearson needs ratings that differ, and these are all alike. Choose Jaccard."
        if measure is Measure.JACCARD and not len(history.liked):
            return "Jaccard compares likes, and this viewer has none. Choose Euclidean."
        if overlap > 1:
            return f"No similar user has {overlap:,} films in common. Lower the minimum overlap."
        return "No user has a similar taste in these films. Like a few more."

    def score(self, dataset: Dataset, history: History) -> Scores:
        near, rows = self.find(dataset, history), dataset.by_user
        offsets, own_offset = dataset.user_means[near.users] * self.centred, 0.0
        if self.centred:
            # Likes alone say nothing of how generous a viewer is.
            own_offset = float(history.ratings.mean()) if varies(history) else dataset.mean_rating
        votes = np.zeros((len(dataset.films), 3))
        add_votes(rows.indptr, rows.indices, rows.data, near.users, near.similarity, offsets, votes)
        support, weight, total = votes.T
        values = np.where(support >= self.min_support, own_offset + ratio(total, weight), np.nan)
        is_near = np.zeros(len(dataset.users), dtype=bool)
        is_near[near.users] = True

        def reason(film: int) -> str:
            fans = np.count_nonzero(is_near[dataset.fans_of(film)])
            bar = f"{LIKE_ABOVE + dataset.rating_step:g} or more"
            yours = counted(len(near.users), "neighbour")
            return f"{fans:,} of your {yours} gave it {bar} ({support[film]:,.0f} rated it)"

        note = near.note
        if not note and np.isnan(np.delete(values, history.films)).all():
            note = (
                f"No unseen film is rated by {counted(self.min_support, 'neighbour')}. "
                "Lower the minimum support, or take more neighbours."
            )
        return Scores(values, reason, are_ratings=True, note=note)


class CommonRatings(NamedTuple):
    """The films that a viewer and a user both rated, with each one's ratings."""

    films: Ints
    mine: Floats
    theirs: Floats


def common_ratings(dataset: Dataset, history: History, user: int) -> CommonRatings:
    """Where a viewer's ratings and those of the user at this position overlap."""
    other = History.of_row(dataset, user)
    films, mine, theirs = np.intersect1d(history.films, other.films, return_indices=True)
    return CommonRatings(films, history.ratings[mine], other.ratings[theirs])


def links_between(dataset: Dataset, users: Ints, model: UserNeighbours) -> Floats:
    """The similarity of each pair of a few users, by the measure and shrinkage of `model`."""
    cells = dataset.by_user[users].tocoo()
    ratings = Ratings(cells.row, cells.col, cells.data, np.zeros_like(cells.row))
    few = Dataset(dataset.name, "", dataset.films, dataset.users.iloc[users], ratings)
    links = np.zeros((len(users), len(users)))
    for row in range(len(users)):
        near = replace(model, k=None).find(few, History.of_row(few, row))
        links[row, near.users] = near.similarity
    return links
