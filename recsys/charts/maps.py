"""Folium maps that need no network, and the layers that go on them.

Folium's own markers and popups paste text into templates and scripts. These layers send it as
JSON to ``map_assets/map.js``, which shows it as text.
"""

import html
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import folium
import numpy as np
from folium.template import Template
from numpy.typing import ArrayLike

from recsys import settings
from recsys.charts import map_assets, theme
from recsys.geo import Bounds

OSM_CREDIT = (
    '© <a href="https://www.openstreetmap.org/copyright" target="_blank">OpenStreetMap</a> '
    "contributors"
)
_TOWNS_CREDIT = 'Towns: <a href="https://www.geonames.org" target="_blank">GeoNames</a>'
_OSM_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
_DECIMALS = 6
_PIN_COLUMNS = ["name", "colour", "id", "badge", "details", "note", "actions", "ring"]
# Jinja reads braces, streamlit-folium renames what follows an underscore, and HTML reads "<".
_ESCAPED = {character: f"\\u{ord(character):04x}" for character in "{_<"}


def _expression(data: object) -> str:
    """A JavaScript expression for `data` that no step on the way to the browser alters."""
    quoted = json.dumps(json.dumps(data, separators=(",", ":"), allow_nan=False))
    for character, escape in _ESCAPED.items():
        quoted = quoted.replace(character, escape)
    return f"JSON.parse({quoted})"


class _Unrendered:
    def render(self, **kwargs: Any) -> Any:
        """Do nothing: streamlit-folium runs the templates, and Folium would compile their output.

        A map would also bring a style sheet of its own, with fonts from the network.
        """


class _Map(_Unrendered, folium.Map):
    pass


class _Group(_Unrendered, folium.FeatureGroup):
    pass


class Layer(_Unrendered, folium.MacroElement):
    """A call to one of the layer functions of ``map.js``, and any `files` that it will fetch."""

    _template = Template(
        "{% macro script(this, kwargs) %}"
        "Reelroute.{{ this.kind }}({{ this.argument }}).addTo({{ this._parent.get_name() }});"
        "{% endmacro %}"
    )

    def __init__(self, kind: str, data: object, files: Mapping[str, str] | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.kind = kind
        self.argument = _expression(data)
        self.files = files or {}


class _Start(Layer):
    _template = Template(
        "{% macro script(this, kwargs) %}"
        "Reelroute.{{ this.kind }}({{ this._parent.get_name() }}, {{ this.argument }});"
        "{% endmacro %}"
    )


def base_map(*, reports_clicks: bool = False) -> folium.Map:
    """An empty map with a scale, on tiles or else on a plain background that says why."""
    base = _Map(location=(30, 0), zoom_start=2, tiles=None, minZoom=0, maxZoom=19, zoomSnap=0.25)
    base.default_js = [("reelroute", map_assets.address())]
    base.default_css = []
    provider = html.escape(os.environ.get("REELROUTE_TILES_CREDIT", ""))
    tiles = {
        "url": None if settings.offline() else settings.service_url("tiles", _OSM_TILES),
        "credit": ", ".join(filter(None, [OSM_CREDIT, provider])),
    }
    base.add_child(_Start("start", {"tiles": tiles, "reportsClicks": reports_clicks}))
    return base


def group(layers: Iterable[Layer]) -> folium.FeatureGroup:
    """Layers that go on a map, and come off it, together."""
    together = _Group()
    for layer in layers:
        together.add_child(layer)
    return together


def view(bounds: Bounds, subject: str) -> Layer:
    """Frame `bounds`. While `subject` stays the same, the visitor's own pan and zoom are kept."""
    corners = [[bounds.south, bounds.west], [bounds.north, bounds.east]]
    return Layer("view", {"bounds": corners, "subject": subject})


def pins(
    marks: Sequence[Mapping[str, Any]], *, clustered: bool = False, named: bool = False
) -> Layer:
    """A marker each, with its name as a tooltip and, if `named`, beside it where there is room.

    Parameters
    ----------
    marks
        ``lat``, ``lon``, ``name`` and ``colour``. Optional: ``badge`` (a character or two in a
        larger marker), ``details`` (a list of lines for a popup), ``note`` (its small print),
        ``actions`` (a list of labels for its buttons) and ``id``, which is reported with the
        chosen action, or on any click if the pin has no actions. A pin with a ``ring`` stands for
        many: it is a count of them by colour. All text is plain.
    """
    columns = [name for name in _PIN_COLUMNS if any(name in pin for pin in marks)]
    rows = [
        [round(pin["lat"], _DECIMALS), round(pin["lon"], _DECIMALS), *map(pin.get, columns)]
        for pin in marks
    ]
    options = {"clustered": clustered, "named": named}
    return Layer("pins", {"columns": ["lat", "lon", *columns], "rows": rows, **options})


def _rounded(paths: Iterable[ArrayLike]) -> list[object]:
    return [np.asarray(path, dtype=np.float64).round(_DECIMALS).tolist() for path in paths]


def lines(
    paths: Iterable[ArrayLike],
    colour: str = theme.ACCENT,
    *,
    dashed: bool = False,
    arrows: bool = False,
) -> Layer:
    """A route. Each path is a sequence of (lat, lon), and `arrows` show which way it runs."""
    style = {"colour": colour, "dashed": dashed, "arrows": arrows}
    return Layer("lines", {"paths": _rounded(paths), **style})


def click_menu(actions: Sequence[str]) -> Layer:
    """Buttons that a click on the bare map offers. The chosen one is reported with the point."""
    return Layer("menu", list(actions))


def street_backdrop(paths: Iterable[ArrayLike]) -> Layer:
    """Faint OpenStreetMap streets, which the browser fetches once, and only if it has no tiles."""
    text = json.dumps(_rounded(paths), separators=(",", ":"))
    name = map_assets.name_of(text)
    return Layer("backdrop", {"of": "streets", "file": name, "credit": OSM_CREDIT}, {name: text})


def town_backdrop() -> Layer:
    """The world's towns as dots, which trace the continents while there are no tiles."""
    return Layer("backdrop", {"of": "towns", "file": map_assets.TOWNS, "credit": _TOWNS_CREDIT})


def open_pin(pin_id: str) -> Layer:
    """Open the popup of the pin with this ``id``, zooming in if a cluster hides it."""
    return Layer("openPin", pin_id)


def legend(colours: Mapping[str, str]) -> Layer:
    """A key to the colours, by label."""
    return Layer("legend", list(colours.items()))
