"""Which of a sheet's first rows is the header, if any."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from trisjfsc.data.errors import Question
from trisjfsc.data.formats.stacked_headers import Stack, stacked_header
from trisjfsc.data.schema.numerals import PLAIN_NUMBER, looks_numeric
from trisjfsc.data.spelling import BLANK, is_missing, numbered, plain, truth, unguarded

_ELEVEN_NUMBERS = re.compile(rf"({PLAIN_NUMBER.pattern}\0){{10}}{PLAIN_NUMBER.pattern}")
Row: TypeAlias = tuple[int, list[str]]  # the line on which it starts, and its cells


@dataclass(frozen=True)
class Heading:
    names: list[str]
    line: int | None  # None if there is no header
    n_rows: int  # the rows above the data: titles, header and units
    numeric: list[int]  # the columns whose first rows hold numbers
    first_cells: Counter[str]
    notes: list[str] = field(default_factory=list)
    stack: Stack | None = None  # if the header takes several rows

    def is_new(self, text: str) -> bool:
        """Whether a text is not one of the usual values of the first column."""
        return self.first_cells[text] < 2


def names_found(rows: list[list[str]], expected: Sequence[str]) -> list[int]:
    """How many of the expected names each row holds; 0 if they are too few to make it a header."""
    names = set(map(plain, expected))
    if not names:
        return [0] * len(rows)
    filled = [{plain(unguarded(cell)) for cell in cells if cell} for cells in rows]
    return [len(names & cells) if len(names & cells) > min(len(names), len(cells)) / 2 else 0 for cells in filled]


def find_heading(top: list[Row], expected: Sequence[str], shapes: bool) -> Heading:
    """Read the first rows that are not empty. Nothing is guessed if one of them holds the ``expected`` names."""
    rows = [cells for _, cells in top]
    found = names_found(rows, expected)
    if shapes and (stacked := _stacked(top, expected, max(found))):
        return stacked
    is_named = max(found) > 1 or max(found) == len(expected) == 1  # one name of several may be a title
    at = found.index(max(found)) if is_named else _header_place(rows)
    line, names, below = top[at][0], rows[at], rows[at + 1 :]
    numeric = [place for place in range(len(names)) if _is_numeric(below, place)]
    first_cells = Counter(_cells(below, 0))
    unnamed = numbered("column", len(names))
    if not is_named and expected and all(re.fullmatch(r"column \d+", name) for name in expected):
        return Heading(unnamed, None, at, numeric, first_cells)
    if not is_named and below and _is_data(names, below, numeric):
        doubt = Question(f"Line {line} looks like data and not like a header, so the columns are numbered.")
        return Heading(unnamed, None, at, numeric, first_cells, [doubt])
    if _has_row_names(names, below):
        note = "The header is one name short, so the first column is taken as row names, as R writes them."
        return Heading(["", *names], line, at + 1, [], first_cells, [note])
    has_units = len(below) > 2 and _is_units(below[0], numeric)
    return Heading([names[0].removeprefix("# "), *names[1:]], line, at + 1 + has_units, numeric, first_cells)


def _stacked(top: list[Row], expected: Sequence[str], n_in_one_row: int) -> Heading | None:
    """Below any title. Where names are expected, the stack has those of its names or its codes that match."""
    rows = [cells for _, cells in top]
    at = next((place for place, cells in enumerate(rows[:10]) if sum(map(bool, cells)) > 1), 0)
    if (stack := stacked_header(rows[at:])) is None:
        return None
    n_names, n_codes = names_found([stack.names, stack.codes], expected)
    if max(n_names, n_codes) < n_in_one_row:
        return None
    stack = replace(stack, names=stack.codes, codes=[]) if n_codes > n_names else stack
    below = rows[at + stack.n_rows :]
    numeric = [place for place in range(len(stack.names)) if _is_numeric(below, place)]
    notes = [f"The header takes {stack.n_rows} rows."] if stack.n_rows > 1 else []
    return Heading(stack.names, top[at][0], at + stack.n_rows, numeric, Counter(_cells(below, 0)), notes, stack)


def _header_place(rows: list[list[str]]) -> int:
    """The row with most words, among the wide ones down to the first full one. Titles are narrower."""
    sizes = [len(cells) - cells[1:].count("") for cells in rows]  # the corner cell is often blank
    usual_width = Counter(map(len, rows[1:] or rows)).most_common(1)[0][0]
    full = max(size for size, cells in zip(sizes, rows, strict=True) if len(cells) <= usual_width)
    last = next(place for place, size in enumerate(sizes) if size >= full)
    wide = [place for place in range(last + 1) if sizes[place] > full / 2]

    def n_words(place: int) -> int:
        cells = rows[place]
        return (not cells[0]) + sum(bool(cell) and not looks_numeric(cell) for cell in cells)

    if (best := max(wide, key=n_words)) + 1 < len(rows) and rows[best][0].startswith("#"):
        return best if len(rows[best]) == usual_width else best + 1 + _header_place(rows[best + 1 :])
    return best


def _cells(rows: list[list[str]], place: int) -> list[str]:
    return [cells[place] for cells in rows if place < len(cells) and not is_missing(cells[place])]


def _is_numeric(rows: list[list[str]], place: int) -> bool:
    """By the first twenty cells, of which eleven numbers in a row settle it."""
    if _ELEVEN_NUMBERS.fullmatch("\0".join([cells[place] for cells in rows[:11] if place < len(cells)])):
        return True
    cells = _cells(rows, place)[:20]
    return sum(map(looks_numeric, cells)) > len(cells) / 2


def _is_data(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    if not all(is_missing(cells[place]) or looks_numeric(plain(cells[place])) for place in numeric):
        return False
    numbers = [plain(cells[place]) for place in numeric if not is_missing(cells[place])]
    if not numbers:
        return _is_like_the_rest(cells, below)
    if len(numbers) > 2 and any(numbers == [str(n + start) for n in range(len(numbers))] for start in (0, 1)):
        return False  # pandas numbers the columns that have no names
    for place in set(range(len(cells))).difference(numeric):
        values = _cells(below, place)
        if len(set(values)) < len(values) / 2 and cells[place] and cells[place] not in values:
            return False
    return True


def _is_like_the_rest(cells: list[str], below: list[list[str]]) -> bool:
    """In a table of texts and tags: a sentence, and a cell that later rows repeat, are no names."""
    is_repeated = any(cell in _cells(below, place) for place, cell in enumerate(cells))
    return is_repeated and cells not in below and any(len(cell.split()) > 3 for cell in cells) and len(cells) <= 4


def _has_row_names(names: list[str], below: list[list[str]]) -> bool:
    if len(below) < 2 or not all(len(cells) == len(names) + 1 and cells[-1] for cells in below):
        return False
    firsts = [cells[0] for cells in below]
    is_count = firsts == [str(n + 1) for n in range(len(firsts))]
    return is_count or (len(set(firsts)) == len(firsts) and not any(map(looks_numeric, firsts)))


def _is_units(cells: list[str], numeric: list[int]) -> bool:
    """Words, and no number, above the columns of numbers; or nothing but dashes."""
    if BLANK.issuperset(cells):
        return True
    texts = [cells[place] for place in numeric if place < len(cells) and not is_missing(cells[place])]
    return len(numeric) > 1 and any(truth(text) is None for text in texts) and not any(map(looks_numeric, texts))
