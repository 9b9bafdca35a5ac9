import asyncio

import pytest
from starlette.responses import HTMLResponse
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from recsys.ui import bursts

START = ForwardMsg(new_session={}).SerializeToString()
ELEMENT = ForwardMsg(delta={"new_element": {"markdown": {"body": "x" * 300}}}).SerializeToString()
CUT_SHORT = ForwardMsg(script_finished=ForwardMsg.FINISHED_EARLY_FOR_RERUN).SerializeToString()
END = ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY).SerializeToString()
IDLE = ForwardMsg(session_status_changed={}).SerializeToString()
PAUSE, CLOSE = "pause", "close"


def through(app, **scope):
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(bursts.Bursts(app)(scope, None, send))
    return sent


def frames(steps, query=b"bursts=1"):
    async def app(scope, receive, send):
        for step in steps:
            if step is PAUSE:
                await asyncio.sleep(2 * bursts.LONGEST_HOLD_S)
            elif step is CLOSE:
                await send({"type": "websocket.close"})
            else:
                await send({"type": "websocket.send", "bytes": step})

    sent = through(app, type="websocket", query_string=query)
    return [message.get("bytes", CLOSE) for message in sent]


def burst(*messages):
    return b"\0" + b"".join(len(message).to_bytes(4, "big") + message for message in messages)


def after_the_first_run(steps):
    sent = frames([START, ELEMENT, END, IDLE, *steps])
    assert sent[:3] == [burst(START), burst(ELEMENT), burst(END, IDLE)]
    return sent[3:]


def test_a_run_goes_as_one_frame_even_if_it_starts_again():
    run = [START, CUT_SHORT, IDLE, START, ELEMENT, END, IDLE]
    assert after_the_first_run(run * 2) == [burst(*run)] * 2


def test_a_slow_run_shows_its_progress():
    sent = after_the_first_run([START, ELEMENT, PAUSE, ELEMENT, END, IDLE])
    assert sent == [burst(START, ELEMENT), burst(ELEMENT, END, IDLE)]


def test_nothing_waits_between_runs_or_is_lost_at_the_close():
    assert after_the_first_run([ELEMENT, START, CLOSE]) == [burst(ELEMENT), burst(START), CLOSE]


def test_a_client_that_does_not_ask_gets_streamlits_own_frames():
    assert frames([START, ELEMENT, END], query=b"") == [START, ELEMENT, END]


@pytest.mark.parametrize(
    ("headers", "is_added"), [({}, True), ({"content-disposition": "attachment"}, False)]
)
def test_the_script_is_added_to_a_page_but_not_to_a_download(headers, is_added):
    page = HTMLResponse("<p>Page</p>", headers=headers)
    start, body = through(page, type="http", method="GET", headers=[(b"accept", b"text/html")])
    assert body["body"].startswith(b"<p>Page</p><script>") == is_added
    assert (b"content-length" in dict(start["headers"])) != is_added
