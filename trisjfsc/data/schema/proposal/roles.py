"""The role of each column of a file: as the user chose it, or else as its cells and the labels suggest."""

import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NoReturn

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.limits import MAX_CELLS
from trisjfsc.data.schema.columns import is_yes_no, number_columns, spellings
from trisjfsc.data.schema.keys import item_numbers
from trisjfsc.data.schema.proposal.bookkeeping import bookkeeping_roles, words_a_cell
from trisjfsc.data.schema.proposal.likely_labels import sums_up
from trisjfsc.data.schema.proposal.meanings import is_named_in, is_yes, tick_of
from trisjfsc.data.schema.proposal.options import are_code_lists
from trisjfsc.data.schema.reading.values import FEW_VALUES
from trisjfsc.data.schema.roles import (
    CATEGORY,
    CONSTANT,
    DATE,
    FEATURE_ROLES,
    FEATURE_TAGS,
    GROUP,
    ID,
    ID_NAME,
    IGNORED,
    NUMBER,
    TEXT,
    WORDS,
    Role,
    infer_roles,
)
from trisjfsc.data.schema.tag_cells import holds_several_answers
from trisjfsc.data.spelling import counted, is_missing, listing, quoted
from trisjfsc.data.table import Table

DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(birth|start|end|due|order)?(date|datum|dob)s?(?![a-z]))|[a-z]Date|^Date[A-Z]"
    r"|(?i:^(day|opened|closed|created|updated|modified|born)$|ed[\W_]?(at|on)$)"
)
TEXT_NAME = re.compile(r"text|review|body|abstract|title|question|content|sentence|message|tweet|plot|descr", re.I)
MAIN_TEXT_NAME = re.compile(r"(?<![a-z])(text|body|abstract|title|summary|subject|description|sentence|tweet)", re.I)
SERIAL_NAME = re.compile(r"(order|invoice|ticket|serial|record|case|receipt)[\W_]*(no\.?|nr\.?|num|number|#)?$", re.I)
FEW_FEATURES = 3  # beside so few, a long text is still what there is to learn from
MANY_WORDS = 20
MOST_VALUES, MANY_SENTENCES = 1000, 50
MOST_TEXTS = 3  # they share one budget of words
TICK_BOX = "It holds one text or nothing, as a tick box does."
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


def evident_roles(table: Table, names: Collection[str]) -> dict[str, Role]:
    """Of these columns, those whose raw cells show a role that their type would hide."""
    frame = table.frame[list(names)]
    roles = bookkeeping_roles(frame) if table.untyped else {}
    for name, column in frame.select_dtypes("category").items() if table.untyped else ():
        if name in roles or len(column.array.categories) > 500:
            continue
        tick, is_blank = tick_of(column), column.array == ""
        if tick and not is_missing(tick) and (is_named_in(tick, name) or is_yes(tick) or 0.1 <= is_blank.mean() < 0.99):
            roles[name] = Role(CATEGORY, TICK_BOX)
        elif table.decimal_mark == "." and are_code_lists([text for text in spellings(column) if text]):
            roles[name] = Role(FEATURE_TAGS, "Its cells list the numbers of several answers.")
    return roles


def proposed_roles(
    file: str, features: pd.DataFrame, known: dict[str, Role], is_typed: bool, shapes: bool
) -> tuple[dict[str, Role], list[Note]]:
    """The role of every column but the labels, and notes on the texts among them."""
    roles, prose, numbers = {}, {}, number_columns(features)
    for name, role in infer_roles(features, {name: role.name for name, role in known.items()}).items():
        if name in known and role == known[name].name:
            roles[name] = known[name]
            continue
        if role == NUMBER:
            closer = None if is_typed else _number_role(name, numbers[name])
        else:
            closer = _closer_role(features[name], role)
        roles[name] = closer or Role(role, _REASONS[role])
        if shapes and roles[name].name == CATEGORY and not is_typed and _are_sentences(name, features[name]):
            roles[name] = Role(TEXT, _REASONS[TEXT])
        if roles[name].name in (TEXT, ID) and (n_words := words_a_cell(name, features[name])):
            prose[name] = n_words
    n_features = sum(role.name in FEATURE_ROLES for role in roles.values())
    words = [
        name
        for name, n_words in prose.items()
        if not n_features or (n_features <= FEW_FEATURES and n_words >= (4 if TEXT_NAME.search(name) else MANY_WORDS))
    ]
    if shapes and not is_typed and prose:
        words = list(dict.fromkeys([*words, *_main_texts(features, roles, prose)]))
        if words and n_features <= FEW_FEATURES:  # a running number is a feature only if there is no other
            again = infer_roles(
                features, {name: role.name for name, role in known.items()} | dict.fromkeys(words, WORDS)
            )
            roles |= {name: known.get(name, Role(ID, _REASONS[ID])) for name in numbers if again[name] == ID}
    if not n_features and not words:
        _refuse_without_features(file, roles)
    roles |= dict.fromkeys(words, Role(WORDS, ONLY_TEXT))
    notes = [Note(f"The text in {listing(words)} is what there is to learn from.")] if words else []
    for name in [name for name in prose if roles[name].name == TEXT][:3]:
        remedy = Remedy(f"Use the words of {quoted(name)}", "roles", {name: "words"}, name)
        notes.append(Note(f"The words of {quoted(name)} can be features too.", remedy))
    return roles, notes


