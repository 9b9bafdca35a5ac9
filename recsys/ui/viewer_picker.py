"""Choosing who is watching: an example taste, a MovieLens user, liked films, or an import."""

import random

import pandas as pd
import streamlit as st

from recsys import tables
from recsys.errors import ReelrouteError
from recsys.ui import state, viewer_report
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.ui.viewer_search import film_chips, results, search_box
from recsys.viewers import Viewer
from recsys.viewers.carrying import Carried, carry_out
from recsys.viewers.examples import example_tastes, first_user
from recsys.viewers.imports import import_files
from recsys.viewers.profile import Profile
from recsys.viewers.viewer import LIKED
from recsys.viewers.visit import Choice, Visit
from recsys.wording import counted, listed

_USER, _FILMS, _IMPORT = "MovieLens user", "Films I like", "Import ratings"
_NEW_NAME = "My films"
_LIKES_SHOWN = 12


@st.fragment
def draw(key: str = "pick") -> None:
    """The picker. Typing redraws only this; a change of viewer redraws the page."""
    visit = state.current_visit()
    _examples(visit, f"{key}_taste")
    row = st.container(horizontal=True, vertical_alignment="center")
    st.session_state.setdefault(f"{key}_way", _USER if visit.carried.viewer.user_id else _FILMS)
    way = row.segmented_control(
        "How to say who is watching",
        [_USER, _FILMS, _IMPORT],
        required=True,
        key=f"{key}_way",
        persist_state="session",
        label_visibility="collapsed",
    )
    if way == _USER:
        with row:
            _user_controls(visit, f"{key}_user")
        st.caption(plain(_portrait(visit.carried)))
    elif way == _FILMS:
        with row:
            typed = search_box("Search for a film you like", f"{key}_search")
            _afresh_button(visit, f"{key}_afresh")
        if typed:
            results(visit.carried.dataset, f"{key}_search", _like)
        else:
            _likes(visit.carried, f"{key}_likes")
    else:
        _import(visit, key)


def reset(key: str = "pick") -> None:
    """Back to the user that a first visit opens on. Profiles stay in the sidebar's menu."""
    state.watch_user(first_user(state.current_dataset()))
    st.session_state[f"{key}_way"] = _USER


def _examples(visit: Visit, key: str) -> None:
    def choose() -> None:
        if taste := st.session_state[key]:
            with state.changing() as changed:
                changed.open(Choice("taste", taste))
            rerun()

    if tastes := example_tastes(visit.carried.dataset):
        st.session_state[key] = visit.choice.value if visit.choice.kind == "taste" else None
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**Try a taste**", width="content")
            st.pills(
                "Example tastes",
                list(tastes),
                format_func=lambda taste: tastes[taste].profile.name,
                key=key,
                on_change=choose,
                label_visibility="collapsed",
                wrap=True,
            )


def _user_controls(visit: Visit, key: str) -> None:
    def watch(user_id: int | None) -> None:
        if user_id is not None:
            state.watch_user(user_id)
            rerun()

    user_ids = visit.carried.dataset.user_ids
    st.session_state[key] = visit.carried.viewer.user_id
    st.number_input(
        "User number",
        value=None,
        step=1,
        key=key,
        on_change=lambda: watch(st.session_state[key]),
        placeholder=f"{user_ids[0]} to {user_ids[-1]}",
        label_visibility="collapsed",
        width=160,
    )
    st.button(
        "Anyone",
        icon=":material/casino:",
        key=f"{key}_random",
        on_click=lambda: watch(int(random.choice(user_ids))),
        help="Watch as a user picked at random.",
    )


def _portrait(carried: Carried) -> str:
    """A user in one line: who they are, and the best known of their favourites."""
    dataset, viewer = carried.dataset, carried.viewer
    if viewer.user_id is None:
        return f"Type the number of one of the {len(dataset.users):,} people in {dataset.name}."
    person = dataset.users.iloc[dataset.user_position(viewer.user_id)].dropna()
    facts = [
        f"aged {person['age']}" if "age" in person else "",
        {"F": "female", "M": "male"}.get(person.get("gender"), ""),
        person.get("occupation", ""),
    ]
    about = f" ({', '.join(filter(None, facts))})" if any(facts) else ""
    text = f"User {viewer.user_id}{about} rated {counted(len(viewer.ratings), 'film')}"
    history = viewer.history(dataset)
    films = pd.DataFrame({"rating": history.ratings, "fame": dataset.like_counts[history.films]})
    best = films.set_axis(history.films).loc[history.liked].nlargest(3, ["rating", "fame"]).index
    return (
        f"{text} and loves {listed([dataset.names[f] for f in best])}." if len(best) else f"{text}."
    )


def _like(film_id: int) -> None:
    """A visitor's first like starts a profile, rather than adding to a stranger's ratings."""
    with state.changing() as visit:
        carried = visit.carried
        if carried.profile.began_as:
            visit.keep(carry_out(Viewer.liking([film_id]), carried.dataset, _NEW_NAME).profile)
        else:
            visit.edit(carried.viewer.rate(film_id, LIKED))


def _afresh_button(visit: Visit, key: str) -> None:
    def start() -> None:
        with state.changing() as changed:
            changed.keep(Profile(_NEW_NAME))
        rerun()

    profile = visit.carried.profile
    if profile.opinions and not profile.began_as:
        st.button(
            "New list",
            icon=":material/playlist_add:",
            key=key,
            on_click=start,
            help="Start a profile with no films. This one stays in the sidebar's menu.",
        )


def _likes(carried: Carried, key: str) -> None:
    viewer = carried.viewer
    if carried.profile.began_as or not viewer.liked_ids:
        st.caption(
            "Three films are enough to start. Articles, accents and small typos don’t matter."
        )
        return
    newest = [film for film in reversed(list(viewer.ratings)) if film in viewer.liked_ids]
    film_chips(
        carried.dataset,
        newest[:_LIKES_SHOWN],
        "Liked films. Click one to remove it",
        "close",
        key,
        lambda film_id: state.set_viewer(state.current_viewer().forget(film_id)),
    )


def _import(visit: Visit, key: str) -> None:
    # A new key empties the uploader, which frees the file and readies it for the next.
    uploader = f"{key}_files_{st.session_state.get('imports', 0)}"
    st.file_uploader(
        "A Letterboxd, IMDb or MovieLens export, or a typed list",
        type=["csv", "zip", "txt", "tsv"],
        accept_multiple_files=True,
        max_upload_size=tables.MAX_BYTES // 10**6,
        key=uploader,
        on_change=_read_uploads,
        args=(uploader,),
        help="Letterboxd: the whole zip. A typed list: one title a line, or title, year, rating.",
    )
    choice, notes = st.session_state.get("import_notes", (None, ()))
    if choice == visit.choice:
        viewer_report.draw(visit.carried, key, notes)


def _read_uploads(uploader: str) -> None:
    if not (files := st.session_state[uploader]):
        return
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    with state.changing() as visit:
        read = import_files([(file.name, file.getvalue()) for file in files])
        if not read.profile.opinions and not read.profile.liked_places:
            raise ReelrouteError(f"There is nothing to import. {' '.join(read.notes)}")
        visit.keep(read.profile)
        st.session_state["import_notes"] = (visit.choice, read.notes)
    rerun()
