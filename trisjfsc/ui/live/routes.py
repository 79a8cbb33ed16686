"""The routes that serve the browser scripts, and answer their requests, within bounds."""

import asyncio
import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any

from starlette.convertors import StringConvertor, register_url_convertor
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import runtime

from trisjfsc.data import DataError
from trisjfsc.data.dataset import digest
from trisjfsc.ui.assets import SCRIPTS
from trisjfsc.ui.launch import base_path
from trisjfsc.ui.link_table import SHARED
from trisjfsc.ui.live.channels import Answerer, BadRequestError, Channel, find_channel
from trisjfsc.ui.work import queue

MAX_REQUEST_BYTES = 32_000
TURN_SECONDS = 0.06  # an answer that takes longer holds up the others no more
MOST_WAITING, MOST_PER_VISITOR = 200, 2  # requests in a lane
# The address changes with the scripts, so that no browser keeps an old one after an upgrade.
SCRIPTS_PATH = f"live/scripts-{digest(*(path.read_bytes() for path in sorted(SCRIPTS.rglob('*.*'))))[:10]}"
_PAGE_SCRIPTS = ("history", "focus", "uploads", "plots", "drawer")


@dataclass
class _Lane:
    """Threads, and the requests that wait for them, by visitor. Only the event loop changes the count."""

    threads: ThreadPoolExecutor
    waiting: Counter[str] = field(default_factory=Counter)
    turn: threading.Lock = field(default_factory=threading.Lock)
    turn_ends: float = 0.0

    def answer(self, answerer: Answerer, question: dict[str, Any]) -> Any:
        """Quick answers take turns, as threads that fight for the interpreter double their work. Slow ones overlap."""
        while not self.turn.acquire(timeout=max(self.turn_ends - time.monotonic(), 0.002)):
            if time.monotonic() > self.turn_ends:
                return answerer(question)
        self.turn_ends = time.monotonic() + TURN_SECONDS
        try:
            return answerer(question)
        finally:
            self.turn.release()


# A frame is what a visitor waits for. Extras, such as a slider's path, give way to frames.
_LANES = {
    "frame": _Lane(ThreadPoolExecutor(3, "frame")),
    "extra": _Lane(ThreadPoolExecutor(1, "extra")),
    # These threads only wait for the queue. With too few, a visitor's work would seem abandoned, and be ended.
    "queued": _Lane(ThreadPoolExecutor(MOST_WAITING, "queued")),
}


class _PageName(StringConvertor):
    regex = "[^/.]*"  # also a mistyped one, but no file of Streamlit's


def live_routes() -> list[BaseRoute]:
    base = base_path()
    register_url_convertor("page", _PageName())
    return [
        Route(f"{base}/{{name:page}}", _document),
        Route(f"{base}/live/{{lane}}/{{handle}}", _respond, methods=["POST"]),
        Mount(f"{base}/{SCRIPTS_PATH}", StaticFiles(directory=SCRIPTS)),
    ]


def frames_are_waiting() -> bool:
    return bool(_LANES["frame"].waiting)


def _document(_: Request) -> Response:
    """Streamlit's page, with our scripts first: as a component, history.js would miss the first change of address."""
    page = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    own = f'<meta name="shared-keys" content="{" ".join(SHARED)} embed embed_options">'
    own += "".join(f'<script type="module" src="./{SCRIPTS_PATH}/{name}.js"></script>' for name in _PAGE_SCRIPTS)
    return HTMLResponse(page.replace("<script", f"{own}<script", 1), headers={"Cache-Control": "no-cache"})


def _answer(channel: Channel, question: Mapping[str, Any]) -> Any:
    queue.visitor.set(channel.session_id)
    return channel.answer(question)


async def _respond(request: Request) -> Response:
    lane, channel = _LANES.get(request.path_params["lane"]), find_channel(request.path_params["handle"])
    if lane is None:
        return _error(404, "There is no such route.")
    if channel is None or not runtime.get_instance().is_active_session(channel.session_id):
        return _error(410, "This view has lapsed.")
    visitor = channel.session_id
    if lane.waiting[visitor] >= MOST_PER_VISITOR or lane.waiting.total() >= MOST_WAITING:
        return _error(429, "The server is busy.")
    lane.waiting[visitor] += 1
    try:
        question = await _question(request)
        answer = lane.threads.submit(lane.answer, partial(_answer, channel), question)
        return JSONResponse(await asyncio.wrap_future(answer))
    except BadRequestError as error:
        return _error(400, str(error))
    except DataError as error:
        return _error(422, str(error))
    except Exception:
        logging.getLogger(__name__).exception("A live request failed.")
        return _error(500, "This could not be computed. Try other settings.")
    finally:
        lane.waiting -= Counter([visitor])


async def _question(request: Request) -> dict[str, Any]:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                raise ValueError
        question = json.loads(body)
    except (ClientDisconnect, RecursionError, ValueError):
        question = None
    if not isinstance(question, dict):
        raise BadRequestError(f"The request must be a JSON object of at most {MAX_REQUEST_BYTES:,} bytes.")
    return question


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
