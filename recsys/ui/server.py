"""What the web server does besides running pages."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from recsys import settings
from recsys.charts import map_assets
from recsys.errors import ReelrouteError
from recsys.progress import silent
from recsys.ui import maps
from recsys.ui.bursts import Bursts
from recsys.ui.text import plain
from recsys.ui.viewer_cookie import VisitorCookie
lazy from recsys import preparing
lazy from recsys.predict.serving import train_in_background
lazy from recsys.ui.loading import ready_dataset

_log = logging.getLogger(__name__)
_FIRST_VISIT_WITHIN_S = 5

page_drawn = threading.Event()


def routes() -> list[BaseRoute]:
    """Addresses that the server answers itself."""
    return [maps.assets_route()]


def middleware() -> list[Middleware]:
    """What wraps every request."""
    return [Middleware(VisitorCookie), Middleware(Bursts)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """What happens once, when the server starts."""
    if not settings.switched_on("no_warm_up"):
        threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    yield


def _warm_up() -> None:
    """Get ahead of the first visitor, in the order that they will need things."""
    # The page tries again, and there the cause can be shown.
    with suppress(ReelrouteError):
        dataset = ready_dataset(settings.default_data(), silent)
        # The browser opens with the server, and its first page should have the cores to itself.
        page_drawn.wait(_FIRST_VISIT_WITHIN_S)
        preparing.compile_elsewhere()
        preparing.compile_kernels()
        map_assets.towns()
        train_in_background(dataset)
        preparing.fit_recommenders(dataset)


def show_error(error: Exception) -> bool:
    """Show one message in place of a traceback."""
    if isinstance(error, ReelrouteError):
        st.error(plain(str(error)), icon=":material/error:")
    else:
        _log.error("A page failed", exc_info=error)
        st.error(
            "Something went wrong on this page. Your choices are safe: reload to try again.",
            icon=":material/error:",
        )
    return True
