"""The Rules page's controls."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from recsys.datasets import Dataset
from recsys.datasets.matching import title_index
from recsys.rules import TooManyRulesError
from recsys.rules.browse import INTEREST, Search, Side, Span
from recsys.rules.mining import count_for
from recsys.rules.recent import Request
from recsys.ui import live
from recsys.ui.text import plain
from recsys.ui.widgets import held
from recsys.viewers import Viewer
from recsys.wording import counted

PREFIX = "rl_"

ORDERS = {
    "Most interesting": INTEREST,
    "Confidence": "confidence",
    "Lift": "lift",
    "Support": "support",
    "Leverage": "leverage",
    "Conviction": "conviction",
    "Improvement": "improvement",
    "Unseen: confidence": "test_confidence",
    "Unseen: at least": "test_low",
    "Unseen: users": "test_users",
}

_SIDES: dict[str, Side] = {
    "Either side": "either",
    "Liked first": "premise",
    "Also liked": "conclusion",
}
_PERCENTS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5)
_PERCENTS_ABOVE = (*range(5, 10), *range(10, 20, 2), *range(20, 40, 5), *range(40, 101, 10))
_SHARES = {f"{percent:g}%": percent / 100 for percent in (*_PERCENTS, *_PERCENTS_ABOVE)}
_ROUND_NUMBERS = np.outer(10 ** np.arange(7), [*range(10, 20, 2), *range(20, 100, 5)]).ravel()
_ANY = "Any"
_PREMISES = [*"123456", _ANY]
_TUTORIAL_USERS = 199
_TUTORIAL_COUNT = 50
_SUGGESTED_FILMS = 1000


@dataclass(frozen=True)
class Support:
    """The support slider: its key, and the minimum count that each of its stops means."""

    key: str
    counts: dict[str, int]

    @classmethod
    def of(cls, users: int, *, as_users: bool) -> Support:
        if not as_users:
            shares = {label: count_for(share, users) for label, share in _SHARES.items()}
            return cls("rl_share", shares)
        stops = [count for count in (*range(1, 10), *_ROUND_NUMBERS.tolist()) if count < users]
        return cls("rl_count", {str(count): count for count in (*stops, users)})

    def reaching(self, min_count: int) -> str:
        """The lowest stop that means at least `min_count`, or else the highest."""
        enough = (label for label, count in self.counts.items() if count >= min_count)
        return next(enough, list(self.counts)[-1])


def thresholds(dataset: Dataset, opening: Request, more: DeltaGenerator) -> None:
    """What to mine. The sliders are drawn here, and the expert's controls in `more`."""
    with more:
        _baskets(dataset, opening)
        as_users = st.toggle(
            "Set support in users",
            help="Move the support slider by numbers of users instead of shares.",
            on_change=_carry_support_over,
            args=(dataset,),
            **held("rl_in_users", False),
        )
    support = Support.of(_train_count(dataset), as_users=as_users)
    usual = Support.of(opening.train_count, as_users=as_users).reaching(opening.min_count)
    usual = usual if usual in support.counts else support.reaching(opening.min_count)
    st.select_slider(
        "Minimum support" + (" (users)" if as_users else ""),
        list(support.counts),
        usual,
        help="How many of the training users must like all of a rule’s films.",
        **live.held(support.key, usual),
    )
    st.slider(
        "Minimum confidence",
        0,
        100,
        50,
        format="%d%%",
        help="Of the people who liked the first films, the share who also liked the last.",
        **live.held("rl_confidence", 50),
    )
    st.slider(
        "Minimum lift",
        0.0,
        10.0,
        1.0,
        0.1,
        format="%.1f×",
        help="How many times likelier they are to like it than just anybody. 1 is no link.",
        **live.held("rl_lift", 1.0),
    )
    st.select_slider(
        "Longest premise",
        _PREMISES,
        str(opening.max_premise),
        help="The most films that a rule may start from.",
        **live.held("rl_premise", str(opening.max_premise)),
    )


def chosen_request(dataset: Dataset) -> Request:
    """What to mine, as the `thresholds` stand."""
    chosen, train_count = st.session_state, _train_count(dataset)
    support = Support.of(train_count, as_users=chosen["rl_in_users"])
    return Request(
        chosen["rl_like"],
        train_count,
        support.counts[chosen[support.key]],
        None if chosen["rl_premise"] == _ANY else int(chosen["rl_premise"]),
        chosen["rl_confidence"] / 100,
        chosen["rl_lift"],
    )


def _train_count(dataset: Dataset) -> int:
    return min(int(st.session_state["rl_train"]), len(dataset.users))


def _baskets(dataset: Dataset, opening: Request) -> None:
    users = len(dataset.users)
    st.button(
        "Tutorial settings",
        icon=":material/menu_book:",
        disabled=users < _TUTORIAL_USERS,
        help=f"The first {_TUTORIAL_USERS} users, support {_TUTORIAL_COUNT} and confidence 90%.",
        on_click=_use_tutorial,
    )
    st.slider(
        "A like is a rating above",
        0.0,
        4.5,
        opening.like_above,
        0.5,
        format="%g stars",
        help="Each user’s likes are the basket that is mined.",
        **live.held("rl_like", opening.like_above),
    )
    # Counted in users, the support slider ends at the number of training users.
    in_users = st.session_state.get("rl_in_users", "rl_in_users" in st.query_params)
    holding = held if in_users else live.held
    st.slider(
        "Training users",
        1,
        max(users, 2),
        opening.train_count,
        help="Rules are mined from the first users by id, and checked on all the others.",
        **holding("rl_train", opening.train_count),
    )


