"""What a column can be for, and the role that its type and its cells alone suggest."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.schema.columns import number_columns

NUMBER, CATEGORY, LABEL, TAGS = "number", "category", "label", "tags"
ID, TEXT, DATE, CONSTANT = "ID", "free text", "date", "constant"
WORDS, FEATURE_TAGS, IGNORED = "words", "feature tags", "ignore"
GROUP = "group"  # a customer, patient or document with several rows, which stay separate rows
RATER = "rater"  # who gave the labels of a row, of several for each item
EMBEDDINGS, PICTURE = "embeddings", "picture"  # a text's words and its vector; the name of a picture's file
WORD_ROLES = (WORDS, EMBEDDINGS)
FEATURE_ROLES = (NUMBER, CATEGORY, WORDS, FEATURE_TAGS, EMBEDDINGS, PICTURE)
ALL_ROLES = (*FEATURE_ROLES, LABEL, TAGS, ID, GROUP, RATER, TEXT, DATE, CONSTANT, IGNORED)
# What a user may choose. TAGS itself is the role of the column that holds the labels.
CHOSEN_ROLES = {
    "number": NUMBER,
    "category": CATEGORY,
    "words": WORDS,
    "embeddings": EMBEDDINGS,
    "picture": PICTURE,
    "tags": FEATURE_TAGS,
    "id": ID,
    "group": GROUP,
    "rater": RATER,
    "ignore": IGNORED,
}

MAX_CATEGORIES = 200
LEAST_SKIPPED, LEAST_SKIPPED_SHARE = 3, 0.1  # fewer blanks are slips, and count as missing
MIN_COUNTER_ROWS = 50  # in fewer rows, 1, 2, 3, … may well be a measurement

SAYS_ID = re.compile(r"(?i:(^|[\W_])(id|uid|uuid)$|^id[\W_])|[a-z]I[Dd]$")
ID_NAME = re.compile(rf"{SAYS_ID.pattern}|(?i:^(index|idx|row|no\.?|nr\.?|#)$|^unnamed)")  # or a row counter's
RATER_WORD = re.compile(
    r"(?:(?<![a-z])|(?-i:(?=[A-Z])))(rater|annotator|coder|worker|judge|labell?er|grader|assessor|tagger|completed_by)",
    re.IGNORECASE,
)
RATER_NAME = re.compile(rf"{RATER_WORD.pattern}[\W_]*(id|name|no|nr|number|e-?mail|code)?$", re.IGNORECASE)
NUMBERED_RATER = re.compile(rf"{RATER_WORD.pattern}[ _]?(\d+|[a-z](?![a-z]))", re.IGNORECASE)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(\d\d?\w{{0,2}}[-. ]+)?{_MONTH}[-, ]+(\d\d?\w{{0,2}}[-, ]+)?\d{{2,4}}"
_TIME = r"\d\d?:\d\d[\d:.]* ?([ap]m)? ?(z|utc|[+-][\d:]+)?"
DATE_TEXT = re.compile(rf"([a-z]+, )?({_DAY})([t, ]+{_TIME})?|{_TIME}|\d{{4}}-\d\d", re.IGNORECASE)


class Role(NamedTuple):
    name: str
    reason: str


def infer_roles(frame: pd.DataFrame, known: Mapping[str, str]) -> dict[str, str]:
    """The role of every column, in order. Those in ``known`` keep theirs."""
    numbers = number_columns(frame)
    roles = {
        name: known.get(name) or (_number_role(name, numbers[name]) if name in numbers else _role(name, frame[name]))
        for name in frame.columns.tolist()
    }
    if not any(role in FEATURE_ROLES for role in roles.values()):  # then a lone 1, 2, 3, … is the feature
        counters = [name for name, role in roles.items() if role == ID and not ID_NAME.search(name)]
        roles.update({name: NUMBER for name in counters if pd.api.types.is_numeric_dtype(frame[name])})
    return roles


def naming_column(roles: Mapping[str, str]) -> str | None:
    """The column by which a person knows a row: the first ID, or else the picture or the group."""
    return next((name for wanted in (ID, PICTURE, GROUP) for name, role in roles.items() if role == wanted), None)


def is_often_skipped(column: pd.Series) -> bool:
    """Whether a category is left blank so often that this is an answer."""
    return bool(column.isna().sum() >= max(LEAST_SKIPPED, LEAST_SKIPPED_SHARE * len(column)))


def _role(name: str, column: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(column):
        return _number_role(name, column.to_numpy(dtype=float, na_value=np.nan))
    texts = [str(value) for value in column.dropna().unique()]
    if len(texts) < 2:
        return CONSTANT
    if sum(bool(DATE_TEXT.fullmatch(text)) for text in texts[:100]) >= 0.8 * len(texts[:100]):
        return DATE
    n_cells = column.count()
    mostly_distinct = len(texts) > n_cells / 2
    if mostly_distinct and ID_NAME.search(name):
        return ID
    if len(texts) == n_cells > 5:
        return TEXT if np.mean([text.count(" ") for text in texts]) > 2 else ID
    return TEXT if len(texts) > MAX_CATEGORIES or (mostly_distinct and len(texts) > 12) else CATEGORY


def _number_role(name: str, values: Floats) -> str:
    if len(values) > 1 and float(values[0]) % 1 > 0 and abs(values[1] - values[0]) > 0:
        return NUMBER
    values = values[~np.isnan(values)]
    if len(values) == 0 or values.min() == values.max():
        return CONSTANT
    named = ID_NAME.search(name) and len(np.unique(values)) > max(len(values) / 2, 2)
    counts_rows = len(values) >= MIN_COUNTER_ROWS and (np.diff(values) == 1).all()
    return ID if (named or counts_rows) and (values % 1 == 0).all() else NUMBER
