"""What should I watch, and why?"""

import streamlit as st

from recsys.models import DEFAULT_MODEL, Picks, pick_films
from recsys.predict.registry import PREDICTORS
from recsys.recommend.ranking import Preferences
from recsys.spreadsheet import to_csv
from recsys.ui import film_cards, live, methods, state, viewer_ratings, widgets
from recsys.ui.text import plain
from recsys.ui.widgets import held
from recsys.wording import counted

NOTHING = "Nothing"
THIN_EVIDENCE = 5

dataset, viewer = state.current_dataset(), state.current_viewer()
widgets.heading("Recommendations", "What should I watch, and why?", ("rec_", "nb_"))
names = {title: name for name, title in methods.TITLES.items()}
years = dataset.films["year"].dropna()
all_years = (int(years.min()), int(years.max())) if years.nunique() > 1 else None

with st.grid(6, min_column_width=140, gap=("xsmall", "small")):
    first = st.selectbox(
        "Method",
        list(names),
        help="Best match ranks best on held-out ratings. Below Most liked come rating predictors.",
        **held("rec_method", methods.TITLES[DEFAULT_MODEL]),
    )
    second = st.selectbox(
        "Compare with",
        [NOTHING, *names],
        help="Show a second method's list beside the first.",
        **held("rec_versus", NOTHING),
    )
    st.multiselect(
        "Genres",
        list(dataset.genres),
        placeholder="Any",
        help="Keep films that have any of these genres.",
        **live.held("rec_genres", []),
    )
    if all_years:
        st.slider(
            "Years",
            *all_years,
            all_years,
            help="Keep films released in these years.",
            **live.held("rec_years", all_years),
        )
    st.slider(
        "Popular to obscure",
        -1.0,
        1.0,
        0.0,
        0.1,
        format="%.1f",
        help="Left favours well-known films, and right hidden gems.",
        **live.held("rec_obscurity", 0.0),
    )
    st.slider(
        "Variety",
        0.0,
        1.0,
        0.0,
        0.1,
        format="%.1f",
        help="Further right, a film loses more for sharing genres with those above it.",
        **live.held("rec_variety", 0.0),
    )

shown = [names[title] for title in dict.fromkeys([first, second]) if title != NOTHING]
with (
    st.expander(
        "List length and method settings",
        # A predictor may need training, and the button for that is in here.
        expanded=any(name in PREDICTORS for name in shown),
        icon=":material/tune:",
        type="compact",
    ),
    st.grid(4, min_column_width=170, gap=("xsmall", "medium"), vertical_alignment="center"),
):
    st.slider("Films", 1, 48, 12, help="The length of the list.", **live.held("rec_n", 12))
    models = {name: methods.controls(name) for name in shown}


def preferences() -> Preferences:
    chosen = st.session_state
    span = all_years and chosen["rec_years"]
    first_year, last_year = span if span and span != all_years else (None, None)
    return Preferences(
        tuple(chosen["rec_genres"]),
        first_year,
        last_year,
        chosen["rec_obscurity"],
        chosen["rec_variety"],
    )


def explain(picks: Picks, n: int, wanted: Preferences) -> None:
    """Say why a list is short, empty or not to be trusted."""
    filtered = bool(wanted.genres) or wanted.first_year is not None
    if picks.note:
        st.info(plain(picks.note), icon=":material/info:")
    elif len(picks.films) < n:
        found = f"Only {counted(len(picks.films), 'film')}" if len(picks.films) else "No film"
        advice = "Widen the genres or the years" if filtered else "Try another method"
        st.info(f"{found} found. {advice} for more.", icon=":material/filter_alt:")
    thin = int((dataset.rating_counts[picks.films] < THIN_EVIDENCE).sum())
    if picks.are_ratings and thin * 2 > len(picks.films):
        st.warning(
            f"This list is mostly noise: {thin} of its films have fewer than {THIN_EVIDENCE} "
            "ratings. Press Reset for a list with more evidence.",
            icon=":material/warning:",
        )


def draw_toolbar(lists: dict[str, Picks]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(lists) == 1:
            st.caption(methods.SUMMARIES[shown[0]])
        else:
            common = set.intersection(*(set(picks.films) for picks in lists.values()))
            st.caption(f"The two lists have {counted(len(common), 'film')} in common.")
        film_cards.undo_button()
        st.download_button(
            "CSV",
            lambda: to_csv(lists[shown[0]].table(dataset)),
            "recommendations.csv",
            "text/csv",
            icon=":material/download:",
            type="tertiary",
            help=f"Download the list of “{first}”.",
            on_click="ignore",
        )


def draw_lists() -> None:
    n, wanted = st.session_state["rec_n"], preferences()
    lists = {
        name: pick_films(dataset, viewer, n, model(), wanted) for name, model in models.items()
    }
    draw_toolbar(lists)
    for column, (name, picks) in zip(st.columns(len(lists)), lists.items(), strict=True):
        with column:
            if len(lists) > 1:
                st.markdown(f"**{methods.TITLES[name]}** :gray[· {methods.SUMMARIES[name]}]")
            explain(picks, n, wanted)
            film_cards.draw(dataset, picks, name)


with st.spinner("Preparing this method…"):
    live.results(draw_lists)

ratings = st.expander("Your ratings", icon=":material/star:", key="ratings_open", on_change="rerun")
if ratings.open:
    with ratings:
        viewer_ratings.draw()
widgets.next_page("neighbours", "Next: who shares your taste?")
