"""Pictures of who shares a taste."""

import numpy as np
from markupsafe import Markup

from recsys.arrays import Floats, Ints
from recsys.charts import plot
from recsys.charts.markup import html
from recsys.charts.plot import Axis, Plot
from recsys.charts.theme import ACCENT, BLUE, FAINT
from recsys.recommend.neighbours import CommonRatings, Neighbours

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# Dark enough for white text.
_CHOSEN, _OTHER, _VIEWER = "#B85000", "#2477B3", "#5B616B"


def _angles(links: Floats) -> Floats:
    """Evenly spaced, so that nothing overlaps, and with users who are alike side by side."""
    order = np.arange(len(links))
    if len(links) > 3:
        _, vectors = np.linalg.eigh(np.diag(links.sum(axis=1)) - links)
        order = np.argsort(np.argsort(np.arctan2(vectors[:, 2], vectors[:, 1])))
    return np.pi / 2 - 2 * np.pi * order / len(links)


def _person(name: object, radius: float, colour: str) -> Markup:
    return html(
        t'<circle r="{radius:.1f}" fill="{colour}"/><text class="inside" y="4">{name}</text>'
    )


def network(near: Neighbours, user_ids: Ints, links: Floats, chosen: int) -> Markup:
    """The viewer amid their neighbours, each joined to the other neighbour most like them.

    A neighbour's choice is their id.
    """
    radius = 1 - 0.42 * (near.similarity - near.similarity.min()) / (np.ptp(near.similarity) or 1)
    angle = _angles((links + links.T) / 2)
    spots = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    ties = np.stack([spots, spots[links.argmax(axis=1)]], axis=1)[links.max(axis=1) > 0]
    on = Plot(Axis(-1.14, 1.14), Axis(-1.14, 1.14))
    marks = [
        on.lines(np.stack([np.zeros_like(spots), spots], axis=1), FAINT, 1.5),
        on.lines(ties, BLUE, 0.8, dashes="3 3"),
        on.at(0, 0, _person("You", 26, _VIEWER)),
    ]
    sizes = 14 + 6 * near.overlap / near.overlap.max()
    for user, (x, y), size, similarity, overlap in zip(
        near.users, spots, sizes, near.similarity, near.overlap, strict=True
    ):
        user_id = user_ids[user]
        tip = f"User {user_id}\nSimilarity {similarity:.2f}\n{overlap} films in common"
        person = _person(user_id, size, _CHOSEN if user == chosen else _OTHER)
        marks.append(on.at(x, y, plot.button(person, tip, user_id, pressed=user == chosen)))
    return on.figure(marks, "You and your closest neighbours", kind="bare")


def agreement(common: CommonRatings, labels: list[str], user_id: int, lowest: float) -> Markup:
    """Each film that both rated as a point. Films with equal ratings fan out around their spot."""
    order = np.lexsort((common.theirs, common.mine))
    films, mine, theirs = (column[order] for column in common)
    spot = mine + 1j * theirs
    nth = np.arange(len(spot)) - np.searchsorted(spot, spot)
    reach = np.sqrt(nth) * min(0.075, 0.42 * lowest / np.sqrt(nth.max(initial=1)))
    spot = spot + reach * np.exp(1j * nth * _GOLDEN_ANGLE)
    tips = [
        f"{labels[film]}\nYou {own:g}, they {other:g}"
        for film, own, other in zip(films.tolist(), mine.tolist(), theirs.tolist(), strict=True)
    ]
    ends, stars = (lowest - 0.5, 5.5), {float(star): str(star) for star in range(1, 6)}
    on = Plot(Axis(*ends, "Your rating", stars), Axis(*ends, f"User {user_id}’s rating", stars))
    marks = [
        on.lines([np.column_stack([ends, ends])], FAINT, 2),
        on.dots(spot.real, spot.imag, 3.5, f"{ACCENT}D9", tips),
    ]
    return on.figure(marks, f"Your ratings against those of user {user_id}", kind="short")
