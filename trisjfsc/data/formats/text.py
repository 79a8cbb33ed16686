"""Walking through text without a second copy of it."""

from collections.abc import Iterator

from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import MAX_LINES, check_shape

LONG_LINE = 1_000_000


def check_lines(name: str, text: str, separators: str) -> None:
    """Refuse far too many lines, or a line of far too many values, before anything is cut."""
    if (n_lines := text.count("\n")) > MAX_LINES:
        raise DataError(
            f"{name} is too large: it has {n_lines:,} lines, and the limit is {MAX_LINES:,}. Give a part of it."
        )
    at = 0
    while at < len(text):
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
        if (n_cuts := max(text.count(separator, start, end) for separator in separators)) > LONG_LINE:
            check_shape(name, 1, n_cuts + 1)
        at = end + LONG_LINE


def lines_of(text: str) -> Iterator[str]:
    """Each line, with its line feed."""
    start = 0
    while start < len(text):
        yield text[start : (start := text.find("\n", start) + 1 or len(text))]


def numbered_lines(text: str, comment: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments, stripped, with their numbers from 1."""
    for number, line in enumerate(lines_of(text), start=1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line
