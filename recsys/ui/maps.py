"""Maps in a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
lazy from streamlit_folium import st_folium

from recsys.charts import map_assets
from recsys.geo import Point, checked_point
lazy from recsys.charts.maps import Layer, base_map, group


@dataclass(frozen=True)
class Click:
    """Where a visitor clicked, the ``id`` of the pin there and the button chosen, if any."""

    point: Point
    pin: str | None
    action: str | None = None


def assets_route() -> Route:
    """Serve the map's files beside its frame, under whatever base path the server has."""

    def send(request: Request) -> Response:
        name = map_assets.PREFIX + request.path_params["rest"]
        if (text := map_assets.content(name)) is None:
            return Response(status_code=404)
        kind = "text/javascript" if name == map_assets.SCRIPT else "application/json"
        return Response(text, headers={"Cache-Control": "max-age=31536000"}, media_type=kind)

    return Route(f"/{{frame:path}}/{map_assets.PREFIX}{{rest}}", send)


def draw(
    layers: Sequence[Layer],
    key: str,
    height: int,
    *,
    on_click: Callable[[Click], None] | None = None,
) -> None:
    """Show `layers` on a map that stays in place while they change.

    Panning and zooming never rerun the page. With `on_click`, a click does: on a popup's button,
    or on a pin that has an ``id`` and no buttons.
    """

    def report() -> None:
        if on_click and (click := st.session_state[key]):
            point = checked_point(click["lat"], click["lon"], "The click")
            on_click(Click(point, click["pin"], click["action"]))

    for layer in layers:
        for name, text in layer.files.items():
            map_assets.offer(name, text)
    st_folium(
        base_map(reports_clicks=on_click is not None),
        key=key,
        height=height,
        use_container_width=True,
        returned_objects=[],
        feature_group_to_add=group(layers),
        render=False,
        on_change=report,
    )
