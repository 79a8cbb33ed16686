"""The role of each column of a file: as the user chose it, or else as its cells and the labels suggest."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.schema.columns import is_yes_no
from trisjfsc.data.schema.keys import item_numbers
from trisjfsc.data.schema.proposal.likely_labels import sums_up
from trisjfsc.data.schema.roles import (
    CATEGORY,
    CONSTANT,
    DATE,
    FEATURE_ROLES,
    FEATURE_TAGS,
    ID,
    ID_NAME,
    IGNORED,
    NUMBER,
    TEXT,
    WORDS,
    infer_roles,
)
from trisjfsc.data.schema.tag_cells import holds_several_answers
from trisjfsc.data.spelling import counted, listing, quoted

DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(birth|start|end|due|order)?(date|datum|dob)s?(?![a-z]))|[a-z]Date|^Date[A-Z]"
    r"|(?i:^(day|opened|closed|created|updated|modified|born)$|ed[\W_]?(at|on)$)"
)
TEXT_NAME = re.compile(r"text|review|body|abstract|title|question|content|sentence|message|tweet|plot|descr", re.I)
SERIAL_NAME = re.compile(r"(order|invoice|ticket|serial|record|case|receipt)[\W_]*(no\.?|nr\.?|num|number|#)?$", re.I)
FEW_FEATURES = 3  # beside so few, a long text is still what there is to learn from
MANY_WORDS = 20
SEVERAL_ANSWERS = "Its cells hold several answers."
DAY_NUMBERS = "It is named like a date, and holds numbers of days."
SERIAL_NUMBERS = "It holds serial or phone numbers."
ONLY_TEXT = "This text is what there is to learn from."
_REASONS = {
    NUMBER: "It holds numbers.",
    CATEGORY: "A few values repeat in it.",
    ID: "It tells the rows apart, as an ID does.",
    TEXT: "It has too many different values for a category.",
    DATE: "It holds dates or times.",
    CONSTANT: "It has one value, or none.",
}


class Role(NamedTuple):
    name: str
    reason: str


def proposed_roles(
    file: str, features: pd.DataFrame, known: dict[str, Role], is_typed: bool
) -> tuple[dict[str, Role], list[Note]]:
    """The role of every column but the labels, and notes on the texts among them."""
    roles, prose = {}, {}
    for name, role in infer_roles(features, {name: role.name for name, role in known.items()}).items():
        if name in known and role == known[name].name:
            roles[name] = known[name]
            continue
        closer = _closer_role(name, features[name], role) if role != NUMBER or not is_typed else None
        roles[name] = closer or Role(role, _REASONS[role])
        if roles[name].name in (TEXT, ID) and (n_words := _words_a_cell(name, features[name])):
            prose[name] = n_words
    n_features = sum(role.name in FEATURE_ROLES for role in roles.values())
    words = [
        name
        for name, n_words in prose.items()
        if not n_features or (n_features <= FEW_FEATURES and n_words >= (4 if TEXT_NAME.search(name) else MANY_WORDS))
    ]
    if not n_features and not words:
        _refuse_without_features(file, roles)
    roles |= dict.fromkeys(words, Role(WORDS, ONLY_TEXT))
    notes = [Note(f"The text in {listing(words)} is what there is to learn from.")] if words else []
    for name in [name for name in prose if roles[name].name == TEXT][:3]:
        remedy = Remedy(f"Use the words of {quoted(name)}", "roles", {name: "words"}, name)
        notes.append(Note(f"The words of {quoted(name)} can be features too.", remedy))
    return roles, notes


def key_question(features: pd.DataFrame, Y: Floats) -> list[Note]:
    """A question, if each row has one tag, and the same item comes again with another."""
    if np.nansum(Y, axis=1).max() > 1:
        return []
    tags = pd.Series(np.nan_to_num(Y) @ np.arange(1, Y.shape[1] + 1))
    for name in sorted(features.columns[:200], key=lambda name: not ID_NAME.search(name)):
        items = item_numbers(features, name)
        n_repeats = len(items) - items.max() - 1
        if not n_repeats or pd.DataFrame({"item": items, "tag": tags}).duplicated().sum() > n_repeats / 4:
            continue
        others = features.iloc[:, :200].drop(columns=name)
        n_alike = (others.groupby(items).nunique().max() <= 1).sum()
        if ID_NAME.search(name) or (n_repeats >= 0.05 * len(items) and n_alike >= others.shape[1] / 2):
            text = (
                f"{counted(n_repeats, 'row')} repeat an earlier {quoted(name)} with another tag, so each "
                "holds only a part of its item's labels."
            )
            return [Question(text, Remedy(f"Merge the rows that share {quoted(name)}", "key", name, name))]
    return []


def summary_column(frame: pd.DataFrame, labels: Sequence[str], Y: Floats) -> str | None:
    """A yes/no column next to the labels that is set just where any of them is, such as "failed"."""
    places = frame.columns.get_indexer(labels)
    for place in {places.min() - 1, places.max() + 1} & set(range(frame.shape[1])):
        if is_yes_no(column := frame.iloc[:, place]) and sums_up(column, Y == 1):
            return str(column.name)
    return None


def _closer_role(name: str, column: pd.Series, role: str) -> Role | None:
    if role == NUMBER:
        return _number_role(name, column.dropna().to_numpy())
    if role not in (CATEGORY, TEXT, ID) or column.dtype != "category":
        return None
    texts = column.cat.categories[:2000].tolist()
    if holds_several_answers(texts):
        return Role(FEATURE_TAGS, SEVERAL_ANSWERS)
    are_digits = role == TEXT and all(re.fullmatch(r"[-+()\d ]+", text) for text in texts)
    return Role(ID, SERIAL_NUMBERS) if are_digits else None


def _number_role(name: str, values: Floats) -> Role | None:
    low, high = values.min(), values.max()
    # Days as a spreadsheet counts them, from 1927 to 2064, or written as 20250131.
    if DATE_NAME.search(name) and (10_000 < low <= high < 60_000 or 19_000_000 < low <= high < 21_000_000):
        return Role(DATE, DAY_NUMBERS)
    if low < 1 or len(values) < 10 or (values % 1).any():
        return None
    if SERIAL_NAME.search(name):
        is_serial = len(np.unique(values)) == len(values)
    else:  # rising in small steps, above the years
        steps = np.diff(values)
        is_serial = bool(low > 2100 and high < 2 * low and (steps > 0).all() and np.median(steps) <= 10)
    return Role(ID, SERIAL_NUMBERS) if is_serial else None


def _words_a_cell(name: str, column: pd.Series) -> float:
    """0 unless the column holds language. In a script without spaces, two letters count as a word."""
    texts = [str(text) for text in column.dropna().iloc[:200]]
    counts = [len(re.findall(r"(?<!\S)\W*[^\W\d_]{2}", text)) + _n_unspaced(text[:200]) / 2 for text in texts]
    return float(np.mean(counts)) if not ID_NAME.search(name) and texts and np.mean(counts) >= 1.5 else 0.0


def _n_unspaced(text: str) -> int:
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
    return 0 if text.isascii() else sum(unicodedata.name(letter, "").startswith(scripts) for letter in text)


def _refuse_without_features(file: str, roles: dict[str, Role]) -> NoReturn:
    described = ", ".join(f"{quoted(name)} ({role.name})" for name, role in list(roles.items())[:6])
    usable = [name for name, role in roles.items() if role.name in (ID, TEXT, IGNORED)]
    aside = f", as these are set aside: {described}" if roles else ""
    raise DataError(
        f"{file}: no column is left to predict from{aside}. Add a column of numbers, categories or text, or choose "
        "fewer labels.",
        remedies=[Remedy(f"Choose a role for {quoted(name)}", "roles", column=name) for name in usable[:6]],
    )
