"""Finding the columns that are the labels over again, and so must not become features.

Fitted with labels, as in a pipeline, `Preparation` leaves out a column with two values that match present and absent on
the known rows, and a column of the tags themselves. Words and pictures are always kept. `audit_labels` leaves out the
copies of labels that are on 20 rows or a tenth of them, for a copy would vouch for every tag; what matches a rarer
label is likelier its true cause.

The values cannot tell a copy from a true feature that decides a label, as several do in Genbase. So `DecoySelector`
reports such a column as the link that it is, and `make_trial` and `Model.fit` keep the columns that their data set was
read with, whose findings name it.
"""

import re

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.spelling import BLANK, UNKNOWN, as_text, folded, truth

COMMON_ROWS, COMMON_SHARE = 20, 0.1  # a label that reaches either is common
_BETWEEN_TAGS = re.compile(r"""[;|,\n\[\]{}()"'#/+:]""")


def varying_labels(y: object, n_rows: int) -> Floats | None:
    """y as 0, 1 or NaN (n, c), without the labels that never vary. None if it holds no such labels."""
    try:
        Y = y.to_numpy(dtype=float, na_value=np.nan) if isinstance(y, pd.DataFrame | pd.Series) else dense(y)
    except (TypeError, ValueError):
        return None
    if Y.ndim not in (1, 2) or len(Y) != n_rows or not (np.isin(Y, (-1, 0, 1)) | np.isnan(Y)).all():
        return None
    Y = np.maximum(Y[:, None] if Y.ndim == 1 else Y, 0)
    varies = (Y == 0).any(axis=0) & (Y == 1).any(axis=0)
    return Y[:, varies] if varies.any() else None


def common_labels(Y: Floats) -> Floats:
    """The labels (n, c) that one rare trait could hardly match on every row; all of them, if none is so common."""
    common = (Y == 1).sum(axis=0) >= min(COMMON_ROWS, COMMON_SHARE * len(Y))
    return Y[:, common] if common.any() else Y


def copied_numbers(X: Matrix, Y: Floats) -> Bools:
    """Which columns of X (n, d) have one value where some label is present, and another where it is absent."""

    def cells(rows: Ints, columns: Ints) -> Floats:
        block = dense(X[rows][:, columns] if sparse.issparse(X) else X[np.ix_(rows, columns)])
        return np.where(np.isnan(block), np.inf, block)  # a blank is a way to write no

    copies = np.zeros(X.shape[1], dtype=bool)
    for label in Y.T:
        present, absent = np.flatnonzero(label == 1), np.flatnonzero(label == 0)
        yes, no = cells(np.array([present[0], absent[0]]), np.arange(X.shape[1]))
        columns = np.flatnonzero(yes != no)
        for size in (16, None):  # a few rows rule out most columns
            for rows, value in ((present, yes), (absent, no)):
                if len(columns):
                    columns = columns[(cells(rows[:size], columns) == value[columns]).all(axis=0)]
        copies[columns] = True
    return copies


def copied_columns(frame: pd.DataFrame, Y: Floats) -> list[str]:
    """The columns that spell out one label, or hold the tags that the labels came from."""
    numbers = frame.select_dtypes(["number", "bool"])
    copies = set(numbers.columns[copied_numbers(numbers.to_numpy(dtype=float, na_value=np.nan), Y)])
    for name in frame.columns.difference(numbers.columns):
        codes, texts = pd.factorize(as_text(frame[name]))
        answers = pd.factorize(np.array([_answer(text) for text in texts], dtype=object))[0][codes]
        if copied_numbers(answers[:, None], Y)[0] or _names_the_sets(codes, Y) or _lists_the_tags(texts, codes, Y):
            copies.add(name)
    return [name for name in frame.columns if name in copies]


def _answer(text: str) -> str:
    """One spelling for all ways to write yes, and one for no."""
    answer = 0.0 if folded(text) in BLANK | UNKNOWN else truth(text)
    return folded(text) if answer is None else str(answer)


def _names_the_sets(codes: Matrix, Y: Floats) -> bool:
    """Whether the cells and the sets of labels match one to one, which distinct cells would do by chance."""
    complete = ~np.isnan(Y).any(axis=1)
    sets = np.unique(np.packbits(Y[complete] == 1, axis=1), axis=0, return_inverse=True)[1]
    n_pairs = np.unique(np.array([codes[complete], sets]), axis=1).shape[1]
    return bool(1 < n_pairs <= complete.sum() / 2 and n_pairs == len(set(codes[complete])) == len(set(sets)))


def _lists_the_tags(texts: Matrix, codes: Matrix, Y: Floats) -> bool:
    """Whether most labels are present just where the cell holds a certain tag."""
    pieces = [[folded(piece) for piece in _BETWEEN_TAGS.split(text)] for text in texts]
    tags = [[*cell, *" ".join(cell).split()] for cell in pieces]
    holds = sparse.csr_array(CountVectorizer(analyzer=list, binary=True).fit_transform(tags))[codes]
    hits, false_alarms = (holds.T @ sparse.csr_array(np.equal(Y, answer).astype(float)) for answer in (1, 0))
    hits, counts = hits.tocoo(), (Y == 1).sum(axis=0)
    exact = (hits.data == counts[hits.col]) & (false_alarms.tocsr()[hits.row, hits.col] == 0)
    # A label that is set on one row matches any word that only that row holds.
    telling = counts > 1
    return bool(telling[np.unique(hits.col[exact])].sum() > telling.sum() / 2)
