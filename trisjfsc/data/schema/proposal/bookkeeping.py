"""Tells language, and the columns that a tool adds about its own work, from those that describe the rows."""

import re
import unicodedata

import numpy as np
import pandas as pd

from trisjfsc.data.schema.columns import spellings
from trisjfsc.data.schema.roles import DATE, ID, ID_NAME, IGNORED, Role
from trisjfsc.data.spelling import is_missing

# Names are matched as lower-case words with single spaces, as in "work time in seconds".
_NAMES_A_ROW = re.compile(r"\b(hash|md5|sha\d*|checksum|guid|uuid|token|doi|isbn|issn|url|uri)$|^(issue )?key$")
_NAMES_A_TIME = re.compile(r"\b(timestamp|time stamp|ts|utc|epoch|time|date|at|created|updated|modified)\b")
_OF_A_TOOL = re.compile(
    r"(annotation|annotator|assignment|hit|response|collector|unit) id|(input|task) hash|total annotations"
    r"|redcap .*|annotator|submission time|submitdate|date submitted|recorded date|duration in seconds"
)
_ABOUT_THE_WORK = re.compile(
    r"(lead|work|interview|total|group|question) ?time( .*)?|time (spent|taken)|duration( in seconds)?|progress"
    r"|finished|(assignment |validation )?status|response type|seed|version|(user|start) ?language|last ?page"
    r"|(total|cancelled) (annotations|predictions)|(unresolved )?comment count|(updated|submitted) by|drafts"
    r"|predictions|location (latitude|longitude)|ip address|distribution channel|recipient .*|.*approval rate"
    r"|file upload|(session|view|collector) id|trust|agreement|(.* )?complete"
)
_ADDRESS = re.compile(
    r"(?=.*\d)(?=.*[a-f])[0-9a-f]{12,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\w+://\S+|[^@\s]+@[^@\s]+\.\w+"
    r"|\d{1,3}(\.\d{1,3}){3}",
    re.IGNORECASE,
)
_STAMP = re.compile(r".{0,16}((19|20)\d\d|/\w{3}/\d\d)\b.{0,16}\d:\d\d.{0,20}|.{0,16}\d:\d\d:\d\d.{0,8}\b(19|20)\d\d")
_DAY_OR_YEAR = re.compile(r"(1[5-9]|20)\d\d([-/]\d\d?){0,2}")
_PATH = re.compile(r"([A-Za-z]:\\|/\w|\w+://).*\.\w{2,5}")
FEW_ADDRESSES = 12  # so few, as the addresses of a team are, make a category


def bookkeeping_roles(frame: pd.DataFrame) -> dict[str, Role]:
    """A name such as "lead time" or "progress" is taken for a tool's only beside one that surely is."""
    words = {name: _words(name) for name in frame.columns.tolist()}
    texts = set(frame.select_dtypes("category"))
    names = [
        name for name in words if name in texts or _NAMES_A_TIME.search(words[name]) or _NAMES_A_ROW.search(words[name])
    ]
    roles = {name: role for name in names if (role := _role(name, words[name], frame[name]))}
    if any(map(_OF_A_TOOL.fullmatch, words.values())):
        role = Role(IGNORED, "It tells how the answers were gathered, and nothing of what they are about.")
        roles |= {name: role for name in frame if _ABOUT_THE_WORK.fullmatch(words[name])}
    return roles


def is_bookkeeping(name: str, column: pd.Series) -> bool:
    return bool(_ABOUT_THE_WORK.fullmatch(words := _words(name)) or _role(name, words, column))


def names_rows(name: str, column: pd.Series) -> bool:
    return bool((role := _role(name, _words(name), column)) and role.name == ID)


def _role(name: str, words: str, column: pd.Series) -> Role | None:
    if column.dtype != "category" and not (_NAMES_A_ROW.search(words) or _NAMES_A_TIME.search(words)):
        return None
    texts = [text for text in spellings(column, 100) if not is_missing(text)]
    if len(texts) < 2:
        return None
    if _NAMES_A_TIME.search(words) and all(re.fullmatch(r"[12]\d{9}(\d{3})?(\.\d*)?", text) for text in texts):
        return Role(DATE, "It is named like a time, and holds seconds since 1970.")
    are_days = "date" in words.split() and all(map(_DAY_OR_YEAR.fullmatch, texts)) and not all(map(str.isdigit, texts))
    if are_days or all(map(_STAMP.fullmatch, texts)):
        return Role(DATE, "It holds dates or times.")
    is_named = _NAMES_A_ROW.search(words) and all(len(text) > 5 and " " not in text for text in texts)
    if len(texts) > FEW_ADDRESSES and (is_named or all(map(_ADDRESS.fullmatch, texts))):
        return Role(ID, "It holds hashes, keys or addresses.")
    return None


def words_a_cell(name: str, column: pd.Series) -> float:
    """0 unless the column holds language. In a script without spaces, two letters count as a word."""
    texts = [text for text in map(str, column.dropna().iloc[:200]) if text and not _PATH.fullmatch(text)]
    counts = [len(re.findall(r"(?<!\S)\W*[^\W\d_]{2}", text)) + _n_unspaced(text[:200]) / 2 for text in texts]
    return float(np.mean(counts)) if not ID_NAME.search(name) and texts and np.mean(counts) >= 1.5 else 0.0


def _n_unspaced(text: str) -> int:
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
    return 0 if text.isascii() else sum(unicodedata.name(letter, "").startswith(scripts) for letter in text)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).lower()))
