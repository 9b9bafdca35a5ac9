"""The cookie by which a browser owns its profiles."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "reelroute_visitor"
_SECRET = re.compile(r"[A-Za-z0-9_-]{43}")
_LIFE_S = 400 * 24 * 3600  # The longest that browsers allow. Every page load renews it.


def _secret(offered: object) -> str:
    """The secret that a browser offers, if it has the form of ours, or else a new one."""
    valid = isinstance(offered, str) and _SECRET.fullmatch(offered)
    return str(offered) if valid else secrets.token_urlsafe(32)


def visitor_secret() -> str:
    """This browser's secret. One that refuses cookies gets a new secret on every call."""
    return _secret(st.context.cookies.get(COOKIE))


class VisitorCookie:
    """Middleware that gives the cookie with each page, out of the reach of scripts."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_visit(request := Request(scope)):
            await self._app(scope, receive, send)
            return
        carrier = Response()
        carrier.set_cookie(
            COOKIE,
            _secret(request.cookies.get(COOKIE)),
            max_age=_LIFE_S,
            httponly=True,
            samesite="lax",
            secure=request.url.scheme == "https",
        )

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", carrier.headers["set-cookie"])
                # A shared cache would hand one visitor's cookie to the next.
                headers["cache-control"] = "private, no-cache"
            await send(message)

        await self._app(scope, receive, send_with_cookie)


def is_visit(request: Request) -> bool:
    """Only a page opened in a tab: a form or frame on another site comes without the cookie."""
    return (
        request.method == "GET"
        and "text/html" in request.headers.get("accept", "")
        and request.headers.get("sec-fetch-dest", "document") == "document"
    )
