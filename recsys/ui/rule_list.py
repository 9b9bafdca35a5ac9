"""Rules as sentences or as a table, a page at a time, and their download."""

import math
from collections.abc import Hashable, Mapping
from typing import Any
from uuid import uuid4

import streamlit as st
from markupsafe import Markup

from recsys.charts.markup import html, joined
from recsys.datasets import Dataset
from recsys.rules import Rules, recent
from recsys.rules.browse import Search
from recsys.rules.overview import Overview
from recsys.rules.recent import Request
from recsys.spreadsheet import to_csv
from recsys.ui import panel, rule_controls
from recsys.wording import counted, listed

MAX_DOWNLOAD = 250_000
"""The server holds a download in memory. The command streams any number of rules."""

_SENTENCES = 5
_ROWS = 100
_PAGER, _LISTING = "key of the pager", "rules being paged"

# Each measure's heading, format and meaning.
_MEASURES = {
    "count": ("Users", "{:,}", "Training users who like all of the rule’s films."),
    "support": ("Support", "{:.1%}", "Those users as a share of all training users."),
    "confidence": ("Confidence", "{:.1%}", "Of those who like the premise, who like the rest."),
    "lift": ("Lift", "{:.2f}", "Confidence over the share of everybody who likes the conclusion."),
    "leverage": ("Leverage", "{:.3f}", "Support less what chance alone would give."),
    "conviction": ("Conviction", "{:.2f}", "How many times more often chance would be wrong."),
    "improvement": ("Improvement", "{:.1%}", "Confidence gained over the best shorter rule."),
    "test_confidence": ("Unseen", "{:.1%}", "Confidence among users who were not mined."),
    "test_low": ("At least", "{:.1%}", "The low end of the 95% interval for unseen users."),
    "test_high": ("At most", "{:.1%}", "The high end of that interval."),
    "test_users": ("Unseen users", "{:,}", "Unseen users who like the premise."),
}
_IN_SENTENCE = {"count", "confidence", "lift", "test_confidence", "test_users"}


