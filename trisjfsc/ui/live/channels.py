"""How a visitor's browser reaches the function that answers it.

A route has no session. So each view gets an unguessable handle, which lapses with the view or the visitor.
"""

import secrets
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Answerer: TypeAlias = Callable[[Mapping[str, Any]], Any]


class BadRequestError(ValueError):
    """A request that no page of ours would make. The message is short, and holds nothing of the request."""


@dataclass(frozen=True, eq=False)
class Channel:
    view: Hashable
    session_id: str
    answer: Answerer
    handle: str = field(default_factory=secrets.token_urlsafe)


_channels: WeakValueDictionary[str, Channel] = WeakValueDictionary()  # by handle; the session keeps each alive
find_channel = _channels.get


def session_id() -> str:
    """That of the visitor whose page is running; "" outside a run."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def open_channel(name: str, view: Hashable, answerer: Callable[[], Answerer]) -> str:
    """The handle of this visitor's channel ``name``. A new ``view`` gets a new handle, and a new answerer."""
    channel = st.session_state.get(f"channel_{name}")
    if channel is None or channel.view != view:
        _channels.pop(channel.handle if channel else "", None)
        channel = Channel(view, session_id(), answerer())
        st.session_state[f"channel_{name}"] = _channels[channel.handle] = channel
    return channel.handle
