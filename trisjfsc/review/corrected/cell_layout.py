"""Where each entry of a list or an object stands in the text of a cell."""

import re
from dataclasses import dataclass
from itertools import pairwise

from trisjfsc.data.formats.grid import Span
from trisjfsc.data.schema.printed import Value, opens_like_structure, structure
from trisjfsc.data.schema.tag_cells import ANSWER

_STRING = r"""(?<!\w)[ubr]?(?P<quote>['"])(?:\\.|(?P=quote){2}(?=\w)|.)*?(?P=quote)(?=[\s,;:=)\]}]|$)"""
_TOKEN = re.compile(rf"{_STRING}|=>|[\[\]{{}}(),:=]|[^\s\[\]{{}}(),:=]+", re.DOTALL)
_NEEDS_NO_COMMA = re.compile(r"""[ubr]?['"].*|[-+]?[\d.][\d.e+-]*|true|false|nan""", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class CellLayout:
    text: str
    spans: list[Span]
    depth: int = 0  # of the brackets around the entries; 0 for tags between separators

    @property
    def entries(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def gaps(self) -> list[str]:
        return [self.text[one[1] : two[0]] for one, two in pairwise(self.spans)]

    def holding(self, entries: list[str], gap: str) -> str:
        """The text with other entries. ``gap`` separates them, unless the cell shows its own."""
        start, end = self.text[: self.spans[0][0]], self.text[self.spans[-1][1] :]
        if start == "(" and self.depth:
            end = ",)" if len(entries) == 1 else ")"
        gaps = self.gaps if len(entries) == len(self.spans) else [(self.gaps or [gap])[0]] * (len(entries) - 1)
        return start + "".join(before + entry for before, entry in zip(["", *gaps], entries, strict=False)) + end


def layout(text: str, tags: list[str], depth: int | None = None) -> CellLayout | None:
    """The entry of each tag. With one tag, several brackets may fit, and those at ``depth`` are taken."""
    fitting = [
        each for each in bracketed(text) if len(each.spans) == len(tags) and all(map(_holds, each.entries, tags))
    ]
    if fitting:
        return min(fitting, key=lambda each: each.depth != depth)
    spans, end = [], 0
    for tag in tags:
        match = re.compile(rf"""(?:(?<![^\W_])|(?<=__))(["']?){re.escape(tag)}\1(?:{ANSWER})?""").search(text, end)
        if not (match := match or re.compile(re.escape(tag)).search(text, end)):
            return None
        spans.append(match.span())
        end = match.end()
    return CellLayout(text, spans) if spans else None


def bracketed(text: str) -> list[CellLayout]:
    """The entries of every pair of brackets, the innermost first."""
    if not opens_like_structure(text) or text.startswith(('"[', '"{')):
        return []
    found, stack, previous = [], list[list[Span]]([[]]), ","
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word in ")]}" and len(stack) > 1:
            found.append(CellLayout(text, stack.pop(), len(stack)))
        if word != ",":
            entries = stack[-1]
            if (
                not entries
                or (previous == "," and word not in ")]}")
                or all(map(_NEEDS_NO_COMMA.fullmatch, (previous, word)))
            ):
                entries.append(token.span())
            else:
                entries[-1] = (entries[-1][0], token.end())
        if word in "([{":
            stack.append([])
        previous = word
    return [*found, CellLayout(text, stack[0], 1)] if text.startswith('"') else found  # Postgres's hstore has none


def value_span(entry: str) -> Span:
    """What follows the key in an entry of an object."""
    sign = next((token for token in _TOKEN.finditer(entry) if token[0] in (":", "=", "=>")), None)
    return len(entry) - len(entry[sign.end() if sign else 0 :].lstrip()), len(entry)


def _holds(entry: str, tag: str) -> bool:
    return entry.lower() == tag.lower() or tag in _scalars(structure(f"{{{entry}}}") or structure(f"[{entry}]"))


def _scalars(value: Value) -> list[str]:
    if isinstance(value, list | dict):
        inner = [*value, *value.values()] if isinstance(value, dict) else value
        return [scalar for each in inner for scalar in _scalars(each)]
    return [(value or "").strip()]
