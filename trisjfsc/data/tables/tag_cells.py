"""The tags in cells such as "cat;dog"."""

import re

from trisjfsc.data.spelling import BLANK

SEPARATORS = ";|\n,"
WEAK_SEPARATORS = " /+"  # these stand inside tags too, as in "science fiction"
_LIST = re.compile(r"\[.*\]|\{.*\}|\((?:['\"].*|[\d, ]*)\)", re.DOTALL)


def split_tags(texts: list[str], separator: str | None = None) -> tuple[str, list[list[str]]]:
    """The separator of some distinct cells, or "" if they have none, and the tags in each."""
    are_lists = all(_LIST.fullmatch(text) for text in texts if text)
    cells = ["" if text in BLANK else text[1:-1] if are_lists else text for text in texts]

    def split(text: str, separator: str) -> list[str]:
        pieces = (piece.strip() for piece in (text.split(separator) if separator else [text]))
        return [tag for piece in pieces if (tag := piece.strip("'\"") if are_lists else piece)]

    def explains(separator: str) -> bool:
        """Few tags in many combinations."""
        tags = {tag for cell in cells for tag in split(cell, separator)}
        return any(separator in cell for cell in cells) and len(tags) <= len(set(filter(None, cells)))

    uses = {separator: sum(separator in cell for cell in cells) for separator in SEPARATORS}
    if separator is None:
        separator = (
            max(uses, key=uses.__getitem__) if any(uses.values()) else next(filter(explains, WEAK_SEPARATORS), "")
        )
    lists = [split(cell, separator) for cell in cells]
    known = {tag for tags in lists for tag in tags}
    # A row typed with another separator shows itself: its pieces are all tags elsewhere.
    pieces = {tag: [piece.strip() for piece in re.split(f"[{SEPARATORS}]", tag)] for tag in known}
    resplit = {tag: parts if known.issuperset(parts) else [tag] for tag, parts in pieces.items()}
    return separator, [[part for tag in tags for part in resplit[tag]] for tags in lists]
