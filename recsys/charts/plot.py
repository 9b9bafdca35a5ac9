"""Small SVG plots for pictures that follow a slider, where Plotly takes too long to redraw.

Positions are percentages of the frame, so the browser fits a plot to any width by itself.
``recsys/ui/panel`` gives the classes their looks, and shows the tips.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike
from plotly.colors import sample_colorscale

from recsys.arrays import Floats
from recsys.charts import theme
from recsys.charts.markup import html, joined

_SHADES = sample_colorscale(list(theme.SEQUENTIAL), 13)


@dataclass(frozen=True)
class Axis:
    """A range of values, with labels for some of them. Those out of range are left out."""

    low: float
    high: float
    title: str = ""
    ticks: Mapping[float, str] = field(default_factory=dict)

    def percent(self, values: ArrayLike) -> Floats:
        """How far along the axis each value is."""
        return 100 * (np.asarray(values, np.float64) - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    """Two axes. The methods turn values on them into marks, and `figure` frames the marks."""

    x: Axis
    y: Axis

    def spots(self, x: ArrayLike, y: ArrayLike) -> list[list[float]]:
        """Each point as percentages from the frame's left and top."""
        found = np.column_stack([self.x.percent(x), 100 - self.y.percent(y)])
        spots: list[list[float]] = found.round(2).tolist()
        return spots

    def dots(
        self, x: ArrayLike, y: ArrayLike, radii: ArrayLike, colours: ArrayLike, tips: Sequence[str]
    ) -> Markup:
        """A dot for each point, with a tip in plain text."""
        spots, steps = self.spots(x, y), defaultdict(list)
        styles = (np.broadcast_to(style, len(tips)).tolist() for style in (colours, radii))
        # An element for each of hundreds of dots is slow, so those of one style share a path.
        for (left, top), colour, radius in zip(spots, *styles, strict=True):
            steps[colour, round(2 * radius)].append(f"M{left},{top}h0")
        paths = [_path("".join(moves), *style) for style, moves in steps.items()]
        listed = json.dumps([spots, tips], separators=(",", ":"), ensure_ascii=False)
        return _stretched(html(t'{paths}<metadata class="dots">{listed}</metadata>'))

    def lines(self, paths: ArrayLike, colour: str, width: float, dashes: str = "0") -> Markup:
        """A line through each of some equally long paths of (x, y) points."""
        points = np.asarray(paths, np.float64)
        moves = np.resize(["M"] + [" "] * (points.shape[1] - 1), points.size // 2).tolist()
        spots = self.spots(*points.reshape(-1, 2).T)
        steps = "".join(f"{move}{x},{y}" for move, (x, y) in zip(moves, spots, strict=True))
        return _stretched(_path(steps, colour, width, dashes))

    def arrowhead(self, before: ArrayLike, tip_at: ArrayLike, colour: str, tip: str) -> Markup:
        """An arrowhead that points away from the point `before` it."""
        (x1, y1), (x2, y2) = self.spots(*np.transpose([before, tip_at]))
        return html(
            t'<line x1="{x1}%" y1="{y1}%" x2="{x2}%" y2="{y2}%" stroke="{colour}" '
            t'marker-end="url(#arrow)"/><circle cx="{x2}%" cy="{y2}%" r="9" opacity="0" '
            t'data-tip="{tip}"/>'
        )

    def box(self, x: ArrayLike, y: ArrayLike, colour: str, tip: str = "") -> Markup:
        """A rectangle between two values on each axis."""
        (left, right), (top, bottom) = np.sort(self.spots(x, y), axis=0).T.clip(0, 100)
        told = html(t' data-tip="{tip}"') if tip else ""
        return html(
            t'<rect x="{left}%" y="{top}%" width="{right - left:.2f}%" '
            t'height="{bottom - top:.2f}%" fill="{colour}"{told}/>'
        )

    def at(self, x: float, y: float, content: Markup) -> Markup:
        """`content`, which is measured in pixels from a point."""
        ((left, top),) = self.spots([x], [y])
        return html(t'<svg x="{left}%" y="{top}%">{content}</svg>')

    def figure(
        self, marks: list[Markup], description: str, *, key: Markup | str = "", kind: str = ""
    ) -> Markup:
        """The whole picture. `kind` holds classes: in one of kind ``boxes`` a drag selects."""
        x, y = self.x, self.y
        return html(
            t'<div class="plot {kind}"><div class="key">{key}</div>'
            t'<div class="y-title">{y.title}</div><div class="x-title">{x.title}</div>'
            t'<svg class="frame" role="group" aria-label="{description}" '
            t'data-x="{x.low} {x.high}" data-y="{y.high} {y.low}">'
            t"{_ARROW}{self._grid()}{marks}</svg></div>"
        )

    def _grid(self) -> Markup:
        across = [
            t'<line x1="{left:.2f}%" x2="{left:.2f}%" y2="100%"/>'
            t'<text x="{left:.2f}%" y="100%" dy="18">{label}</text>'
            for left, label in _ticks(self.x)
        ]
        up = [
            t'<line y1="{100 - up:.2f}%" y2="{100 - up:.2f}%" x2="100%"/>'
            t'<text class="end" y="{100 - up:.2f}%" x="-7" dy="4">{label}</text>'
            for up, label in _ticks(self.y)
        ]
        return html(t'<g class="grid">{[html(tick) for tick in across + up]}</g>')


_ARROW = Markup(
    '<marker id="arrow" overflow="visible" orient="auto" markerUnits="userSpaceOnUse">'
    '<path d="M3 0-8 4.5V-4.5z" fill="context-stroke"/></marker>'
)


def _path(steps: str, colour: str, width: float, dashes: str = "0") -> Markup:
    return html(
        t'<path class="line" d="{steps}" stroke="{colour}" stroke-width="{width}" '
        t'stroke-dasharray="{dashes}"/>'
    )


def _stretched(content: Markup) -> Markup:
    """Paths in percentages of the frame. Their strokes keep their width."""
    return html(t'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{content}</svg>')


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    along = axis.percent(list(axis.ticks)).tolist()
    return [tick for tick in zip(along, axis.ticks.values(), strict=True) if 0 <= tick[0] <= 100]


def button(content: Markup, name: str, choice: object, *, pressed: bool = False) -> Markup:
    """Marks that a click or the keyboard chooses. `name` is also their tip."""
    return html(
        t'<g role="button" tabindex="0" aria-label="{name}" aria-pressed="{str(pressed).lower()}" '
        t'data-tip="{name}" data-choice="{choice}">{content}</g>'
    )


def key(colours: Mapping[str, str]) -> Markup:
    """What each colour means."""
    return joined(
        html(t'<span><i style="background: {colour}"></i>{label}</span>')
        for label, colour in colours.items()
    )


def shades(values: Floats) -> list[str]:
    """A colour for each value, on a scale from the lowest to the highest."""
    steps = np.rint((values - values.min()) / (np.ptp(values) or 1) * (len(_SHADES) - 1))
    return [_SHADES[step] for step in steps.astype(int).tolist()]


def shade_key(title: str, values: Floats) -> Markup:
    """The scale of `shades`, between its ends."""
    ramp = f"linear-gradient(90deg, {', '.join(theme.SEQUENTIAL)})"
    return html(
        t'<span>{title} {values.min():.1f}<i class="ramp" style="background: {ramp}"></i>'
        t"{values.max():.1f}</span>"
    )