def tally(dataset: Dataset, request: Request, search: Search, found: Overview) -> None:
    """How many rules there are and of what, with the buttons that act on them."""
    shown, users = len(found.rules), request.train_count
    of = f" of {found.searched:,}" if shown < found.searched else ""
    whose = " that fire" if search.viewer is not None else ""
    about = f" with {listed(search.films)}" if search.films else ""
    line = html(
        t"<p><b>{shown:,}{of} {'rule' if found.searched == 1 else 'rules'}</b>{whose}{about} "
        t'<span class="muted">· support {request.min_count:,} of {counted(users, "training user")} '
        t"({100 * request.min_count / users:.3g}%) · "
        t"{counted(len(dataset.users) - users, 'unseen user')}</span></p>"
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        panel.draw("rule tally", line)
        if search.spans:
            st.button(
                "Clear selection",
                icon=":material/deselect:",
                size="small",
                on_click=rule_controls.select,
                args=((),),
            )
        cut = shown > MAX_DOWNLOAD
        st.download_button(
            f"Download the first {MAX_DOWNLOAD:,}" if cut else "Download",
            # Found again on a click, so that no visitor's page keeps millions of rules alive.
            lambda: as_csv(recent.find(dataset, request, search)),
            f"rules-first-{MAX_DOWNLOAD}-of-{shown}.csv" if cut else "rules.csv",
            "text/csv",
            icon=":material/download:",
            type="tertiary",
            size="small",
            disabled=not shown,
            on_click="ignore",
            help="CSV with titles and every measure. `reelroute rules` writes any number of rules.",
        )


def as_csv(found: Overview) -> str:
    """The download's text."""
    return to_csv(found.first(MAX_DOWNLOAD).table())


def why_none(request: Request, search: Search, found: Overview) -> str:
    """Which control to move when there is no rule to show."""
    if not found.searched:
        if found.rules.mining.rules(min_count=request.min_count, max_premise=1):
            return "No rule is that strong. Lower the minimum confidence or lift."
        return (
            f"No two films are both liked by {counted(request.min_count, 'training user')}. "
            "Lower the minimum support."
        )
    if search.spans:
        return "No rule is inside the selection. Clear it, or draw another."
    if search.films or search.genre or search.without:
        return "No rule matches this search. Lower the minimum support, or search for less."
    if search.viewer is not None:
        return (
            "No rule leads from this viewer’s likes to a film that they have not seen. "
            "Lower the minimum support or confidence, or like a few more films."
        )
    return "No rule beats a shorter one, or chance. Under More, stop hiding those that add nothing."


def sentences(found: Overview, order: str, listing: Hashable) -> None:
    """A page of rules in words. Each opens to show all its measures."""
    page = _page(found, _SENTENCES, listing)
    names = page.mining.dataset.names
    columns = {name: getattr(page, name).tolist() for name in ("premise_count", *_MEASURES)}
    items = [
        _sentence(
            [names[film] for film in premise],
            names[conclusion],
            {name: values[row] for name, values in columns.items()},
            order,
        )
        for row, (premise, conclusion) in enumerate(
            zip(page.premise_films(), page.conclusion, strict=True)
        )
    ]
    panel.draw("rule sentences", joined(items))
    _pages(found.rules, _SENTENCES)


def table(found: Overview, listing: Hashable) -> None:
    """A page of rules with every measure."""
    columns: dict[str, Any] = {
        "premise_titles": st.column_config.TextColumn("Liked", width=260, pinned=True),
        "conclusion_title": st.column_config.TextColumn("Also liked", width=180),
    }
    for measure, (heading, pattern, meaning) in _MEASURES.items():
        style = "percent" if "%" in pattern else "localized" if "," in pattern else "%.3f"
        step = 0.001 if "%" in pattern else None
        columns[measure] = st.column_config.NumberColumn(
            heading, help=meaning, format=style, step=step
        )
    rows = _page(found, _ROWS, listing).table()[list(columns)]
    st.dataframe(rows, hide_index=True, column_config=columns, height=370, placeholder="unknown")
    _pages(found.rules, _ROWS)


def _page(found: Overview, size: int, listing: Hashable) -> Rules:
    """The chosen page, which goes back to the first whenever `listing` changes."""
    chosen, shown = st.session_state, hash((listing, size))
    # A new key starts the pager afresh. That is slow to draw, so one on its first page is kept.
    if chosen.get(_LISTING) != shown and chosen.get(chosen.setdefault(_PAGER, "pager"), 1) != 1:
        chosen[_PAGER] = f"pager {uuid4()}"
    chosen[_LISTING] = shown
    page = chosen.get(chosen[_PAGER], 1)
    return found.first(page * size)[(page - 1) * size :]


def _pages(rules: Rules, size: int) -> None:
    st.pagination(math.ceil(len(rules) / size), key=st.session_state[_PAGER])


def _sentence(premise: list[str], conclusion: str, row: Mapping[str, float], order: str) -> Markup:
    liked = Markup(listed([html(t"<b>{name}</b>") for name in premise]))
    unseen = "unknown"
    if row["test_users"]:
        unseen = f"{row['test_confidence']:.0%} of {row['test_users']:,}"
    notes = [f"Among unseen users: {unseen}", f"{row['lift']:.1f}× as likely as anybody"]
    if order in _MEASURES.keys() - _IN_SENTENCE:
        notes.append(f"{_MEASURES[order][0]} {_number(row, order)}")
    facts = [
        html(t'<div data-tip="{meaning}"><dt>{heading}</dt><dd>{_number(row, measure)}</dd></div>')
        for measure, (heading, _, meaning) in _MEASURES.items()
    ]
    people = counted(int(row["premise_count"]), "person", "people")
    return html(
        t'<details class="rr-rule"><summary><span class="share">{row["confidence"]:.0%}</span>'
        t"<span>Of {people} who liked {liked}, {row['count']:,} also liked <b>{conclusion}</b>."
        t"<small>{' · '.join(notes)}</small></span></summary><dl>{facts}</dl></details>"
    )


def _number(row: Mapping[str, float], measure: str) -> str:
    if math.isnan(value := row[measure]):
        return "unknown"
    return "∞" if math.isinf(value) else _MEASURES[measure][1].format(value)
