"""What an address says of an upload: its files' names and digests, and how they are read. It holds none of the data."""

from dataclasses import dataclass
from typing import Self

from trisjfsc.data import DataError, Edits, Schema, Source
from trisjfsc.data.dataset import digest
from trisjfsc.ui.data.attempts import Attempt, Sources, read_as_before, read_by_link
from trisjfsc.ui.link import change, linked_text, linked_texts, note

CHOICES_VERSION = "2"  # the key "choices" holds this, a colon, and the arguments of `load` as JSON
MAX_SCHEMA = 1500  # characters. A longer one is left out of a link, and proposed again from the choices.
DIGEST_LENGTH = 8


@dataclass(frozen=True)
class NamedFiles:
    names: tuple[str, ...] = ()
    digests: tuple[str, ...] = ()  # links of earlier releases have none
    choices: str = ""
    schema: str = ""

    @classmethod
    def in_address(cls) -> Self:
        names, digests = (tuple(filter(None, linked_texts(key))) for key in ("file", "digest"))
        return cls(names, digests if len(digests) == len(names) else (), linked_text("choices"), linked_text("schema"))

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        schema = attempt.data.schema if attempt.data else Schema(())
        choices = f"{CHOICES_VERSION}:{schema.edits.to_json()}" if schema.edits != Edits() else ""
        packed = schema.packed if len(schema.packed) <= MAX_SCHEMA else ""
        return cls(attempt.names, tuple(map(short_digest, attempt.sources)), choices, packed)

    def write(self) -> None:
        change(file=self.names, digest=self.digests, choices=self.choices or None, schema=self.schema or None)

    def among(self, files: Sources) -> list[Source | None]:
        """For each name, the file with its content, or else the last one of that name."""
        left = {source: short_digest(source) for source in reversed(files)}
        found = []
        for name, content in zip(self.names, self.digests or [""] * len(self.names), strict=True):
            fitting = [source for source in left if left[source] == content or source.name == name]
            source = max(fitting, key=lambda each: (left[each] == content, each.name == name), default=None)
            found.append(source)
            if source:
                del left[source]
        return found

    def read(self, sources: Sources) -> Attempt:
        choices, schema = Edits(), None
        try:
            choices = read_choices(self.choices)
        except DataError as error:
            note(f"The link's choices were left out: {error.text}")
        try:
            schema = Schema.unpacked(self.schema) if self.schema else None
        except DataError as error:
            note(f"The link's schema was left out: {error.text}")
        if self.digests in ((), tuple(map(short_digest, sources))):
            return read_by_link(sources, choices, schema)
        note(f"{' + '.join(self.names)} has changed since this view was made. The settings stay; the numbers are new.")
        return read_as_before(sources, choices, schema.labels.columns if schema and schema.labels else ())


def read_choices(text: str) -> Edits:
    """Raises DataError."""
    if not text:
        return Edits()
    version, _, arguments = text.partition(":")
    if version not in ("1", CHOICES_VERSION):  # version 2 only has more arguments and roles
        raise DataError("they are damaged, or were written by a newer version of this app.")
    return Edits.from_json(arguments)


def short_digest(source: Source) -> str:
    return digest(source.content)[:DIGEST_LENGTH]
