"""The Rules page's pictures, of which one is drawn at a time."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from recsys.charts import rules as charts
from recsys.datasets import Dataset
from recsys.rules import recent
from recsys.rules.browse import Search
from recsys.rules.overview import Cloud
from recsys.rules.recent import Request
from recsys.ui import panel, rule_controls
from recsys.wording import counted


def scatter(dataset: Dataset, request: Request, search: Search) -> None:
    """Support against confidence. A box drawn on it filters the list."""
    found = recent.find(dataset, request, replace(search, spans=()))
    _selectable(
        charts.support_and_confidence(found.cloud, search.spans),
        "Higher is surer, further right is more common, and orange is most surprising."
        + _crowded(found.cloud),
        "support",
        "confidence",
    )


def unseen(dataset: Dataset, request: Request, search: Search) -> None:
    """Confidence in training against that on unseen users."""
    found = recent.find(dataset, request, replace(search, spans=()))
    if (check := found.check) is None:
        st.info(
            "No unseen user likes the premise of any of these rules. Under More, lower the number "
            "of training users.",
            icon=":material/group_off:",
        )
        return
    unknown = len(found.rules) - check.checked
    _selectable(
        charts.train_and_test(check, search.spans),
        f"On average {check.mean_train:.0%} in training and {check.mean_test:.0%} on unseen users. "
        "A drop below the dashed line is overfitting."
        + (f" {counted(unknown, 'rule')} could not be checked." if unknown else "")
        + _crowded(check.cloud),
        "confidence",
        "test_confidence",
    )


def network(dataset: Dataset, request: Request, search: Search) -> None:
    """The films of the first rules. A click on one searches for it."""
    drawn = recent.find(dataset, request, search).network

    caption = (
        f"{counted(len(drawn.rules), 'leading rule')}. An arrow points to what is also liked, "
        "lines that merge are one rule, and orange is the highest lift. Click a film for its rules."
    )
    panel.draw(
        "rule network",
        panel.captioned(charts.film_network(drawn), caption),
        lambda film: rule_controls.show_film(dataset.labels[int(film)]),
    )


def levels(dataset: Dataset, request: Request, _: Search) -> None:
    """What Apriori did at each level."""
    steps = recent.levels(dataset, request)
    pruned, survivors = sum(s.pruned for s in steps), sum(s.frequent for s in steps)
    caption = (
        f"Apriori joins survivors into candidates one film larger. It pruned {pruned:,} without "
        f"counting them, as a part was already too rare, and {survivors:,} reached the support."
    )
    panel.draw("rule levels", panel.captioned(charts.apriori_levels(steps), caption))


PICTURES = {"Scatter": scatter, "Network": network, "Unseen users": unseen, "Levels": levels}


def _crowded(cloud: Cloud) -> str:
    return " Larger dots stand for more rules." if cloud.crowds.max() > 1 else ""


def _selectable(picture: Markup, caption: str, x: str, y: str) -> None:
    panel.draw(
        f"rules by {y}",
        panel.captioned(picture, f"{caption} Drag a box to list its rules."),
        lambda box: rule_controls.select(charts.spans_of(x, y, box)),
    )
