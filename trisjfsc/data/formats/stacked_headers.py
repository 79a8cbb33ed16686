"""Headers of several rows: codes above questions, questions above their options, or names above types."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.roles import CATEGORY, DATE, DATE_TEXT, IGNORED, LABEL
from trisjfsc.data.spelling import is_missing

_TYPES = {"continuous": "", "c": "", "discrete": CATEGORY, "d": CATEGORY, "string": "", "s": "", "text": ""}
_TYPES |= {"time": DATE, "t": DATE}
_FLAGS = {"class": LABEL, "c": LABEL, "meta": IGNORED, "m": IGNORED, "ignore": IGNORED, "i": IGNORED}
_FLAGS |= {"weight": IGNORED, "w": IGNORED, "": ""}
_PREFIXED = re.compile(r"([cmi]?)([CDST]?)#(.+)")
_ONE_ANSWER = re.compile(r"(open-ended )?response", re.IGNORECASE)
_MACHINE_NAME = re.compile(r'\{\s*"\w+"\s*:.*\}')


@dataclass(frozen=True)
class Stack:
    names: list[str]
    n_rows: int
    codes: list[str] = field(default_factory=list)  # a second name for each column
    roles: list[str] = field(default_factory=list)  # "" where the header leaves it open


def stacked_header(rows: list[list[str]]) -> Stack | None:
    """The header with which these rows start, if it is of such a kind."""
    if len(rows) < 4:
        return None
    width = max(place + 1 for cells in rows[:2] for place, cell in enumerate(cells) if cell)
    first, second, third, *below = (cells[:width] + [""] * (width - len(cells)) for cells in rows)
    stack = _typed(first, second, third) or _worded(first, second, [third, *below]) or _spanning(first, second, below)
    return stack and replace(stack, names=stack.names + [""] * (len(rows[0]) - width))


def _typed(names: list[str], types: list[str], flags: list[str]) -> Stack | None:
    """As Orange writes them: rows of types and of flags, or a prefix such as cD#. A text stays open to be used."""
    marks = [found.groups() if (found := _PREFIXED.fullmatch(name)) else ("", "", name) for name in names]
    if any(flag == "c" for flag, _, _ in marks):
        flags, types, n_rows = [flag for flag, _, _ in marks], [kind.lower() for _, kind, _ in marks], 1
        names = [name for _, _, name in marks]
    else:
        flags = [next((word for word in cell.split() if "=" not in word), "") for cell in flags]
        has_flags = any(flags) and _FLAGS.keys() >= set(flags)
        are_types = all(kind in _TYPES or (has_flags and (" " in kind or not kind)) for kind in types)
        if not are_types or not (has_flags or "continuous" in types) or not _TYPES.keys() & set(types):
            return None
        if not any(len(word) > 1 for word in [*types, *flags]) and "c" not in flags:
            return None
        flags, n_rows = (flags, 3) if has_flags else ([""] * len(names), 2)
    roles = [
        ""
        if flag in ("m", "meta") and kind in ("s", "string", "text")
        else _FLAGS[flag] or _TYPES.get(kind, CATEGORY if kind else "")
        for kind, flag in zip(types, flags, strict=True)
    ]
    return Stack(names, n_rows, roles=roles)


def _worded(codes: list[str], wordings: list[str], below: list[list[str]]) -> Stack | None:
    """As Qualtrics writes them: short codes, the questions, and perhaps a row of names for machines."""
    has_third = sum(bool(_MACHINE_NAME.fullmatch(cell)) for cell in below[0]) > max(0.7 * len(codes), 1)
    is_full = all(codes) and sum(map(bool, wordings)) >= 0.7 * len(codes)
    if not is_full or sum(map(looks_numeric, wordings[:30])) > has_third or any(map(looks_numeric, codes)):
        return None
    n_numbered = sum(bool(re.match(r"Q\d", code)) for code in codes)
    n_asking = sum("?" in text or (n_numbered > 1 and len(text.split()) > 3) for text in wordings)
    n_measured = sum(_is_measured(below, place) and not is_missing(text) for place, text in enumerate(wordings))
    is_evident = (
        n_asking and not any("?" in code for code in codes) and (n_measured > 1 or min(n_asking, n_numbered) > 1)
    )
    recurs = any(text and text == cells[place] for cells in below for place, text in enumerate(wordings))
    if not has_third and not (is_evident and not recurs and not any(map(DATE_TEXT.fullmatch, wordings))):
        return None
    wordings = [" ".join(text.split()) for text in wordings]
    names = [
        text if text and wordings.count(text) == 1 else f"{code} {text}".strip()
        for code, text in zip(codes, wordings, strict=True)
    ]
    return Stack(names, 2 + has_third, codes)


def _spanning(questions: list[str], options: list[str], below: list[list[str]]) -> Stack | None:
    """As SurveyMonkey writes them: a question stands above the first of its options."""
    options = ["" if option == own else option for own, option in zip(questions, options, strict=True)]  # if merged
    if (
        not questions[0]
        or sum(map(bool, questions)) < 2
        or not all(q or o for q, o in zip(questions, options, strict=True))
    ):
        return None
    is_plain = [bool(_ONE_ANSWER.fullmatch(option)) for option in options]
    if not any(is_plain):
        if all(questions):
            return None
        pairs = [(option, {cells[place] for cells in below}) for place, option in enumerate(options)]
        # A row of data would hold numbers, and would not be blank just where every other row is filled.
        is_data = any(looks_numeric(option) and len(values) > 2 for option, values in pairs)
        has_gap = any(not option and "" not in values for option, values in pairs)
        has_ticks = sum(values == {"", option} for option, values in pairs) > 1
        if is_data or not (has_gap or (has_ticks and not options[0])):
            return None
    names, question = [], ""
    for own, option, has_one in zip(questions, options, is_plain, strict=True):
        question = own or question
        names.append(question if has_one or not option else f"{question} - {option}")
    return Stack(names, 2)


def _is_measured(rows: Sequence[list[str]], place: int) -> bool:
    cells = [each[place] for each in rows[:20] if not is_missing(each[place])]
    return bool(cells) and all(looks_numeric(cell) or DATE_TEXT.fullmatch(cell) for cell in cells)
