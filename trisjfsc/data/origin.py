"""Where a data set came from, so that a link or a script can ask for it again."""

from dataclasses import dataclass

from trisjfsc.data.schema.definition import Schema


@dataclass(frozen=True)
class Origin:
    """How to get a data set again: a built-in or fetched set's key, or files and the schema that reads them."""

    key: str
    files: tuple[str, ...] = ()
    schema: Schema | None = None
    unknown_as_absent: bool = False
    commonest: int | None = None  # how many labels are in use, if that was a choice
    points: str = ""  # the key of a sketch, if the data was drawn in the Playground
