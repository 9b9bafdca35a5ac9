"""Training from a page: the settings, the job's live progress, and who a visitor says they are."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from recsys.charts import models as charts
from recsys.datasets import Dataset
from recsys.errors import ReelrouteError
from recsys.predict import jobs, serving
from recsys.predict.attributes import AGE_BANDS, attributes_note, user_attributes
from recsys.predict.interface import Model, Person, Predictor
from recsys.predict.jobs import Job, State
from recsys.predict.networks import Network
from recsys.predict.registry import PREDICTORS
from recsys.recommend.interface import Recommender
from recsys.ui import live, state
from recsys.ui.reruns import rerun
from recsys.ui.text import plain
from recsys.ui.viewer_cookie import visitor_secret
from recsys.ui.widgets import chart, held, shared_server

SHARED_UP_TO = 1_500_000
"""On a server that strangers can reach, larger data sets are not trained on from a page."""

_Stops = dict[str, Any]

_UNSAID = "Not given"
_EMBEDDINGS = {"Walks": "metapath2vec", "Plain": "plain", "None": "none"}
_RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1]
_SLIDERS: dict[str, tuple[str, list[Any], str]] = {
    "dimension": ("Dimensions", [4, 8, 16, 32, 64, 128], "The length of each vector."),
    "width": ("Network width", [16, 32, 64, 128, 256, 516], "Units in the first of three layers."),
    "penalty": ("Penalty", [0.0, 1.0, 4.0, 10.0, 25.0, 60.0], "Higher learns less by heart."),
    "epochs": ("Most epochs", [1, 2, 5, 10, 20, 50, 100], "Training stops sooner if it stalls."),
    "rank": ("Factors", [4, 10, 20, 30, 48, 64], "How many tastes the model tells apart."),
    "sweeps": ("Most sweeps", [20, 50, 100, 200, 300, 500], "More draws give steadier answers."),
    "neighbours": ("Similar films", [5, 15, 30, 60, 120], "How many speak for a film."),
    "shrinkage": ("Shrinkage", [0.0, 20.0, 50.0, 125.0], "Higher distrusts rarely rated films."),
}
_EXPERT_SLIDERS: dict[str, tuple[str, list[Any], str]] = {
    "learning_rate": ("Learning rate", _RATES, "The step size for layers and attributes."),
    "id_rate": ("Learning rate of ids", _RATES, "The step size for users’ and films’ own vectors."),
    "noise": ("Noise", [0.0, 0.02, 0.05, 0.1, 0.2], "Shakes the vectors, against overfitting."),
    "seed": ("Seed", list(range(10)), "Another seed shows how much is chance."),
}


def _sliders(name: str, sliders: dict[str, tuple[str, list[Any], str]]) -> dict[str, _Stops]:
    """Draw those of `sliders` that the predictor has, each starting at its default."""
    stops = {}
    for setting, (title, options, help_) in sliders.items():
        usual = getattr(PREDICTORS[name].predictor, setting, None)
        if usual is not None and (name, setting) not in {("pmf", "width"), ("itemcf", "seed")}:
            choices = {f"{option:g}": option for option in sorted({*options, usual})}
            keeping = live.held(f"model_{name}_{setting}", f"{usual:g}")
            st.select_slider(title, list(choices), f"{usual:g}", help=help_, **keeping)
            stops[setting] = choices
    return stops


def settings_controls() -> tuple[str, Callable[[], Predictor]]:
    """A predictor's label, and what reads the predictor with its settings from the controls."""
    names = {entry.label: name for name, entry in PREDICTORS.items()}
    with st.grid(2, min_column_width=130, gap=("xsmall", "medium")):
        title = st.selectbox(
            "Model",
            list(names),
            list(names).index("MRIAE"),
            help="What to train on the data set chosen in the sidebar.",
            **held("model_name", "MRIAE"),
        )
        name, usual = names[title], PREDICTORS[names[title]].predictor
        values: dict[str, Any] = {}
        if isinstance(usual, Network) and usual.embedding != "none":
            at = list(_EMBEDDINGS.values()).index(usual.embedding)
            kind = st.selectbox(
                "Attribute vectors",
                list(_EMBEDDINGS),
                at,
                help="From metapath2vec’s walks, learned with the rest, or left out.",
                **held(f"model_{name}_embedding", list(_EMBEDDINGS)[at]),
            )
            values["embedding"] = _EMBEDDINGS[kind]
        stops = _sliders(name, _SLIDERS)
    if name != "itemcf":
        with (
            st.expander("More settings", icon=":material/tune:", type="compact"),
            st.grid(2, min_column_width=130, gap=("xsmall", "medium")),
        ):
            stops |= _sliders(name, _EXPERT_SLIDERS)

    def read() -> Predictor:
        slid = {key: stops[key][st.session_state[f"model_{name}_{key}"]] for key in stops}
        predictor: Predictor = replace(usual, **values, **slid)
        # Kept apart from the widgets, which other views of the page do not draw.
        st.session_state["trained_here"] = title, predictor
        return predictor

    return title, read


def _owner() -> str:
    return str(
        st.session_state.setdefault(
            "job_owner", hashlib.sha256(visitor_secret().encode()).hexdigest()[:16]
        )
    )


