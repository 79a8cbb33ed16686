"""What the server does between requests: it keeps the memory's books, and gives memory back when all have left."""

import asyncio
import ctypes
import gc
import platform
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil
import pyarrow
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime

from trisjfsc.ui import cache
from trisjfsc.ui.memory import MB
from trisjfsc.ui.work import queue

ROUND_SECONDS = 2.0
M_ARENA_MAX = -8  # of glibc's malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@asynccontextmanager
async def housekeeping(_: object) -> AsyncIterator[None]:
    """The app's lifespan."""
    # Starlette would spool an upload above 1 MB to a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * MB
    if _GLIBC:  # else each visitor's thread gets a heap of its own, whose top is never given back
        _GLIBC.mallopt(M_ARENA_MAX, 1)
    _send_at_once()
    rounds = asyncio.create_task(_make_rounds())
    yield
    rounds.cancel()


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
        # Streamlit has no public count. It includes those who may yet reconnect, and counting drops the overdue.
        visitors = runtime.get_instance()._session_mgr.num_sessions()
        await asyncio.to_thread(_tidy, visitors, before)
        before = visitors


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
