"""Counts that a person can check: what a row shares with others that mostly have a tag, or mostly lack it.

A row's traits are its words, categories and other tags, and its numbers in the top or bottom quarter. A trait is a
clue if most other rows that have it disagree with the given cell, by a binomial test at 1% divided by the number of the
row's traits. A cell gets up to two. Clues are not the audit's model, and play no part in its ranking.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import bdtr, bdtrc

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_TAGS, WORD_ROLES
from trisjfsc.data.spelling import as_text, number_text, quoted
from trisjfsc.review.rows import rounded

LEVEL = 0.01  # the chance that a cell gets a clue though nothing bears on its label
MOST_CLUES = 2


@dataclass(frozen=True)
class Clue:
    sentence: str
    column: str | None  # None for another tag
    word: str = ""


class Clues:
    """The clues in a data set, to the labels (n, c) that are under review."""

    def __init__(self, data: Dataset, Y: Floats) -> None:
        self._data, self._Y, self._roles = data, Y, data.roles
        X = data.X
        roles = np.array([self._roles[column] for column in data.feature_columns])
        negative, positive, missing = (cells.sum(axis=0) for cells in (X < 0, X > 0, X != X))
        is_mostly_zero = (negative == 0) & (4 * positive <= X.shape[0] - missing)
        self._is_mark = np.isin(roles, [*WORD_ROLES, CATEGORY, FEATURE_TAGS]) | is_mostly_zero
        is_named = ~data.is_embedding  # nobody could check a count of the others
        self._marks, self._measures = (np.flatnonzero(is_named & kind) for kind in (self._is_mark, ~self._is_mark))
        measures = dense(X[:, self._measures])
        self._low, self._high = edges = np.zeros((2, X.shape[1]))
        for feature, values in zip(self._measures, measures.T, strict=True):
            # Rounded, so that the counts hold for the numbers that are shown.
            edges[:, feature] = list(map(rounded, np.nanquantile(values, [0.25, 0.75], method="lower")))
        high, low = measures >= self._high[self._measures], measures <= self._low[self._measures]
        blocks = [sparse.csr_array(block) for block in (X[:, self._marks] > 0, high, low, Y == 1)]
        self._traits = sparse.hstack(blocks, "csr", float)
        self._features = np.concatenate([self._marks, self._measures, self._measures])  # of the traits before the tags
        self._by_trait = self._traits.T.tocsr()

    def of(self, row: int, label: int, *, trust_tags: bool = True) -> list[Clue]:
        """The row's traits that speak most against its given value of this label, if they are beyond chance."""
        column, first_tag = self._Y[:, label].copy(), len(self._features)
        wanted, column[row] = 1 - column[row], np.nan  # the row itself is not counted
        traits = self._traits.indices[self._traits.indptr[row] : self._traits.indptr[row + 1]]
        traits = traits[traits != first_tag + label if trust_tags else traits < first_tag]
        if np.isnan(wanted) or np.isnan(column).all():
            return []
        counts = self._by_trait[traits] @ np.column_stack([column == 1, ~np.isnan(column)])
        (tagged, sharing), usual = counts.T.astype(int), np.nanmean(column)
        tail = bdtrc(tagged - 1, sharing, usual) if wanted else bdtr(tagged, sharing, usual)
        agreeing = (tagged if wanted else sharing - tagged) / np.maximum(sharing, 1)
        telling = np.flatnonzero((tail * len(traits) < LEVEL) & (agreeing > 0.5))
        clues = []
        for at in telling[np.argsort(tail[telling], kind="stable")][:MOST_CLUES]:
            phrase, source, word = self._described(row, traits[at])
            sentence = f"{tagged[at]:,} of the {sharing[at]:,} other rows {phrase} have it"
            clues.append(Clue(f"{sentence} ({tagged[at] / sharing[at]:.0%}; of all rows, {usual:.0%}).", source, word))
        return clues

    def _described(self, row: int, trait: int) -> tuple[str, str | None, str]:
        data, first_tag = self._data, len(self._features)
        if trait >= first_tag:
            return f"tagged {quoted(data.label_names[trait - first_tag])}", None, ""
        is_low, feature = trait >= first_tag - len(self._measures), self._features[trait]
        name, column = data.feature_names[feature], data.feature_columns[feature]
        if self._roles[column] in WORD_ROLES:
            word = name.removeprefix(f"{column}: ")
            return f"with the word {quoted(word)}", column, word
        if self._roles[column] == FEATURE_TAGS:
            return f"with {quoted(name.removeprefix(f'{column}='))} in {quoted(column)}", column, ""
        if self._roles[column] == CATEGORY:
            value = as_text(data.frame[column].iloc[[row]])[0]
            state = quoted(value) if value else "blank"
        elif self._is_mark[feature]:
            state = "above 0"
        else:
            state = (
                f"at most {number_text(self._low[feature])}"
                if is_low
                else f"at least {number_text(self._high[feature])}"
            )
        return f"where {quoted(column)} is {state}", column, ""
