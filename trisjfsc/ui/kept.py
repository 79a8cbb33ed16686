"""What the visitor's browser keeps (assets/scripts/kept): the server's copy of that store, and its writes to it.

The IndexedDB database `trisjfsc` has version 1. Its object store `items` holds, under `kind/name`, a record of `kind`,
`name`, `title`, `changed` (milliseconds since 1970) and `entries`. A release leaves a newer database alone, and says
so.

| `kind` | `name` | `entries` |
|---|---|---|
| `decisions` | The first hash of the list's `belongs_to` | See `ui/suspects/kept_review.py` |
| `drawing` | The link's `sketch` | `scene` |
| `pin` | A hash of the data | `pin`, as in the link |
| `lesson` | The link's `lesson` | `guess`, `solved` |
| `table` | The link's `digest`s | Each file's bytes, under its name |

A write names only the entries that it changes, so two tabs add to each other's work. What is read may be damaged: check
it like a file. Decisions and lesson progress that release 0.1 kept in a tab move here when that tab is reloaded.
"""

import threading
from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import Any, NamedTuple, TypeAlias

import streamlit as st

from trisjfsc.data import Source
from trisjfsc.ui.link import linked_texts
from trisjfsc.ui.live.components import mount

PIN, DECISIONS = KINDS = "pin", "decisions"  # the server has no use for the others, so it never gets them

Entries: TypeAlias = Mapping[str, str]


class _Patch(NamedTuple):
    serial: int
    kind: str
    name: str
    title: str
    entries: Mapping[str, str | None]


class Store:
    """One session's copy. The browser reports the whole, and gets each write until it has acknowledged it."""

    def __init__(self) -> None:
        self.heard = 0  # the number of the browser's last report; 0 before the first
        self._session, self._serial, self._lock = token_hex(4), 0, threading.Lock()
        self._items: dict[tuple[str, str], Entries] = {}
        self._patches: list[_Patch] = []

    def read(self, kind: str, name: str) -> Entries:
        return self._items.get((kind, name), {})

    def items(self, kind: str) -> dict[str, Entries]:
        """By name, the latest first."""
        return {name: entries for (its_kind, name), entries in self._items.items() if its_kind == kind}

    def write(self, kind: str, name: str, title: str, entries: Mapping[str, str | None]) -> None:
        """Change some entries; None takes one out. The visitor sees ``title`` in the list of what is kept.

        It reaches the browser with the sidebar's next run, or with an answer of the review's queue.
        """
        with self._lock:
            self._serial += 1
            self._patches.append(_Patch(self._serial, kind, name, title, entries))
            self._apply(self._patches[-1])

    def writes(self, acknowledged: object = None) -> dict[str, Any]:
        """For the script's ``takeWrites``, given what its ``acknowledged`` has said."""
        with self._lock:
            self._acknowledge(acknowledged)
            return {"session": self._session, "patches": list(self._patches)}

    def take_report(self, report: Any) -> None:
        try:
            if (number := int(report["number"])) <= self.heard:
                return
            items: dict[tuple[str, str], Mapping[str, str]] = {
                (str(kind), str(name)): {key: str(text) for key, text in entries.items()}
                for kind, name, entries in report["items"]
            }
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            return
        with self._lock:
            self.heard, self._items = number, items
            self._acknowledge(report)
            for patch in self._patches:
                self._apply(patch)

    def _acknowledge(self, said: object) -> None:
        if isinstance(said, dict) and said.get("session") == self._session and isinstance(said.get("written"), int):
            self._patches = [patch for patch in self._patches if patch.serial > said["written"]]

    def _apply(self, patch: _Patch) -> None:
        key = patch.kind, patch.name
        merged: dict[str, str | None] = {**self.read(*key), **patch.entries}
        entries = {name: text for name, text in merged.items() if text is not None}
        others = {other: each for other, each in self._items.items() if other != key}
        self._items = {key: entries} | others if entries else others


def store() -> Store:
    """It is empty until the browser has reported, which reruns the page. See `reported_store`."""
    kept: Store = st.session_state.setdefault("kept", Store())
    kept.take_report((st.session_state.get("live_kept") or {}).get("report"))
    return kept


def reported_store() -> Store:
    """For a page that would be wrong without what is kept: its run ends here until the browser has reported."""
    if not store().heard:
        mount("kept/mirror", "kept_wait", _mirror(is_waiting=True))
        st.caption("Looking for what this browser has kept…")
        st.stop()
    return store()


def draw_panel() -> None:
    """The list of what is kept. It must be on every page, since the browser reports through it."""
    mount("kept/panel", "kept", _mirror())


def offer_to_keep(files: Sequence[Source], awaited: Sequence[str]) -> None:
    """Under the upload box: offer to keep the ``files`` in use, and upload the kept ones that are ``awaited``."""
    sizes, table = [(file.name, len(file.content)) for file in files], " ".join(linked_texts("digest"))
    mount("kept/tables", "kept_tables", {"table": table, "files": sizes, "awaited": list(awaited)})


def _mirror(*, is_waiting: bool = False) -> dict[str, Any]:
    return {"writes": store().writes(), "kinds": KINDS, "heard": store().heard, "isWaiting": is_waiting}
