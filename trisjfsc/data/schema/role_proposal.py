"""The role of each column of a file: as the user chose it, or else as its cells and the labels suggest."""

import re
import unicodedata

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Notes, Remedy
from trisjfsc.data.schema.labels import is_yes_no
from trisjfsc.data.schema.proposal import sums_up
from trisjfsc.data.schema.roles import (
    CATEGORY,
    DATE,
    FEATURE_ROLES,
    FEATURE_TAGS,
    ID,
    ID_NAME,
    IGNORED,
    LABEL,
    NUMBER,
    TAGS,
    TEXT,
    WORDS,
    infer_roles,
)
from trisjfsc.data.schema.tag_cells import holds_several_answers
from trisjfsc.data.spelling import listing, quoted

DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(birth|start|end|due|order)?(date|datum|dob)s?(?![a-z]))|[a-z]Date|^Date[A-Z]"
    r"|(?i:^(day|opened|closed|created|updated|modified|born)$|ed[\W_]?(at|on)$)"
)
TEXT_NAME = re.compile(r"text|review|body|abstract|title|question|content|sentence|message|tweet|plot|descr", re.I)
SERIAL_NAME = re.compile(r"(order|invoice|ticket|serial|record|case|receipt)[\W_]*(no\.?|nr\.?|num|number|#)?$", re.I)
FEW_FEATURES = 3  # beside so few, a long text is still what there is to learn from
MANY_WORDS = 20


def proposed_roles(
    name: str, frame: pd.DataFrame, known: dict[str, str], is_typed: bool
) -> tuple[dict[str, str], dict[str, str], Notes]:
    """Every column's role; those among them that go beyond what the column's type tells; and notes on these."""
    roles = infer_roles(frame, known)
    free = [column for column in roles if column not in known]
    proposed = {
        column: role
        for column in free
        if (roles[column] != NUMBER or not is_typed) and (role := _closer_role(column, frame[column], roles[column]))
    }
    roles |= proposed
    prose = {
        column: n for column in free if roles[column] in (TEXT, ID) and (n := _words_a_cell(column, frame[column]))
    }
    n_features = sum(role in FEATURE_ROLES for role in roles.values())
    words = [
        column
        for column, n_words in prose.items()
        if not n_features or (n_features <= FEW_FEATURES and n_words >= (4 if TEXT_NAME.search(column) else MANY_WORDS))
    ]
    proposed |= dict.fromkeys(words, WORDS)
    roles |= proposed
    if not n_features and not words:
        _refuse_without_features(name, roles)
    return roles, proposed, _notes(proposed, [column for column in prose if roles[column] == TEXT])


def summary_column(frame: pd.DataFrame, labels: list[str], Y: Floats) -> str | None:
    """A yes/no column next to the labels that is set just where any of them is, such as "failed"."""
    places = frame.columns.get_indexer(labels)
    for place in {places.min() - 1, places.max() + 1} & set(range(frame.shape[1])):
        if is_yes_no(column := frame.iloc[:, place]) and sums_up(column, Y == 1):
            return str(column.name)
    return None


def _closer_role(name: str, column: pd.Series, role: str) -> str | None:
    if role == NUMBER:
        return _number_role(name, column.dropna().to_numpy())
    if role not in (CATEGORY, TEXT, ID) or column.dtype != "category":
        return None
    texts = column.cat.categories[:2000].tolist()
    if holds_several_answers(texts):
        return FEATURE_TAGS
    return ID if role == TEXT and all(re.fullmatch(r"[-+()\d ]+", text) for text in texts) else None


def _number_role(name: str, values: Floats) -> str | None:
    low, high = values.min(), values.max()
    # Days as a spreadsheet counts them, from 1927 to 2064, or written as 20250131.
    if DATE_NAME.search(name) and (10_000 < low <= high < 60_000 or 19_000_000 < low <= high < 21_000_000):
        return DATE
    if low < 1 or len(values) < 10 or (values % 1).any():
        return None
    if SERIAL_NAME.search(name):
        return ID if len(np.unique(values)) == len(values) else None
    steps = np.diff(values)
    return ID if low > 2100 and high < 2 * low and (steps > 0).all() and np.median(steps) <= 10 else None


def _words_a_cell(name: str, column: pd.Series) -> float:
    """0 unless the column holds language. In a script without spaces, two letters count as a word."""
    texts = [str(text) for text in column.dropna().iloc[:200]]
    counts = [len(re.findall(r"(?<!\S)\W*[^\W\d_]{2}", text)) + _n_unspaced(text[:200]) / 2 for text in texts]
    return float(np.mean(counts)) if not ID_NAME.search(name) and texts and np.mean(counts) >= 1.5 else 0.0


def _n_unspaced(text: str) -> int:
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
    return 0 if text.isascii() else sum(unicodedata.name(letter, "").startswith(scripts) for letter in text)


def _notes(proposed: dict[str, str], unused_prose: list[str]) -> Notes:
    notes = Notes()
    if names := [column for column in proposed if proposed[column] == WORDS]:
        notes[f"The text in {listing(names)} is what there is to learn from. Change that with roles=."] = None
    for column in unused_prose[:3]:
        note = f"The words of {quoted(column)} can be features too, with roles={{{column!r}: 'words'}}."
        notes[note] = Remedy(f"Use the words of {quoted(column)}", "roles", {column: "words"}, column)
    return notes


def _refuse_without_features(name: str, roles: dict[str, str]) -> None:
    aside = {column: role for column, role in roles.items() if role not in (LABEL, TAGS)}
    described = ", ".join(f"{quoted(column)} ({role})" for column, role in list(aside.items())[:6])
    usable = [column for column, role in aside.items() if role in (ID, TEXT, IGNORED)]
    raise DataError(
        f"{name}: no column is left to predict from"
        + (f", as these are set aside: {described}. Give one another role with roles=, add" if aside else ". Add")
        + " a column of numbers, categories or text, or choose fewer labels.",
        remedies=[Remedy(f"Choose a role for {quoted(column)}", "roles", column=column) for column in usable[:6]],
    )
