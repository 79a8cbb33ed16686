"""Where a data set came from, so that a link or a script can ask for it again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """How to get a data set again: a built-in or fetched set's key, or files and their label columns."""

    key: str
    files: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # none, if the files say
    unknown_as_absent: bool = False

    @property
    def label_argument(self) -> str | list[str] | None:
        """``labels`` for `load`. A single name may be a column of tags, or a MATLAB variable."""
        return self.labels[0] if len(self.labels) == 1 else list(self.labels) or None
