"""Controls for the recommenders' settings, shared by the pages that show them."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from recsys.datasets import Dataset
from recsys.models import METHODS, recommender
from recsys.predict.registry import PREDICTORS
from recsys.recommend.interface import Recommender, Scores
from recsys.recommend.items import MAX_SIMILAR, ItemNeighbours
from recsys.recommend.neighbours import UserNeighbours
from recsys.recommend.similarity import Measure
from recsys.recommend.tourism import FilmTourism, LiveInterest
from recsys.ui.live import held
from recsys.ui.model_training import recommender_controls
from recsys.viewers import History

TITLES = {name: method.title for name, method in METHODS.items()} | {
    name: entry.label for name, entry in PREDICTORS.items()
}
SUMMARIES = {name: known.summary for name, known in METHODS.items()} | {
    name: entry.summary for name, entry in PREDICTORS.items()
}

_USUAL = UserNeighbours()
_AUTOMATIC = "Automatic"
_ALL = "All"
_COUNTS = [*map(str, (*range(1, 10), *range(10, 100, 5), *range(100, 501, 50))), _ALL]
_OVERLAPS = [_AUTOMATIC, *map(str, (*range(1, 20), *range(20, 201, 10)))]


def _use_textbook() -> None:
    book = UserNeighbours.textbook()
    st.session_state.update(
        nb_k=_ALL,
        nb_overlap=str(book.min_overlap),
        nb_shrinkage=book.shrinkage,
        nb_centred=book.centred,
        nb_support=book.min_support,
    )


def textbook_button() -> None:
    """One click for the method as the textbook has it."""
    st.button(
        "Textbook settings",
        icon=":material/menu_book:",
        help="Remove every guard against chance, and see the noise that comes out.",
        on_click=_use_textbook,
    )


def neighbourhood_controls() -> None:
    """Who counts as a neighbour."""
    st.selectbox(
        "Similarity",
        [_AUTOMATIC, *(measure.title() for measure in Measure)],
        help="Pearson forgives a generous rater, Euclidean does not, and Jaccard needs only "
        "likes. Automatic takes Pearson if there are enough differing ratings.",
        **held("nb_measure", _AUTOMATIC),
    )
    st.select_slider(
        "Neighbours",
        _COUNTS,
        str(_USUAL.k),
        help="How many of the most similar users count.",
        **held("nb_k", str(_USUAL.k)),
    )
    st.select_slider(
        "Minimum overlap",
        _OVERLAPS,
        help="Films in common that a neighbour needs. Automatic is 5, or less for few ratings.",
        **held("nb_overlap", _AUTOMATIC),
    )
    st.slider(
        "Shrinkage",
        0,
        200,
        int(_USUAL.shrinkage),
        5,
        help="A match on this many films keeps half its similarity, and one on fewer keeps less.",
        **held("nb_shrinkage", int(_USUAL.shrinkage)),
    )


def prediction_controls() -> None:
    """How the neighbours' ratings become a prediction."""
    st.slider(
        "Minimum support",
        1,
        50,
        _USUAL.min_support,
        help="Neighbours who must have rated a film before it is recommended.",
        **held("nb_support", _USUAL.min_support),
    )
    st.toggle(
        "Mean-centring",
        _USUAL.centred,
        help="Read each rating against that user's own average.",
        **held("nb_centred", _USUAL.centred),
    )


def chosen_neighbours() -> UserNeighbours:
    """The method as both sets of controls stand."""
    chosen = st.session_state
    return UserNeighbours(
        None if chosen["nb_measure"] == _AUTOMATIC else Measure(chosen["nb_measure"].lower()),
        None if chosen["nb_k"] == _ALL else int(chosen["nb_k"]),
        None if chosen["nb_overlap"] == _AUTOMATIC else int(chosen["nb_overlap"]),
        chosen["nb_shrinkage"],
        chosen["nb_centred"],
        chosen["nb_support"],
    )


@dataclass(frozen=True)
class _VisitorsTourism:
    """The film-tourism method on this visitor's running counts, so that a like updates them."""

    settings: FilmTourism

    def score(self, dataset: Dataset, history: History) -> Scores:
        live: LiveInterest | None = st.session_state.get("live_interest")
        if live is None or live.dataset is not dataset:
            live = st.session_state["live_interest"] = LiveInterest(dataset)
        return live.follow(history, self.settings).film_scores()


def _tourism_controls() -> None:
    usual = FilmTourism()
    st.slider(
        "Neighbours by likes",
        1,
        300,
        usual.k,
        help="How many of the users with the most similar likes count.",
        **held("rec_fans", usual.k),
    )
    st.slider(
        "Damp popular films",
        0.0,
        1.0,
        usual.damping,
        0.05,
        help="At 0 hits keep their lead. At 1 only the share of a film's fans near you counts.",
        **held("rec_damping", usual.damping),
    )


def controls(name: str) -> Callable[[], Recommender]:
    """Draw a method's own controls, if it has any. Returns what reads the method from them."""
    chosen = st.session_state
    if name == "neighbours":
        neighbourhood_controls()
        prediction_controls()
        textbook_button()
        return chosen_neighbours
    if name == "tourism":
        _tourism_controls()
        return lambda: _VisitorsTourism(FilmTourism(chosen["rec_fans"], chosen["rec_damping"]))
    if name == "items":
        usual = ItemNeighbours().k
        help_ = "How many of its most similar films each liked film votes for."
        st.slider("Similar films", 1, MAX_SIMILAR, usual, help=help_, **held("rec_like", usual))
        return lambda: ItemNeighbours(chosen["rec_like"])
    model = recommender_controls(name) if name in PREDICTORS else recommender(name)
    return lambda: model
