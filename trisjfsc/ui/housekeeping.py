"""What the server does between requests: it keeps the cache within its bound, and frees what visitors leave behind."""

import asyncio
import ctypes
import gc
import platform
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil
import pyarrow
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from trisjfsc.ui import cache
from trisjfsc.ui.launch import open_browser
from trisjfsc.ui.memory import MB
from trisjfsc.ui.work import queue

ROUND_SECONDS = 2.0
M_ARENA_MAX = -8  # of glibc's malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_last_seen: dict[str, float] = {}  # by session, of the visitors who are connected or may yet reconnect


@asynccontextmanager
async def housekeeping(_: object) -> AsyncIterator[None]:
    """The app's lifespan."""
    # Starlette would spool an upload above 1 MB to a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * MB
    if _GLIBC:  # else each visitor's thread gets a heap of its own, whose top is never given back
        _GLIBC.mallopt(M_ARENA_MAX, 1)
    _send_at_once()
    rounds = asyncio.create_task(_make_rounds())
    open_browser()
    yield
    rounds.cancel()


def note_visitor() -> None:
    if runtime.exists() and (context := get_script_run_ctx()):
        _last_seen[context.session_id] = time.monotonic()
        queue.visitor.set(context.session_id)


def _send_at_once() -> None:
    """Streamlit's socket has Nagle's algorithm on, which holds a frame back for 40 ms. Connections inherit this."""
    for each in psutil.Process().net_connections("tcp"):
        if each.status == psutil.CONN_LISTEN and each.fd >= 0:  # Windows gives no descriptor
            with socket.fromfd(each.fd, each.family, each.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _make_rounds() -> None:
    before = 0
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        _close_overdue_sessions()
        visitors = len(_last_seen)
        await asyncio.to_thread(_tidy, visitors, before)
        before = visitors


def _close_overdue_sessions() -> None:
    """Streamlit would keep a closed tab's session, with its upload, until the next visitor comes."""
    server, now = runtime.get_instance(), time.monotonic()
    patience = st.get_option("server.disconnectedSessionTTL") - 2 * ROUND_SECONDS  # any later, and it cannot be closed
    for session, seen in list(_last_seen.items()):
        if server.is_active_session(session):
            _last_seen[session] = now
        elif now - seen > patience:
            server.close_session(session)
            del _last_seen[session]


def _tidy(visitors: int, before: int) -> None:
    cache.shared.settle(queue.shared.resident_bytes)
    if visitors and before:
        queue.shared.warm_up()
    if before and not visitors:
        queue.shared.retire_idle_workers()
        cache.shared.clear()
        st.cache_resource.clear()
    if visitors < before:
        _return_freed_memory()


def _return_freed_memory() -> None:
    gc.collect()  # a session is full of cycles
    pyarrow.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
