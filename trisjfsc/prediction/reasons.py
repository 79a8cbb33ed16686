"""Why a row gets its chances: what they would be without each of its words and values. It holds for any model."""

import warnings

import numpy as np
import pandas as pd
import regex

from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.words import without_markup
from trisjfsc.data.spelling import as_text, shortened
from trisjfsc.prediction.model import Model

MOST_WORDS, MOST_EMBEDDED_WORDS, MOST_COLUMNS = 300, 50, 300  # each costs one more row to score
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\w+(?:['’]\w+)?|[?!\p{Extended_Pictographic}]")


def reasons(model: Model, row: pd.DataFrame) -> pd.DataFrame:
    """By how much each word and value of a row raises each label's chance.

    A reason is the chance less what it would be with the word left out, or the value missing, so reasons do not add
    up. Of a long text, the first words are tried; of many columns, those furthest from their means.

    Args:
        model: One that has chances.
        row: A frame of one row.

    Returns:
        A row for each reason, and a column for each label.
    """
    encoding, names, changes = model.preparation.encoding_, [], []
    row = encoding.matched(row).astype(dict.fromkeys(encoding.vocabularies, object))
    for column in encoding.vocabularies:
        text, prefix = without_markup(as_text(row[column])[0]), f"{column}: " if len(encoding.columns) > 1 else ""
        words = list(dict.fromkeys(map(str.lower, _WORD.findall(text))))
        for word in words[: MOST_EMBEDDED_WORDS if column in encoding.encoders else MOST_WORDS]:
            names.append(f"{prefix}“{word}”")
            changes.append((column, _WORD.sub(lambda found, word=word: _unless(found[0], word), text)))
    with warnings.catch_warnings(action="ignore"):
        for column in _unusual_columns(model, row):
            names.append(f"{column} = {shortened(as_text(row[column])[0], 40)}")
            changes.append((column, np.nan))
        rows = row.iloc[[0] * (len(changes) + 1)].reset_index(drop=True)
        for place, (column, value) in enumerate(changes, start=1):
            rows[column] = rows[column].mask(rows.index == place, value)
        chances = model.predict_proba(rows)
    return pd.DataFrame(chances[0] - chances[1:], pd.Index(names, name="reason"), model.label_names)


def _unless(found: str, word: str) -> str:
    return "" if found.lower() == word else found


def _unusual_columns(model: Model, row: pd.DataFrame) -> list[str]:
    preparation, encoding = model.preparation, model.preparation.encoding_
    offsets = np.abs(dense(preparation.encode(row))[0] - preparation.fill_) / preparation.span_
    by_column = pd.Series(offsets).groupby(encoding.feature_columns).sum()
    by_column = by_column.drop([*encoding.vocabularies, *encoding.encoders], errors="ignore")
    return [column for column in by_column.nlargest(MOST_COLUMNS).index if as_text(row[column])[0]]
