"""What the answers in some columns mean, where they are no plain yes and no: ticks, pairs of words, or codes."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from trisjfsc.data.schema.columns import is_yes_no, spellings
from trisjfsc.data.spelling import BLANK, UNKNOWN, folded, listing, plain, truth

_YES = re.compile(r"checked|selected|ticked|mentioned|quoted|chosen|marked|on|present|pos(itive)?|applies|[☑☒✅]")
_NO = re.compile(r"(not|no to|nicht|non)[ -].+|un(checked|selected|ticked|marked)|off|absent|neg(ative)?|[☐✗✘❌]")
_NOT_KNOWN = re.compile(
    r"(do ?n.?t|do not) know.*|dk|not (sure|known|asked|applicable|answered|displayed|shown|stated)|unsure|unknown"
    r"|refus(ed|al)|prefer not.*|no (answer|response)|missing|skipped|\."
)
_MISSING_CODE = re.compile(r"[89]|9{1,3}[789]|7{2,4}|8{2,4}|-\d+")
_CODED = re.compile(r"\(?\d\)?[.:= ]+(\D+)")  # as in "1. Yes"
MOST_ANSWERS = 6  # yes, no, and some ways to say neither


class Meanings(NamedTuple):
    values: dict[str, int | None]
    is_sure: bool = True
    are_ticks: bool = False

    def __str__(self) -> str:
        if self.are_ticks:
            return "a filled cell is a tick, and a blank is none"
        said = {meaning: [value for value in self.values if self.values[value] == meaning] for meaning in (1, 0, None)}
        words = {1: "yes", 0: "no", None: "unknown"}
        return ", ".join(f"{listing(values, 3)} as {words[meaning]}" for meaning, values in said.items() if values)


def proposed_meanings(frame: pd.DataFrame) -> Meanings | None:
    """None if the columns are not the answers to one question. Plain yes and no need no values."""
    if all(is_yes_no(column) for _, column in frame.items()):
        return Meanings({})
    held = {str(name): set(spellings(column)) - BLANK for name, column in frame.items()}
    values = sorted(set().union(*held.values()))
    if any(len(each) > MOST_ANSWERS for each in held.values()):
        return None
    if _are_ticks(frame, held):
        return Meanings({value: int(bool(value)) for value in ("", *values)}, are_ticks=True)
    values = [value for value in values if value.lower() not in UNKNOWN]
    return _codes(values) if all(re.fullmatch(r"-?\d+", plain(value)) for value in values) else _words(held, values)


def tick_of(column: pd.Series) -> str | None:
    """The one text that a tick box holds where it is not blank."""
    if column.dtype != "category" or len(column.cat.categories) != 2 or "" not in column.cat.categories:
        return None
    return str(max(column.cat.categories, key=len))


def is_yes(text: str) -> bool:
    return _word(text) == 1


def is_named_in(text: str, name: str) -> bool:
    return folded(text) in folded(name)


def _are_ticks(frame: pd.DataFrame, held: dict[str, set[str]]) -> bool:
    """An option may be "No pets" or "Not sure", but then the other columns have texts of their own."""
    if any(len(each) > 1 for each in held.values()) or not (frame.isna() | frame.isin(BLANK)).any(axis=None):
        return False
    ticks = [(name, text) for name, each in held.items() for text in each]
    are_own = len(ticks) > 1 and len({text for _, text in ticks}) == len(ticks)
    return all(_word(text) in (1, text) or is_named_in(text, name) or (are_own and text != "0") for name, text in ticks)


def _codes(values: Collection[str]) -> Meanings | None:
    """Surveys code yes as 1, no as 0 or 2, and no answer as 9, 99 or a negative number."""
    by_code = {plain(value): value for value in values}
    missing = {code for code in by_code if _MISSING_CODE.fullmatch(code)}
    answers = by_code.keys() - missing
    if answers == {"1"} and len(missing) == 1 and "-99" in missing:  # seen, and not ticked
        return Meanings({by_code["1"]: 1, by_code["-99"]: 0}, is_sure=False)
    if answers not in ({"1", "2"}, {"0", "1"}) or (answers == {"0", "1"} and missing == {"-1"}):
        return None
    meant = {value: None if code in missing else int(code == "1") for code, value in by_code.items()}
    return Meanings(meant, is_sure=False)


def _words(held: dict[str, set[str]], values: Collection[str]) -> Meanings | None:
    """A text that is no known word is a yes if it is its column's only one, beside a word for no."""
    said = {value: _word(value) for value in values}
    own = {value for value in values if isinstance(said[value], str)}
    if own and (1 in said.values() or 0 not in said.values() or any(len(each & own) > 1 for each in held.values())):
        return None
    if not own and 1 not in said.values():
        return None
    noes = " ".join(value for value in values if said[value] == 0)
    is_sure = all(is_named_in(text, f"{name} {noes}") for name, each in held.items() for text in each & own)
    return Meanings({value: 1 if isinstance(word, str) else word for value, word in said.items()}, is_sure)


def _word(text: str) -> int | str | None:
    """1, 0 or None for a word that means yes, no or unknown; else the text."""
    word = folded(coded[1] if (coded := _CODED.fullmatch(text)) else text)
    if (answer := truth(word)) is not None:
        return int(answer)
    if word in UNKNOWN or _NOT_KNOWN.fullmatch(word):
        return None
    return 1 if _YES.fullmatch(word) else 0 if _NO.fullmatch(word) or word == "-99" else text
