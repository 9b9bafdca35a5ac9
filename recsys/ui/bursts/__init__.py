"""Send a quick rerun to the browser in one piece.

Streamlit sends each element by itself, and its front end renders the whole page again whenever a
few have arrived. Given them all at once, it renders once.

A burst is a zero byte, with which no message of Streamlit's starts, and then each message after
its length in four bytes. Only a browser that runs ``unpack.js`` is sent any.
"""

import asyncio
from contextlib import suppress
from importlib.resources import files

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from recsys.ui.viewer_cookie import is_visit

LONGEST_HOLD_S = 0.2
"""A slower run is sent in parts, so that its progress shows."""

_SCRIPT = b"<script>%b</script>" % (files(__name__) / "unpack.js").read_bytes()


class Bursts:
    """Middleware that gives each page the script, and packs the messages of its socket."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and "bursts" in HTTPConnection(scope).query_params:
            send = _Outbox(send).put
        elif scope["type"] == "http" and is_visit(Request(scope)):
            # Only a whole page that is not compressed can be added to.
            for header in ("accept-encoding", "if-none-match", "if-modified-since", "range"):
                del MutableHeaders(scope=scope)[header]
            send = _adding_script(send)
        await self._app(scope, receive, send)


def _adding_script(send: Send) -> Send:
    is_page = False

    async def add(message: Message) -> None:
        nonlocal is_page
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            # A download, such as a printable tour, goes as it is.
            is_page = "content-disposition" not in headers and headers.get(
                "content-type", ""
            ).startswith("text/html")
            if is_page:
                del headers["content-length"]
        elif is_page and not message.get("more_body"):
            message["body"] += _SCRIPT
        await send(message)

    return add


class _Outbox:
    """Holds a socket's messages from the start of a run to its end.

    The first run goes as it comes, so that the browser fetches its elements' code meanwhile.
    """

    def __init__(self, send: Send) -> None:
        self._send = send
        self._held: list[bytes] = []
        self._is_running = self._has_drawn = False
        self._in_order = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None

    async def put(self, message: Message) -> None:
        async with self._in_order:
            if not (payload := message.get("bytes")):
                await self._flush()
                await self._send(message)
                return
            self._held.append(payload)
            if not self._can_wait(ForwardMsg.FromString(payload)):
                await self._flush()
            elif self._timer is None:
                self._timer = asyncio.create_task(self._flush_later())

    def _can_wait(self, message: ForwardMsg) -> bool:
        if message.HasField("new_session"):
            self._is_running = self._has_drawn
        elif message.HasField("script_finished"):
            self._is_running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self._has_drawn = True
            # The session's status follows at once, and would be a render of its own.
            return True
        return self._is_running

    async def _flush_later(self) -> None:
        await asyncio.sleep(LONGEST_HOLD_S)
        async with self._in_order:
            self._timer = None
            # The socket has closed, which Streamlit learns from its own reads.
            with suppress(OSError, RuntimeError):
                await self._flush()

    async def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        if held:
            burst = b"".join([b"\0", *(len(part).to_bytes(4) + part for part in held)])
            await self._send({"type": "websocket.send", "bytes": burst})