def _carry_support_over(dataset: Dataset) -> None:
    users, as_users = _train_count(dataset), st.session_state["rl_in_users"]
    old, new = Support.of(users, as_users=not as_users), Support.of(users, as_users=as_users)
    st.session_state[new.key] = new.reaching(old.counts[st.session_state[old.key]])


def _use_tutorial() -> None:
    st.session_state.update(
        rl_like=3.0,
        rl_train=_TUTORIAL_USERS,
        rl_in_users=True,
        rl_count=str(_TUTORIAL_COUNT),
        rl_confidence=90,
        rl_lift=0.0,
        rl_premise=_ANY,
        rl_hide=False,
    )


def refusal(error: TooManyRulesError, request: Request) -> None:
    """Say that there are too many rules, and offer a support that fits."""
    st.warning(plain(str(error)), icon=":material/stacks:")
    if error.fitting_count is None:
        return
    support = Support.of(request.train_count, as_users=st.session_state["rl_in_users"])
    stop = support.reaching(error.fitting_count)
    st.button(
        f"Raise support to {counted(support.counts[stop], 'user')}",
        type="primary",
        on_click=lambda: st.session_state.update({support.key: stop}),
    )


def search(dataset: Dataset, viewer: Viewer, more: DeltaGenerator) -> Search:
    """Which rules to list. Draws into a row, and the expert's controls in `more`."""
    films = _films(dataset, "Films", "rl_films", "Any film", "Only rules with all of these films.")
    genres = list(dataset.genres.columns)
    genre = st.selectbox(
        "Genre",
        genres,
        None,
        placeholder="Any genre",
        help="Only rules with a film of this genre.",
        width=140,
        **held("rl_genre", None),
    )
    side = st.selectbox(
        "Where",
        list(_SIDES),
        help="Where in a rule the films and the genre must be: its premise or its conclusion.",
        filter_mode=None,
        width=130,
        **held("rl_side", next(iter(_SIDES))),
    )
    order = st.selectbox(
        "Sort by",
        list(ORDERS),
        help="Interesting rules are short, well supported and far above chance, with films varied.",
        filter_mode=None,
        width=175,
        **held("rl_order", next(iter(ORDERS))),
    )
    firing = st.toggle(
        "Rules that fire",
        help="Only rules that lead from the viewer’s likes to a film that they have not seen.",
        **held("rl_firing", False),
    )
    with more:
        hide = st.toggle(
            "Hide rules that add nothing",
            True,
            help="A rule adds nothing if a shorter one with its conclusion is as confident.",
            **held("rl_hide", True),
        )
        ascending = st.toggle("Lowest first", help="Reverse the order.", **held("rl_rising", False))
        without = _films(dataset, "Leave out", "rl_without", "No film", "Hide rules with these.")
    return Search(
        films=films,
        genre=genre,
        side=_SIDES[side],
        without=without,
        hide_redundant=hide,
        viewer=viewer if firing else None,
        spans=_selection(),
        order=ORDERS[order],
        ascending=ascending,
    )


def _films(dataset: Dataset, label: str, key: str, empty: str, help_: str) -> tuple[str, ...]:
    """The labels of the chosen films. One that is not among the suggestions can be typed."""
    suggestions = dataset.derived("most liked labels", lambda: _most_liked(dataset))
    chosen = st.multiselect(
        label,
        suggestions,
        placeholder=empty,
        accept_new_options=True,
        select_all=False,
        max_selections=10,
        help=help_,
        **held(key, []),
    )
    return tuple(text if text in suggestions else _label_for(dataset, text) for text in chosen)


def _most_liked(dataset: Dataset) -> list[str]:
    films = np.argsort(-dataset.like_counts, kind="stable")[:_SUGGESTED_FILMS]
    return list(dict.fromkeys(dataset.labels[film] for film in films))


def _label_for(dataset: Dataset, text: str) -> str:
    """The film that typed text means. Text that means none stays as it is, and finds no rule."""
    found = title_index(dataset).search(text, 1)
    return dataset.labels[dataset.film_positions(found)[0]] if found else text


def report_unknown(dataset: Dataset, search: Search) -> None:
    """Say which typed titles matched no film."""
    for text in (*search.films, *search.without):
        if text not in dataset.labels:
            message = f"No film in {dataset.name} is called “{text[:80]}”. Remove it."
            st.info(plain(message), icon=":material/help:")


def show_film(label: str) -> None:
    """Search for one film. Call it from a callback."""
    st.session_state["rl_films"] = [label]


def select(spans: tuple[Span, ...]) -> None:
    """Keep to a box drawn on a picture, or to none. Call it from a callback."""
    st.session_state["rl_box"] = spans


def _selection() -> tuple[Span, ...]:
    # Declared like a control, so that Reset clears it too.
    spans: tuple[Span, ...] = st.session_state.get(held("rl_box", ())["key"], ())
    return spans
