"""Where a data set came from, so that a link or a script can ask for it again."""

from dataclasses import dataclass, field

from trisjfsc.data.choices import Choices


@dataclass(frozen=True)
class Origin:
    """How to get a data set again: a built-in or fetched set's key, or files and the choices for reading them."""

    key: str
    files: tuple[str, ...] = ()
    choices: Choices = field(default_factory=Choices)
    unknown_as_absent: bool = False
    points: str = ""  # the key of a sketch, if the data was drawn in the Playground
