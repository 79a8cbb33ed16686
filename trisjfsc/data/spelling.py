"""How values are spelled: yes and no, missing values, numbers as text, and names in messages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

NO_AND_YES = [
    *[("0", "1"), ("-1", "1"), ("false", "true"), ("f", "t"), ("no", "yes"), ("n", "y"), ("nein", "ja")],
    *[("falsch", "wahr"), ("faux", "vrai"), ("non", "oui"), ("no", "sí"), ("no", "si")],
    *[("", "x"), ("-", "+"), ("", "✓"), ("", "✔")],
]
BLANK = {"", "-", "--", "–", "—"}
ABSENT, PRESENT = (set(words) - BLANK for words in zip(*NO_AND_YES, strict=True))
UNKNOWN = {"?", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"}

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. Apostrophes that are
# there already count as part of the start, so that the guard can always be taken off again.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]")
_PERIOD = re.compile(r"(?<=[^.\s])\s?\.$")
_ESCAPES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def plain(text: str) -> str:
    """The form in which two spellings of one word, number or day are equal."""
    try:
        return number_text(float(text))
    except ValueError:
        return without_midnight(folded(text))


def without_midnight(text: str) -> str:
    """A workbook stores a day as its midnight."""
    return text.removesuffix(" 00:00:00")


def folded(text: str) -> str:
    """Text without its letter case, letter width and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def spelling_key(text: str, shortest: int = 3, merges_periods: bool = True) -> str:
    """What the spellings of one value share. Codes below the ``shortest`` length, such as Aa and AA, are left apart."""
    stem = _PERIOD.sub("", text) if merges_periods else text
    return folded(stem) if len(stem) >= shortest else stem


def usual_spellings(counts: dict[str, int], shortest: int = 3, merges_periods: bool = True) -> dict[str, str]:
    """Each text's commonest spelling without a final period."""
    keys = {text: spelling_key(text, shortest, merges_periods) for text in counts}
    ranked = sorted(counts, key=lambda text: (not (merges_periods and _PERIOD.search(text)), counts[text], text))
    commonest = {keys[text]: text for text in ranked}
    return {text: commonest[key] for text, key in keys.items()}


def truth(text: str) -> float | None:
    """1.0 for a way to write yes, 0.0 for a way to write no, otherwise None."""
    word = plain(text)
    return 1.0 if word in PRESENT else 0.0 if word in ABSENT else None


def is_missing(text: str) -> bool:
    return text in BLANK or text.lower() in UNKNOWN


def guarded(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running the text as a formula."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def without_half_letters(text: str) -> str:
    """JSON writes an emoji as two escapes. One alone, as in a text that was cut there, becomes the mark U+FFFD."""
    return _ESCAPES.sub(lambda escape: escape[1] or "\\ufffd", text) if "\\u" in text else text


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def stored_number_text(value: float) -> str:
    """A number that a file stores as such, as text that no decimal mark can turn into thousands, as 3.125 could."""
    text = number_text(value)
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def as_text(column: pd.Series, missing: str = "", quote: Callable[[str], str] = str) -> NDArray[np.object_]:
    """Each cell as text. Values that are not numbers go through ``quote``."""
    codes, values = pd.factorize(column)
    texts = [
        number_text(value) if isinstance(value, float) else str(value) if type(value) is int else quote(str(value))
        for value in values.tolist()
    ]
    return np.array([*texts, missing], dtype=object)[codes]


def by_text(column: pd.Series, function: Callable[[str], object], dtype: type = object) -> NDArray[Any]:
    """The function's value for each cell's text. It is called once for each distinct one."""
    codes, texts = pd.factorize(as_text(column))
    return np.array(list(map(function, texts)), dtype=dtype)[codes]


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each repeat."""
    names = list(names)
    taken, repeats, result = set(names), Counter[str](), []
    for name in names:
        repeats[name] += 1
        if repeats[name] > 1:
            while f"{name} ({repeats[name]})" in taken:
                repeats[name] += 1
            name = f"{name} ({repeats[name]})"
            taken.add(name)
        result.append(name)
    return result


def numbered(noun: str, count: int) -> list[str]:
    """Names for columns that have none."""
    return [f"{noun} {place}" for place in range(1, count + 1)]


def column_names(titles: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name of its own for every column, and a note if some were repeated."""
    given = [title or f"unnamed {place}" for place, title in enumerate(titles, start=1)]
    names = distinct_names(given)
    renamed = [name for name, title in zip(names, given, strict=True) if name != title]
    return names, [f"Columns that repeat a name are numbered: {listing(renamed)}."] if renamed else []


def quoted(text: object) -> str:
    """A name or value as it stands in a message, cut short if it is long."""
    return f"'{shortened(' '.join(str(text).split()), 60)}'"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def cut_middle(name: str, width: int) -> str:
    """A name longer than ``width`` loses its middle: the ends tell most."""
    return name if len(name) <= width else f"{name[: width // 2]}…{name[len(name) - (width - 1) // 2 :]}"


def listing(names: Sequence[object], most: int = 6, quote: Callable[[Any], str] = quoted) -> str:
    """The first few names, quoted, and how many more there are."""
    shown = ", ".join(map(quote, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
