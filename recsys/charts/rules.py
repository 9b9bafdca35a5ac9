"""Pictures of association rules."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from recsys.arrays import Floats
from recsys.charts import plot
from recsys.charts.markup import html
from recsys.charts.plot import Axis, Plot
from recsys.charts.theme import ACCENT, AMBER, BLUE, FAINT, GREY
from recsys.rules import Level, Rules
from recsys.rules.browse import Span
from recsys.rules.overview import Check, Cloud, Network
from recsys.wording import counted

_LABEL_LETTERS = 22
_LABELLED_LEVELS = 5
_MOST_TICKS = 7
_SUPPORT_TICKS = np.outer(10.0 ** np.arange(-5, 1), [1, 1.5, 2, 3, 5, 7]).ravel()


def support_and_confidence(cloud: Cloud, spans: Sequence[Span]) -> Markup:
    """Support against confidence, coloured by lift. The x values are ``log10(support)``."""
    rules = cloud.rules
    x = np.log10(rules.support)
    ticks = np.log10(_SUPPORT_TICKS[:: 3 if np.ptp(x) > 1.5 else 1])
    if np.ptp(x) < 0.3:
        ticks = np.unique([x.min(), x.max()])
    named = {tick: f"{100 * 10**tick:.3g}%" for tick in ticks.tolist()}
    on = Plot(
        Axis(*_around(x), "Support (log scale)", named), _shares("Confidence", rules.confidence)
    )
    return on.figure(
        [
            *_selection(on, spans, "support", "confidence"),
            _points(on, cloud, x, rules.confidence, plot.shades(rules.lift)),
        ],
        "Rules by support and confidence",
        key=plot.shade_key("Lift", rules.lift),
        kind="boxes",
    )


def train_and_test(check: Check, spans: Sequence[Span]) -> Markup:
    """Confidence in training against that on unseen users, with the diagonal and the means."""
    rules = check.cloud.rules
    ends = np.array([rules.confidence.min(), 1.0])
    on = Plot(
        _shares("Confidence in training", ends),
        _shares("Confidence on unseen users", np.concatenate([ends, rules.test_confidence])),
    )
    return on.figure(
        [
            *_selection(on, spans, "confidence", "test_confidence"),
            _points(on, check.cloud, rules.confidence, rules.test_confidence, f"{BLUE}66"),
            on.lines([np.column_stack([ends, ends])], GREY, 3, dashes="7 9"),
            on.lines([np.column_stack([check.train, check.test])], ACCENT, 3),
        ],
        "Rules by confidence in training and on unseen users",
        key=plot.key({"Same as in training": GREY, "Average": ACCENT}),
        kind="boxes",
    )


def spans_of(x: str, y: str, box: Mapping[str, list[float]]) -> tuple[Span, Span]:
    """The ranges that a box drawn on either scatter stands for."""
    across = [10**end for end in box["x"]] if x == "support" else box["x"]
    return Span(x, min(across), max(across)), Span(y, min(box["y"]), max(box["y"]))


def film_network(network: Network) -> Markup:
    """Films around a ring with their names outside it, so that no line crosses a name.

    A film's choice is its position in the data set.
    """
    rules, dataset = network.rules, network.rules.mining.dataset
    on = Plot(Axis(-1.05, 1.05), Axis(-1.02, 1.02))
    spot_of = dict(zip(network.films, _ring(len(network.films)), strict=True))
    marks = []
    for premise, conclusion, colour, tip in zip(
        rules.premise_films(),
        rules.conclusion,
        plot.shades(rules.lift),
        _descriptions(rules),
        strict=True,
    ):
        curves = _curves(np.array([spot_of[film] for film in premise]), spot_of[conclusion])
        marks += [
            on.lines(curves, colour, 1.6),
            on.arrowhead(curves[0, -2], curves[0, -1], colour, tip),
        ]
    for film, (x, y) in spot_of.items():
        side, shift = ("start", 10) if x > 0 else ("end", -10)
        name = _shortened(dataset.names[film])
        dot = html(
            t'<circle r="5.5" fill="{GREY}"/><text class="{side}" x="{shift}" y="4">{name}</text>'
        )
        marks.append(on.at(x, y, plot.button(dot, dataset.labels[film], film)))
    key = plot.shade_key("Lift", rules.lift)
    return on.figure(marks, "Films joined by the leading rules", key=key, kind="ring")


def apriori_levels(levels: Sequence[Level]) -> Markup:
    """Candidates, pruned and survivors at each level, on a log scale."""
    colours = {"Candidates": GREY, "Pruned": AMBER, "Survivors": BLUE}
    top = math.log10(max(level.candidates for level in levels) + 1) + 0.4
    powers: dict[float, str] = {
        power: f"{10 ** (power % 3)}{' kMG'[power // 3]}".strip() for power in range(12)
    }
    sizes: dict[float, str] = {level.size: str(level.size) for level in levels}
    on = Plot(
        Axis(min(sizes) - 0.5, max(sizes) + 0.5, "Films in the set", sizes),
        Axis(-0.2, top, "Sets of films (log scale)", powers),
    )
    marks = []
    for level in levels:
        counts = (level.candidates, level.pruned, level.frequent)
        for shift, (name, colour), count in zip(
            (-0.28, 0, 0.28), colours.items(), counts, strict=True
        ):
            if not count:
                continue
            x, y = level.size + shift, math.log10(count)
            marks.append(on.box([x - 0.13, x + 0.13], [-0.2, y], colour, f"{name}: {count:,}"))
            if len(levels) <= _LABELLED_LEVELS:
                marks.append(on.at(x, y, html(t'<text y="-5">{count:,}</text>')))
    return on.figure(marks, "Sets of films at each level of Apriori", key=plot.key(colours))


def _around(values: Floats) -> tuple[float, float]:
    margin = max(0.04 * float(np.ptp(values)), 0.01)
    return float(values.min()) - margin, float(values.max()) + margin


def _shares(title: str, values: Floats) -> Axis:
    low, high = _around(values)
    step = next(step for step in (1, 2, 5, 10, 20) if 100 * (high - low) < step * _MOST_TICKS)
    return Axis(low, high, title, {tick / 100: f"{tick}%" for tick in range(0, 101, step)})


def _points(on: Plot, cloud: Cloud, x: Floats, y: Floats, colours: ArrayLike) -> Markup:
    tips = [
        f"{told}\nand {counted(crowd - 1, 'more rule')} close by" if crowd > 1 else told
        for told, crowd in zip(_descriptions(cloud.rules), cloud.crowds.tolist(), strict=True)
    ]
    crowding = np.log(cloud.crowds) / np.log(max(int(cloud.crowds.max()), 20))
    # Few sizes, because dots that look alike are drawn as one.
    radii = (2.5 if cloud.crowds.max() > 20 else 4) + np.rint(3 * crowding)
    return on.dots(x, y, radii, colours, tips)


def _descriptions(rules: Rules) -> list[str]:
    names = rules.mining.dataset.names
    numbers = (rules.conclusion, rules.confidence, rules.lift, rules.test_confidence)
    return [
        "\n+ ".join([names[film] for film in premise])
        + f"\n→ {names[conclusion]}\n{confidence:.0%}, lift {lift:.1f}, unseen "
        + ("unknown" if math.isnan(test) else f"{test:.0%}")
        for premise, conclusion, confidence, lift, test in zip(
            rules.premise_films(), *(column.tolist() for column in numbers), strict=True
        )
    ]


def _selection(on: Plot, spans: Sequence[Span], x: str, y: str) -> list[Markup]:
    """The selected box, if it was drawn on these axes."""
    if [span.measure for span in spans] != [x, y]:
        return []
    (_, *across), (_, *up) = spans
    return [on.box(np.log10(across) if x == "support" else across, up, FAINT)]


def _ring(count: int) -> Floats:
    """Down the right of a circle and up its left, evenly in height so that names stay apart."""
    right = (count + 1) // 2
    heights = [1 - (2 * np.arange(half) + 1) / max(half, 1) for half in (right, count - right)]
    y = np.concatenate([heights[0], heights[1][::-1]])
    return np.column_stack(
        [np.sqrt(1 - 0.85 * y**2) * np.where(np.arange(count) < right, 1, -1), y]
    )


def _curves(starts: Floats, end: Floats) -> Floats:
    """Bézier curves that bend inwards and merge, ending just short of `end`."""
    reach = np.linalg.norm(starts - end, axis=1).max()
    bend = (starts.mean(axis=0) + end) / 2 * (0.8 - 0.25 * reach)
    t = np.linspace(0, 0.97, 20)[:, None]
    curves: Floats = (1 - t) ** 3 * starts[:, None] + 3 * t * (1 - t) * bend + t**3 * end
    return curves


def _shortened(name: str) -> str:
    return name if len(name) <= _LABEL_LETTERS else f"{name[: _LABEL_LETTERS - 1].rstrip()}…"
