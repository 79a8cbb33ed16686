"""Walking through text without a second copy of it."""

import re
from collections.abc import Iterator


def lines_of(text: str) -> Iterator[str]:
    """Each line, with its line feed."""
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def numbered_lines(text: str, comment: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither empty nor comments, stripped, with their numbers from 1."""
    for number, line in enumerate(lines_of(text), start=1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line
