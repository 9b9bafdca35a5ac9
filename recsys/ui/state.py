"""The visitor's data set and viewer, which hold on every page, through a reload and in a link.

Call the functions that change them from a widget's callback.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from recsys import settings
from recsys.datasets import Dataset
from recsys.datasets.library import stored_datasets
from recsys.errors import ReelrouteError
from recsys.ui import loading
from recsys.ui.text import plain
from recsys.ui.viewer_cookie import visitor_secret
from recsys.viewers import Viewer
from recsys.viewers.store import ProfileStore
from recsys.viewers.visit import Choice, ChoiceKind, Visit

_KINDS: tuple[ChoiceKind, ...] = get_args(ChoiceKind)
_LINK_KEYS = (*_KINDS, "data")


@dataclass
class _Session:
    """`asked` is who the first link named. It is opened once there is a data set.

    `dataset` is checked against its source once a run, however many parts of a page ask for it.
    """

    store: ProfileStore
    data: str = ""
    asked: Choice | None = None
    dataset: Dataset | None = None
    visit: Visit | None = None
    problem: str = ""


def _session() -> _Session:
    if "visitor" not in st.session_state:
        store = ProfileStore(settings.data_dir() / "profiles.sqlite", visitor_secret())
        st.session_state["visitor"] = _Session(store)
        with _reporting():
            _read_link(st.session_state["visitor"])
    session: _Session = st.session_state["visitor"]
    return session


@contextmanager
def _reporting() -> Iterator[None]:
    """Keep a failure for `refresh` to show, so that the page under it is still drawn."""
    try:
        yield
    except ReelrouteError as error:
        _session().problem = str(error)


def _read_link(session: _Session) -> None:
    """A link that names nobody continues the last visit."""
    link = {key: st.query_params[key] for key in _LINK_KEYS if key in st.query_params}
    asked_data = link.get("data")
    if not link.keys() & set(_KINDS):
        last = dict(parse_qsl(session.store.last_link()))
        link = last | link
        # A user's id holds only in the data set that it was chosen in.
        if link.get("data") != last.get("data") or link.get("data", "") not in {"", *_sources()}:
            link.pop("user", None)
        if link.get("profile") not in session.store.listing():
            link.pop("profile", None)
    session.asked = next((Choice(kind, link[kind]) for kind in _KINDS if kind in link), None)
    session.data = _checked(asked_data) if asked_data else link.get("data", "")


def _default_name() -> str:
    return Path(settings.default_data()).expanduser().resolve().name.removesuffix(".zip").lower()


def _sources() -> dict[str, str]:
    """All that a visitor may load, by name. What a visitor sends is only ever a key here."""
    return {name: name for name in stored_datasets()} | {_default_name(): settings.default_data()}


def _checked(name: str) -> str:
    if name.lower() not in _sources():
        raise ReelrouteError(f"There is no data set named “{name[:60]}” on this server.")
    return name.lower()


def dataset_names() -> list[str]:
    """The names that `set_dataset` takes."""
    return sorted(_sources())


def dataset_name() -> str:
    """The chosen data set's name, without loading it. A removed one gives way to the default."""
    return _session().data if _session().data in _sources() else _default_name()


def current_dataset() -> Dataset:
    """The chosen data set. Without one, the page stops here and says how to supply it."""
    session = _session()
    if session.dataset is None:
        session.dataset = loading.dataset_or_stop(_sources()[dataset_name()])
    return session.dataset


def current_visit() -> Visit:
    """Who is watching, with their profiles. Change it only inside `changing`."""
    session, dataset = _session(), current_dataset()
    if session.visit is None:
        session.visit = Visit(session.store, dataset)
        if session.asked:
            with _reporting():
                session.visit.open(session.asked)
                if session.visit.is_saved:
                    session.store.remember_link(urlencode(link()))
    session.visit.move_to(dataset)
    return session.visit


def current_viewer() -> Viewer:
    """Who is watching."""
    return current_visit().carried.viewer


def viewer_name() -> str:
    """As in "User 87" or a profile's name. It is a visitor's text: show it through `plain`."""
    return current_visit().carried.profile.name


def link() -> dict[str, str]:
    """The query parameters that name the viewer, and the data set unless it is the default."""
    visit, name = _session().visit, dataset_name()
    who = {str(visit.choice.kind): visit.choice.value} if visit else {}
    return who | ({} if name == _default_name() else {"data": name})


def _write_link() -> None:
    wanted = link()
    for key in _LINK_KEYS:
        if key in wanted and st.query_params.get(key) != wanted[key]:
            st.query_params[key] = wanted[key]
        elif key not in wanted and key in st.query_params:
            del st.query_params[key]


@contextmanager
def changing() -> Iterator[Visit]:
    """Change the visit. The link follows, and a failure becomes one message on the page."""
    visit = current_visit()
    before = visit.choice
    with _reporting():
        yield visit
        if visit.choice != before:
            _write_link()
            visit.store.remember_link(urlencode(link()))


def snapshot() -> object:
    """A value that differs whenever the sidebar would."""
    visit = current_visit()
    return visit.choice, visit.carried, dict(visit.profiles), _session().problem


def refresh() -> None:
    """Once a run: catch up with other tabs, restore the link, and show what went wrong."""
    _session().dataset = None
    visit, session = current_visit(), _session()
    with _reporting():
        visit.refresh()
    _write_link()
    if session.problem:
        st.error(plain(session.problem), icon=":material/error:")
        session.problem = ""


def set_viewer(viewer: Viewer) -> None:
    """Record an edit of the viewer's taste. It is saved at once, and `undo` takes it back."""
    with changing() as visit:
        visit.edit(viewer)


def watch_user(user_id: int | str) -> None:
    """Watch as a MovieLens user."""
    with changing() as visit:
        visit.open(Choice("user", str(user_id)))


def can_undo() -> bool:
    """Whether there is an edit to take back."""
    return current_visit().can_undo


def undo() -> None:
    """Take back the last edit."""
    with changing() as visit:
        visit.undo()


def set_dataset(name: str) -> None:
    """Choose one of `dataset_names`. Anything else, a path above all, is refused."""
    session = _session()
    with _reporting():
        session.data, session.dataset = _checked(name), None
        # Nothing is loaded here, so the user's id is left out: it belongs to the old data set.
        kept = {key: value for key, value in link().items() if key != "user"}
        session.store.remember_link(urlencode(kept))
