"""The dashboard, adding each rerun's milliseconds to the file that SCRIPT_TIMES names.

A rerun is timed from the browser's request to its last message, be it of a page or a fragment.
"""

import os
import time
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from app import main
from recsys.charts import map_assets
from recsys.ui import server

ENDS = {ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY}


def timing(inner: ASGIApp) -> ASGIApp:
    async def timed(scope: Scope, receive: Receive, send: Send) -> None:
        asked = 0.0

        async def note_request() -> Message:
            nonlocal asked
            message = await receive()
            asked = time.perf_counter()
            return message

        async def note_end(message: Message) -> None:
            read = ForwardMsg.FromString(message.get("bytes") or b"")
            if read.HasField("script_finished") and read.script_finished in ENDS:
                with Path(os.environ["SCRIPT_TIMES"]).open("a") as times:
                    print(1000 * (time.perf_counter() - asked), file=times)
            await send(message)

        await inner(scope, note_request, note_end)

    return timed


# As the server does while it warms up.
map_assets.towns()
app = st.App(main, routes=server.routes(), middleware=[*server.middleware(), Middleware(timing)])
