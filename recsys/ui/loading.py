"""Data sets in the server's memory, and the page that shows when one cannot be had."""

import threading
from pathlib import Path

import streamlit as st

from recsys.datasets import Dataset, load_dataset
from recsys.datasets.library import locate
from recsys.datasets.parsed import fingerprint_of
from recsys.errors import ReelrouteError
from recsys.progress import Progress
from recsys.recommend.linear import Linear
from recsys.ui.dataset_sources import supply_missing
from recsys.ui.widgets import progress_bar

_KEPT = 3
_OPENING = "Opening the ratings"
_loaded: dict[str, tuple[Path, Dataset]] = {}
_locks: dict[str, threading.Lock] = {}
_steps: dict[str, tuple[str, float | None]] = {}


def _fresh(data: str) -> Dataset | None:
    """The copy in memory, unless its source has changed."""
    if (entry := _loaded.get(data)) is None:
        return None
    path, dataset = entry
    try:
        return dataset if fingerprint_of(path) == dataset.fingerprint else None
    except ReelrouteError, OSError:
        # A source that is unplugged mid-demo must not take the loaded copy with it.
        return dataset


def ready_dataset(data: str, progress: Progress) -> Dataset:
    """A data set with its default model, loaded once however many visitors ask."""

    def report(step: str, done: float | None) -> None:
        _steps[data] = step, done
        progress(step, done)

    lock = _locks.setdefault(data, threading.Lock())
    # Whoever waits for another's load watches its progress.
    while not lock.acquire(timeout=0.1):
        progress(*_steps.get(data, (_OPENING, None)))
    try:
        return _fresh(data) or _load(data, report)
    finally:
        lock.release()


def _load(data: str, progress: Progress) -> Dataset:
    progress(_OPENING, None)
    path = locate(data, progress)
    dataset = load_dataset(path, progress)
    progress(f"Learning the tastes in {dataset.name}", None)
    Linear().fitted(dataset)
    _loaded[data] = path, dataset
    for oldest in list(_loaded)[:-_KEPT]:
        _loaded.pop(oldest, None)
    return dataset


def dataset_or_stop(data: str) -> Dataset:
    """A data set by name or path. If it cannot be had, the page says how to supply it and stops."""
    if dataset := _fresh(data):
        # In the progress bar's place. Were the page to move up, its controls would lose the focus.
        st.empty()
        return dataset
    # Remembered, or every click on that page would wait for the download to fail again.
    failures = st.session_state.setdefault("load_failures", {})
    if data not in failures:
        try:
            with progress_bar() as progress:
                return ready_dataset(data, progress)
        except ReelrouteError as error:
            failures[data] = str(error)
    return supply_missing(data, failures[data], retry=failures.clear)
