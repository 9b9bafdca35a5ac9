"""Which likes go together?"""

from dataclasses import replace

import streamlit as st

from recsys.rules import TooManyRulesError, recent
from recsys.ui import live, rule_controls, rule_list, rule_pictures, state, widgets
from recsys.ui.text import plain

VIEWS = [*rule_pictures.PICTURES, "Table"]

dataset, viewer = state.current_dataset(), state.current_viewer()
widgets.heading("Rules", "Which likes go together?", rule_controls.PREFIX)

sliders = st.grid(4, min_column_width=150, gap=("xsmall", "medium"))
toolbar = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
with st.spinner("Choosing a support that suits this data set…"):
    opening = recent.opening_request(dataset)
filters = toolbar.container(
    horizontal=True, vertical_alignment="bottom", gap="xsmall", key="filters"
)
more = toolbar.popover("More", icon=":material/tune:").container(width=300)
with sliders:
    rule_controls.thresholds(dataset, opening, more)
with filters:
    wanted = rule_controls.search(dataset, viewer, more)
rule_controls.report_unknown(dataset, wanted)


def draw_results() -> None:
    request = rule_controls.chosen_request(dataset)
    # A spinner starts a thread and sends two elements, even if it is never seen.
    if recent.is_at_hand(dataset, request):
        draw_rules(request)
    else:
        with st.spinner("Mining and sorting the rules…", show_time=True):
            draw_rules(request)


def draw_rules(request: recent.Request) -> None:
    search = replace(wanted, like_above=request.like_above)
    try:
        found = recent.find(dataset, request, search)
    except TooManyRulesError as error:
        rule_controls.refusal(error, request)
        return
    rule_list.tally(dataset, request, search, found)
    if not found.rules:
        st.info(plain(rule_list.why_none(request, search, found)), icon=":material/search_off:")
        return
    left, right = st.columns(2, gap="medium")
    view = right.segmented_control(
        "View",
        VIEWS,
        default=VIEWS[0],
        required=True,
        size="small",
        label_visibility="collapsed",
        **live.held("rl_view", VIEWS[0]),
    )
    if view == "Table":
        rule_list.table(found, (request, search))
        return
    with left:
        rule_list.sentences(found, search.order, (request, search))
    with right:
        rule_pictures.PICTURES[view](dataset, request, search)


live.results(draw_results)
widgets.next_page("places", "Next: where were these films shot?")
