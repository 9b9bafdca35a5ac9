"""The parts of the Neighbours page."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from recsys.charts import neighbours as charts
from recsys.charts.markup import html
from recsys.datasets import Dataset
from recsys.datasets.matching import title_index
from recsys.recommend.items import similar_films
from recsys.recommend.neighbours import Neighbours, UserNeighbours, common_ratings, links_between
from recsys.recommend.similarity import Measure, likeness
from recsys.ui import panel, widgets
from recsys.ui.text import plain
from recsys.viewers import History
from recsys.wording import counted

HEIGHT = 370
IN_NETWORK = 16
_LISTED = 6
_CHOSEN = "chosen_neighbour"


def chosen_user(dataset: Dataset, near: Neighbours) -> int:
    """The position of the neighbour to look at: the last one clicked, or else the closest."""
    clicked = dataset.user_ids[near.users] == st.session_state.get(_CHOSEN)
    return int(near.users[np.argmax(clicked)])


def network(dataset: Dataset, near: Neighbours, model: UserNeighbours, chosen: int) -> None:
    """The closest neighbours around the viewer. A click chooses one."""

    def choose(user_id: str) -> None:
        st.session_state[_CHOSEN] = int(user_id)

    shown = near.closest(IN_NETWORK)
    picture = charts.network(
        shown, dataset.user_ids, links_between(dataset, shown.users, model), chosen
    )
    caption = (
        f"The closest {len(shown.users)} of {len(near.users):,}. Nearer is more similar, larger "
        "has more films in common, and dashes join each to their best match. Click one."
    )
    panel.draw("network", panel.captioned(picture, caption), choose)


def table(dataset: Dataset, near: Neighbours) -> None:
    """Every neighbour with their attributes. A click chooses one."""
    rows = near.table(dataset).merge(dataset.users, how="left")

    def choose() -> None:
        for row in st.session_state["neighbour_table"].selection.rows:
            st.session_state[_CHOSEN] = rows["user_id"].iat[row]

    st.dataframe(
        rows,
        hide_index=True,
        height=HEIGHT,
        key="neighbour_table",
        on_select=choose,
        selection_mode="single-row",
        column_config={
            "user_id": st.column_config.NumberColumn("User", format="%d"),
            "similarity": st.column_config.NumberColumn("Similarity", format="%.3f"),
            "overlap": "In common",
            **{name: name.title() for name in ("age", "gender", "occupation")},
        },
    )
    st.caption("Similarity is after shrinkage. Tick a row to compare ratings.")


def comparison(dataset: Dataset, history: History, user: int, measure: Measure) -> None:
    """One neighbour's ratings against the viewer's, with the measures beside them."""
    users = dataset.users
    facts = (users[key].iat[user] for key in ("gender", "age", "occupation") if key in users)
    about = " · ".join(str(fact) for fact in facts if not pd.isna(fact))
    user_id, common = int(dataset.user_ids[user]), common_ratings(dataset, history, user)
    figures = [_figure("In common", str(len(common.films)), "Films that you both rated.")]
    for shown in dict.fromkeys([Measure.PEARSON, Measure.EUCLIDEAN, measure]):
        value = likeness(dataset, history, shown).similarity[user]
        figures.append(
            _figure(shown.title(), f"{value:.2f}", "Before shrinkage. 1 is a perfect match.")
        )
    picture = panel.captioned(
        charts.agreement(common, dataset.labels, user_id, dataset.rating_step),
        "Each point is a film. On the line you agree; above it, they liked it more.",
    )
    panel.draw(
        "comparison",
        html(
            t'<p><b>User {user_id}</b> <span class="muted">{about}</span></p>'
            t'<dl class="figures">{figures}</dl>{picture}'
        ),
    )


def _figure(name: str, value: str, meaning: str) -> Markup:
    return html(t'<div><dt tabindex="0" data-tip="{meaning}">{name}</dt><dd>{value}</dd></div>')


def _film_table(columns: Mapping[str, Iterable[object]]) -> Markup:
    head = [html(t"<th>{name}</th>") for name in columns]
    rows = [
        html(t"<tr>{[html(t'<td>{cell}</td>') for cell in row]}</tr>")
        for row in zip(*columns.values(), strict=True)
    ]
    return html(t"<table><tr>{head}</tr>{rows}</table>")


def additions(dataset: Dataset, history: History, user: int, hidden: frozenset[int]) -> None:
    """What one neighbour likes and the viewer has not seen."""
    theirs = History.of_row(dataset, user)
    seen = np.concatenate([history.films, dataset.film_positions(hidden)])
    new = np.isin(theirs.films, np.setdiff1d(theirs.liked, seen))
    films, stars = theirs.films[new], theirs.ratings[new]
    top = np.lexsort((-dataset.like_counts[films], -stars))[:_LISTED]
    caption, table = "You have seen every film that they like. Click another neighbour.", Markup()
    if len(top):
        caption = f"The best of {counted(len(films), 'film')} that they like and you have not seen."
        table = _film_table(
            {
                "Film": [dataset.labels[film] for film in films[top]],
                "Their rating": [f"{rating:g}" for rating in stars[top]],
            }
        )
    heading = html(t"<h3>What user {dataset.user_ids[user]} would add</h3>")
    panel.draw("additions", heading + panel.captioned(table, caption))


def films_alike(dataset: Dataset, history: History) -> None:
    """The films most like any film, at first the viewer's favourite."""
    st.subheader("Similar films", anchor=False)
    favourites = history.films[history.ratings == history.ratings.max(initial=0)]
    pool = favourites if len(favourites) else np.arange(len(dataset.films))
    film = int(pool[np.argmax(dataset.like_counts[pool])])
    typed = st.text_input(
        "Film",
        placeholder=f"{dataset.labels[film]}, or type another",
        icon=":material/search:",
        max_chars=200,
        label_visibility="collapsed",
        **widgets.held("nb_film", ""),
    )
    if typed.strip():
        found = title_index(dataset).search(typed, 1)
        if not found:
            st.info(
                f"No film in {plain(dataset.name)} is called “{plain(typed)}”. Try fewer words."
            )
            return
        film = int(dataset.film_positions(found)[0])
    alike = similar_films(dataset, int(dataset.film_ids[film]), _LISTED)
    if alike.empty:
        st.info(f"Nobody likes {plain(dataset.labels[film])} yet. Type another film.")
        return
    table = _film_table(
        {
            "Film": [dataset.labels[other] for other in dataset.film_positions(alike["film_id"])],
            "Similarity": [f"{value:.2f}" for value in alike["similarity"]],
            "Fans in common": [f"{count:,}" for count in alike["common_likes"]],
        }
    )
    caption = f"Films that the fans of {dataset.labels[film]} also like."
    panel.draw("similar films", panel.captioned(table, caption))