def _start(dataset: Dataset, predictor: Predictor, title: str) -> None:
    try:
        if shared_server() and len(dataset.ratings) > SHARED_UP_TO:
            raise ReelrouteError(f"{dataset.name} is too large to train on from a shared server.")
        if shared_server() and any(job.owner == _owner() for job in jobs.running()):
            raise ReelrouteError("You have a model in training. Wait for it, or cancel it.")
        jobs.start(dataset, predictor, title, _owner())
    except ReelrouteError as error:
        st.toast(plain(str(error)), icon=":material/error:", duration="long")


def _progress(job: Job, key: str) -> None:
    step = job.latest
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(step.done or 0.0, 1.0), f"{job.label}: {plain(step.stage.lower())}…")
        st.button(
            "Cancel",
            icon=":material/close:",
            key=f"cancel_{key}_{job.log.stem}",
            on_click=job.cancel,
            disabled=shared_server() and job.owner != _owner(),
            help="Stop this training and keep nothing of it.",
        )


def _curve(job: Job | None) -> None:
    # A blend trains several machines in turn. The first shows how they learn.
    points = [step for step in job.curve if step.stage == job.curve[0].stage] if job else []
    if len(points) > 1:
        epochs = [step.epoch for step in points]
        series: dict[str, charts.Line] = {
            "Validation": (epochs, [step.validation_rmse for step in points]),
            "Training": (epochs, [step.train_rmse for step in points]),
        }
        chart(
            charts.lines(series, "Passes over the ratings", height=300),
            "Validation is the error on ratings that the model does not learn from.",
            "live_curve",
        )


@st.fragment(run_every=1.0)
def _follow(dataset: Dataset, predictor: Predictor, key: str, with_curve: bool) -> None:
    job = jobs.find(dataset, predictor)
    if job is None or job.state is not State.RUNNING:
        rerun()
    _progress(job, key)
    if with_curve:
        _curve(job)


def model_or_training(
    dataset: Dataset, predictor: Predictor, title: str, key: str, *, with_curve: bool = False
) -> Model | None:
    """The trained model. Until there is one, a button to train it, or the job's progress."""
    job = jobs.find(dataset, predictor)
    if model := serving.ready(dataset, predictor):
        return model
    if job and job.state is State.RUNNING:
        _follow(dataset, predictor, key, with_curve)
        return None
    if job and job.state is State.FAILED:
        st.error(plain(job.problem), icon=":material/error:")
    said = "Training was cancelled. " if job and job.state is State.CANCELLED else ""
    st.caption(f"{said}{title} is not yet trained on {plain(dataset.name)} with these settings.")
    st.button(
        f"Train {title}",
        type="primary",
        icon=":material/play_arrow:",
        key=f"train_{key}",
        on_click=_start,
        args=(dataset, predictor, title),
        help="It trains in the background. You can reload or leave the page.",
    )
    return None


def train_here(dataset: Dataset) -> None:
    """The settings, beside their job or their trained model."""
    left, right = st.columns([2, 3], gap="large")
    with left:
        title, chosen_predictor = settings_controls()
        if lacking := attributes_note(dataset):
            st.caption(plain(lacking))
    with right:
        live.results(lambda: _training_of(dataset, chosen_predictor(), title))


def _training_of(dataset: Dataset, predictor: Predictor, title: str) -> None:
    model = model_or_training(dataset, predictor, title, "here", with_curve=True)
    job = jobs.find(dataset, predictor)
    if model:
        errors = [s.validation_rmse for s in job.curve if s.validation_rmse] if job else []
        score = f" Its best validation RMSE was {min(errors):.4f}." if errors else ""
        done = f"{title} is trained on {plain(dataset.name)}.{score}"
        st.success(done, icon=":material/check:")
        _curve(job)
    if any(not job or other.log != job.log for other in jobs.running(dataset)):
        _follow_others(dataset, job)


@st.fragment(run_every=2.0)
def _follow_others(dataset: Dataset, shown: Job | None) -> None:
    for job in jobs.running(dataset):
        if not shown or job.log != shown.log:
            _progress(job, "other")


def person_controls(dataset: Dataset, key: str) -> Person:
    """Optional gender, age and occupation, as far as the data set knows of them."""
    said: dict[str, Any] = {}
    for attribute in user_attributes(dataset):
        chosen = st.selectbox(
            attribute.name.capitalize(),
            [_UNSAID, *attribute.values],
            help="Optional, and never saved. It matters most while you have few ratings.",
            key=f"{key}_{attribute.name}",
        )
        st.session_state.setdefault("defaults", {})[f"{key}_{attribute.name}"] = _UNSAID
        if chosen != _UNSAID:
            said[attribute.name] = AGE_BANDS[chosen] if attribute.name == "age" else chosen
    if lacking := attributes_note(dataset):
        st.caption(plain(lacking))
    return Person(**said)


def recommender_controls(name: str) -> Recommender:
    """A predictor as a method of the Recommendations page, with a way to train it."""
    dataset, entry = state.current_dataset(), PREDICTORS[name]
    person = person_controls(dataset, f"rec_{name}")
    with st.container():
        model_or_training(dataset, entry.predictor, entry.label, name)
    return serving.PredictedRatings(name, person, train=False)
