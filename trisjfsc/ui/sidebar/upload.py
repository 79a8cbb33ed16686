"""The upload box, and what a visitor's files and choices have come to."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.data import Edits, Schema
from trisjfsc.ui import cache
from trisjfsc.ui.data.attempts import Attempt, Newer, Sources, newer_version, read_keeping
from trisjfsc.ui.elements import uploaded

HELP = (
    "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, ARFF (with its XML), NumPy, MATLAB .mat or LIBSVM; also as gzip or "
    "zip. Train and test parts, and tables that share an ID, are read together. The files stay in this server's "
    "memory, and are not saved."
)


@dataclass(frozen=True)
class Linked:
    """What a link says of the files that it awaits."""

    names: tuple[str, ...] = ()
    choices: Edits | None = None
    schema: Schema | None = None


@dataclass(eq=False)
class Upload:
    """One visitor's files. The reading in use gives way only to one that worked."""

    in_use: Attempt | None = None
    latest: Attempt | None = None  # of the files now in the box
    newer: Newer | None = None  # until the visitor has said whether it replaces or extends
    replacements: list[tuple[Sources, Sources]] = field(default_factory=list)  # added files, and those they replace
    choices_by_name: dict[str, Edits] = field(default_factory=dict)
    wanted: Callable[[], Attempt] | None = None  # a new reading; it stays until done, as a rerun may cut it short
    file_ids: list[str] = field(default_factory=list)
    revision: int = 0  # in the keys of the controls that show the choices, so that they start afresh
    is_new: bool = False  # whether the sidebar has yet to switch to the reading in use

    def accept(self, attempt: Attempt) -> None:
        self.latest, self.newer, self.revision = attempt, None, self.revision + 1
        if attempt.data and attempt is not self.in_use:
            self.in_use, self.is_new = attempt, True
            self.choices_by_name |= dict.fromkeys(attempt.names, attempt.choices)

    def replace_files(self, newer: Newer) -> None:
        """A page cannot take files out of the box, so the replaced ones are passed over while the newer are there."""
        self.replacements.append((newer.added, newer.replaced))
        self.wanted = lambda: newer.instead

    def set_files(self, files: Sources, linked: Linked) -> None:
        self.replacements = [(added, old) for added, old in self.replacements if set(added) & set(files)]
        replaced = {source for _, old in self.replacements for source in old}
        sources, before = tuple(source for source in files if source not in replaced), self.latest
        if not sources:
            self.latest = self.newer = None
        elif self.in_use and set(sources) == set(self.in_use.sources):
            self.accept(self.in_use)
        else:
            attempt = read_keeping(sources, linked.choices or self._choices_for(sources), linked.schema)
            newer = newer_version(before, attempt) if before and not set(attempt.names) <= set(linked.names) else None
            if newer:
                self.latest, self.newer = attempt, newer
            else:
                self.accept(attempt)

    def _choices_for(self, sources: Sources) -> Edits:
        """Those that last worked on a file of the same name, or else were last tried on it."""
        known = (dict.fromkeys(self.latest.names, self.latest.choices) if self.latest else {}) | self.choices_by_name
        return next((known[source.name] for source in sources if source.name in known), Edits())


def visitors_upload() -> Upload:
    return st.session_state.setdefault("upload", Upload())


def upload_box(messages: DeltaGenerator, linked: Linked) -> Upload:
    """Draw the box, and read its files if they or the choices have changed.

    The progress shows in ``messages``.
    """
    files = st.file_uploader("Or upload your own", accept_multiple_files=True, key="files", help=HELP)
    upload, ids = visitors_upload(), [file.file_id for file in files]
    with messages:
        if ids != upload.file_ids:
            upload.set_files(tuple(map(uploaded, files)), linked)
        elif upload.wanted:
            upload.accept(upload.wanted())
        else:
            return upload
    upload.file_ids, upload.wanted = ids, None
    cache.shared.count_upload(upload)
    return upload