def _are_sentences(name: str, column: pd.Series) -> bool:
    """Each may come a few times, but no question has so many options."""
    return len(spellings(column)) > MANY_SENTENCES and words_a_cell(name, column) >= 5


def _main_texts(features: pd.DataFrame, roles: dict[str, Role], prose: dict[str, float]) -> list[str]:
    """Sentences that most rows have. Beside many measurements, only those that are long or are named as the text."""
    numbers = (name for name, role in roles.items() if role.name == NUMBER)
    n_measured = len(list(islice((name for name in numbers if features[name].nunique() > FEW_VALUES), 100)))
    fitting = [
        name
        for name, n_words in prose.items()
        if n_words >= (3 if MAIN_TEXT_NAME.search(name) else 4)
        and features[name].count() >= len(features) / 3
        and (
            n_measured <= FEW_FEATURES or (n_measured < 100 and (MAIN_TEXT_NAME.search(name) or n_words >= MANY_WORDS))
        )
    ]
    return sorted(fitting, key=lambda name: (not MAIN_TEXT_NAME.search(name), -prose[name]))[:MOST_TEXTS]


def many_valued(features: pd.DataFrame, roles: dict[str, Role], settled: Collection[str]) -> dict[str, Role]:
    """Hundreds of names that each come often are a category. One that only spells out an ID is that ID again."""
    ids = {features[name].nunique(): name for name, role in roles.items() if role.name in (ID, GROUP)}
    found = {}
    for name in (name for name, role in roles.items() if role.name in (CATEGORY, TEXT) and name not in settled):
        size = features[name].nunique()
        is_affordable = size <= MOST_VALUES and size * len(features) <= MAX_CELLS / 10
        if (
            roles[name].name == TEXT
            and is_affordable
            and features[name].count() >= 5 * size
            and words_a_cell(name, features[name]) < 4
        ):
            found[name] = Role(CATEGORY, "Each of its many values comes often.")
        if size > FEW_VALUES and size in ids and len(features[[name, ids[size]]].dropna().drop_duplicates()) == size:
            found[name] = Role(ID, f"It says the same as {quoted(ids[size])}.")
    return found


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


def _closer_role(column: pd.Series, role: str) -> Role | None:
    if role not in (CATEGORY, TEXT, ID) or column.dtype != "category":
        return None
    texts = column.cat.categories[:2000].tolist()
    if holds_several_answers(texts):
        return Role(FEATURE_TAGS, SEVERAL_ANSWERS)
    are_digits = role == TEXT and all(re.fullmatch(r"[-+()\d ]+", text) for text in texts)
    return Role(ID, SERIAL_NUMBERS) if are_digits else None


def _number_role(name: str, values: Floats) -> Role | None:
    is_a_date = DATE_NAME.search(name)
    if float(values[0]) % 1 > 0 and not is_a_date:
        return None
    values = values[~np.isnan(values)]
    low, high = values.min(), values.max()
    # Days as a spreadsheet counts them, from 1927 to 2064, or written as 20250131.
    if is_a_date and (10_000 < low <= high < 60_000 or 19_000_000 < low <= high < 21_000_000):
        return Role(DATE, DAY_NUMBERS)
    if low < 1 or len(values) < 10 or (values % 1).any():
        return None
    if SERIAL_NAME.search(name):
        is_serial = len(np.unique(values)) == len(values)
    else:  # rising in small steps, above the years
        steps = np.diff(values)
        is_serial = bool(low > 2100 and high < 2 * low and (steps > 0).all() and np.median(steps) <= 10)
    return Role(ID, SERIAL_NUMBERS) if is_serial else None


def _refuse_without_features(file: str, roles: dict[str, Role]) -> NoReturn:
    described = ", ".join(f"{quoted(name)} ({role.name})" for name, role in list(roles.items())[:6])
    usable = [name for name, role in roles.items() if role.name in (ID, TEXT, IGNORED)]
    aside = f", as these are set aside: {described}" if roles else ""
    raise DataError(
        f"{file}: no column is left to predict from{aside}. Add a column of numbers, categories or text, or choose "
        "fewer labels. If a column names pictures, give those too, in a zip file.",
        remedies=[Remedy(f"Choose a role for {quoted(name)}", "roles", column=name) for name in usable[:6]],
    )
