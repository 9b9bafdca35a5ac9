"""How far a tour can be trusted: the streets behind it and the proofs, as they arrive."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import streamlit as st
from markupsafe import Markup

from recsys import streets
from recsys.charts.markup import html
from recsys.tours import Proof, Tour, choice_proof, order_proof, wording
from recsys.ui import panel
from recsys.ui.reruns import rerun

_POLL_S = 0.5
# Proofs wait for a pause, so that they do not compete with a slider that is still moving.
_PAUSE_S = 0.4
_KEY = "proofs of the tour"


class _Prover:
    """One kind of proof, on one thread for all visitors, which bounds the work."""

    def __init__(self, prove: Callable[[Tour], Proof | None]) -> None:
        self._prove = prove
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="proof")
        self.done: WeakKeyDictionary[Tour, Proof | None] = WeakKeyDictionary()

    def submit(self, tour: Tour) -> Future[None]:
        return self._thread.submit(self._run, tour)

    def _run(self, tour: Tour) -> None:
        if tour not in self.done:
            self.done[tour] = self._prove(tour)


# Apart, so that the quick proof of an order never waits behind the slow one of a choice.
_PROVERS = (_Prover(order_proof), _Prover(choice_proof))


@dataclass
class _Request:
    """A visitor has one at a time, so a tour that was passed over leaves the queue."""

    tour: Tour
    shown_at: float = field(default_factory=time.monotonic)
    jobs: list[Future[None]] = field(default_factory=list)


def _ask_for_proofs(tour: Tour) -> None:
    request: _Request | None = st.session_state.get(_KEY)
    if request is None or request.tour is not tour:
        for job in request.jobs if request else []:
            job.cancel()
        request = st.session_state[_KEY] = _Request(tour)
    if not request.jobs and time.monotonic() - request.shown_at > _PAUSE_S:
        request.jobs = [prover.submit(tour) for prover in _PROVERS]
    for job in request.jobs:
        if job.done():
            job.result()  # A proof that failed must not look as if it were still running.


def is_proving(tour: Tour) -> bool:
    """Whether a proof is still to come."""
    return not all(tour in prover.done for prover in _PROVERS)


def proofs(tour: Tour) -> list[Proof]:
    """What has been proved so far."""
    return [proof for prover in _PROVERS if (proof := prover.done.get(tour))]


def draw(tour: Tour, streets_version: Hashable, *, proofs_shown_elsewhere: bool) -> None:
    """The tour in a line, with badges that keep themselves up to date.

    The page is drawn again when streets arrive, and if need be when the proofs end.
    """
    must_redraw = proofs_shown_elsewhere and is_proving(tour)
    st.fragment(_line)(tour, streets_version, must_redraw)


def _line(tour: Tour, streets_version: Hashable, redraw_when_proved: bool) -> None:
    _ask_for_proofs(tour)
    proving = is_proving(tour)
    has_new_streets = tour.travel.pending and streets.version() != streets_version
    if has_new_streets or (redraw_when_proved and not proving):
        rerun()
    badges = [_basis_badge(tour)]
    for proof in proofs(tour):
        look = ("verified", "green") if proof.optimal else ("data_thresholding", "gray")
        badges.append(_badge(proof.label, *look, proof.claim))
    if proving:
        badges.append(_badge("Proving…", "hourglass_top", "gray", "Checking for a better tour."))
    panel.draw(
        "status of the tour",
        html(t'<p class="status"><b>{wording.summary(tour)}</b> {badges}</p>'),
        rerun_every_s=_POLL_S if proving or tour.travel.pending else 0,
    )


def _basis_badge(tour: Tour) -> Markup:
    why = wording.basis(tour)
    if tour.travel.pending:
        return _badge("Estimate, streets on their way", "sync", "orange", why)
    if tour.estimated_legs:
        label = "Partly an estimate" if tour.on_streets else "Straight-line estimate"
        return _badge(label, "straighten", "orange", why)
    return _badge("Real streets", "add_road", "blue", why)


def _badge(label: str, icon: str, colour: str, tip: str) -> Markup:
    mark = panel.icon(icon)
    return html(t'<span class="badge {colour}" tabindex="0" data-tip="{tip}">{mark}{label}</span>')
