"""The frame route, through Starlette and without a socket."""

import asyncio
import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.requests import Request

from tests.hostile import damaged
from tests.pages.board import ask
from tests.pages.visit import visit
from trisjfsc.ui.live import routes
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS


def post(handle, body, lane="frame"):
    """The status and the answer."""

    async def receive():
        return {"type": "http.request", "body": body}

    request = Request({"type": "http", "path_params": {"lane": lane, "handle": handle}}, receive)
    with patch.object(routes, "runtime"):  # every visitor counts as connected
        response = asyncio.run(routes._respond(request))
    return response.status_code, json.loads(response.body)


@pytest.fixture(scope="module")
def explore():
    """A visitor, their handle, and a sound request of each task."""
    app = visit(data="regions")
    common = {"values": {key: app.session_state[key] for key in LIVE_SLIDERS}, "layout": ask(app)["layout"]}
    requests = [{"task": task, "slider": "mu1", **common} for task in ("frame", "path", "advice", "evidence")]
    return app, app.session_state["channel_board"].handle, requests


@settings(max_examples=4 * settings().max_examples)
@given(st.data())
def test_any_request_gets_an_answer_or_a_short_error(explore, data):
    _, handle, requests = explore
    bodies = st.sampled_from(requests).flatmap(damaged).map(lambda request: json.dumps(request).encode())
    status, answer = post(handle, data.draw(bodies | st.binary(max_size=20)))
    assert (status, "finished" in answer) == (200, True) or (status == 400 and len(answer["error"]) < 100)


@pytest.mark.parametrize("body", [b"[" * 20_000, b" " * (routes.MAX_REQUEST_BYTES + 1), b"9" * 5000, b"\xff"])
def test_a_body_that_is_no_request_is_refused(explore, body):
    assert post(explore[1], body)[0] == 400


def test_an_unknown_handle_or_lane_gets_no_frame(explore):
    body = json.dumps(explore[2][0]).encode()
    assert [post(explore[1], body)[0], post("other", body)[0], post(explore[1], body, "lane")[0]] == [200, 410, 404]
