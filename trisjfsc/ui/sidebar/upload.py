"""The upload box. A reading that works is written into the address, and the pages get what the address names."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.data import Edits
from trisjfsc.ui import cache
from trisjfsc.ui.data.attempts import Attempt, Newer, Sources, newer_version, read_as_before
from trisjfsc.ui.elements import uploaded
from trisjfsc.ui.link import change, linked_text, visit
from trisjfsc.ui.link_table import OF_DATA, SUITED, UPLOAD
from trisjfsc.ui.sidebar.named_files import NamedFiles

HELP = (
    "CSV, TSV, xlsx, JSON, JSON Lines, Parquet, ARFF (with its XML), NumPy, MATLAB .mat or LIBSVM; also as gzip or "
    "zip. Train and test parts, and tables that share an ID, are read together. Pictures come in a zip file, with a "
    "table that names them or in one folder a tag. The files stay in this server's memory, and are not saved there."
)


@dataclass(eq=False)
class Upload:
    """One visitor's files. While its own are in the box, the reading in use gives way only to one that worked."""

    files: Sources = ()  # in the box
    file_ids: list[str] = field(default_factory=list)
    named: NamedFiles | None = None  # what the address last asked for
    in_use: Attempt | None = None  # the answer to that, if there is one
    missing: tuple[str, ...] = ()  # or else the files that it lacks
    latest: Attempt | None = None  # whether it worked or not
    newer: Newer | None = None  # until the visitor has said whether it replaces or extends
    replacements: list[tuple[Sources, Sources]] = field(default_factory=list)  # added files, and those they replace
    read_by_name: dict[str, tuple[Edits, tuple[str, ...]]] = field(default_factory=dict)  # choices and label columns
    wanted: Callable[[], Attempt] | None = None  # a new reading; it stays until done, as a rerun may cut it short
    revision: int = 0  # in the keys of the controls that show the choices, so that they start afresh

    def follow_address(self) -> Attempt | None:
        """The reading that the address names, or the last one if it names none."""
        named = NamedFiles.in_address()
        if named.names and named != self.named:
            found, self.in_use = named.among(self.files), None
            self.missing = tuple(name for name, source in zip(named.names, found, strict=True) if source is None)
            if not self.missing:
                self._take(named.read(tuple(filter(None, found))))
            if not self.in_use:
                self.named = named
        elif not named.names and not self.in_use:
            self.missing = ()
            if self.latest and self.latest.data:
                self._take(self.latest)
        if self.in_use and self.named:
            self.named.write()
        return self.in_use

    def accept(self, attempt: Attempt) -> None:
        """A reading that the visitor asked for. If it worked, it is the data from now on."""
        if attempt.data:
            change(data=UPLOAD, **dict.fromkeys([*OF_DATA, *SUITED]))
        self._take(attempt)

    def replace_files(self, newer: Newer) -> None:
        """A page cannot take files out of the box, so the replaced ones are passed over while the newer are there."""
        self.replacements.append((newer.added, newer.replaced))
        self.wanted = lambda: newer.instead

    def set_files(self, files: Sources) -> None:
        self.replacements = [(added, old) for added, old in self.replacements if set(added) & set(files)]
        replaced = {source for _, old in self.replacements for source in old}
        sources = tuple(source for source in files if source not in replaced)
        before = self.in_use if self.in_use and set(self.in_use.sources) <= set(sources) else self.latest
        if not sources or self._are_awaited(files):
            self.latest = self.newer = self.in_use = None
        elif self.in_use and set(self.in_use.sources) in (set(sources), set(files)):
            self.latest, self.newer = self.in_use, None
        else:
            attempt = read_as_before(sources, *self._reading_for(sources))
            if newer := before and newer_version(before, attempt):
                self.latest, self.newer = attempt, newer
            else:
                self.accept(attempt)
        if not (self.in_use and set(self.in_use.sources) <= set(files)):
            self.in_use, self.named, self.missing = None, None, ()
        self.files = files

    def _take(self, attempt: Attempt) -> None:
        self.latest, self.newer, self.revision = attempt, None, self.revision + 1
        if attempt.data:
            self.in_use, self.named, self.missing = attempt, NamedFiles.of(attempt), ()
            self.read_by_name |= dict.fromkeys(attempt.names, (attempt.choices, attempt.proposed))

    def _are_awaited(self, files: Sources) -> bool:
        """Whether the address waits for files, and no others have been added."""
        if self.in_use or linked_text("data") != UPLOAD:
            return False
        found = set(filter(None, NamedFiles.in_address().among(files)))
        return bool(found) and set(files) - set(self.files) <= found

    def _reading_for(self, sources: Sources) -> tuple[Edits, tuple[str, ...]]:
        """That which last worked on a file of the same name, or else was last tried on it."""
        tried = dict.fromkeys(self.latest.names, (self.latest.choices, self.latest.proposed)) if self.latest else {}
        known = tried | self.read_by_name
        return next((known[source.name] for source in sources if source.name in known), (Edits(), ()))


def visitors_upload() -> Upload:
    return st.session_state.setdefault("upload", Upload())


def upload_box(messages: DeltaGenerator) -> None:
    """Draw the box, and read its files if they or the choices have changed. The progress shows in ``messages``."""
    # A new session gets a new box, as the old one would list files that the server no longer has.
    files = st.container(key="files").file_uploader(
        "Or upload your own", accept_multiple_files=True, key=f"files_{visit()}", help=HELP
    )
    upload, ids = visitors_upload(), [file.file_id for file in files]
    with messages:
        if ids != upload.file_ids:
            upload.set_files(tuple(map(uploaded, files)))
        elif upload.wanted:
            upload.accept(upload.wanted())
        else:
            return
    upload.file_ids, upload.wanted = ids, None
    cache.shared.count_upload(upload)
