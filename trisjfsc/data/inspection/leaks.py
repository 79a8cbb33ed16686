"""Columns that all but decide a label, as one does that is filled in after the outcome.

Each feature column is searched for one rule that gives a label, or whether a row has any. It counts in two cases:

- The column is blank, filled, at its usual value or not, or among some categories. That is right on 95% of its rows,
  holds on at most 5% of the rows with the other answer, and covers 60% of the label's rows.
- One of those rules, or a threshold, has an F1 of 0.95 or more for the rarer answer.

The label needs ten rows of either answer. The rule must pass Fisher's exact test at 1%, divided by the number of rules
that could have been tried; rows of one group that agree count once. A leak that takes two columns is not found.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import hypergeom

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import Remedy, leave_out
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_TAGS, NUMBER
from trisjfsc.data.spelling import as_text, listing, number_text, quoted
from trisjfsc.data.twins import row_groups

LEAST_F1 = 0.95
SURE, LEAST_RECALL = 0.95, 0.6  # for a column that holds something only where the label is set
LEAST_CASES = 10
CHANCE = 0.01  # of any finding in a data set whose columns tell nothing
LEAST_LIFT = 0.35  # in the screening. A rule that passes the above has at least 0.4
MANY_TRAITS = 50  # so many yes/no columns are a bag of words or of markers
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Leak:
    """A rule on one column that all but gives a label.

    Attributes:
        column: Its name.
        label: None stands for having any label.
        rule: As in "'refund' is not 0".
        gives: Whether the label is present or absent where the rule holds.
        hits: The rows with both the rule and that answer.
        n_rule: Those with the rule.
        n_cases: Those with the answer.
        rows: The places of the rows with the rule, from 0.
        is_suspect: False for a word, and for one of 50 or more yes/no columns, such as a protein's motifs: such markers
            do decide labels.
        remedy: Leaves the column out. None if that would take more with it than the rule.
        is_sharp: Whether the column itself draws the line, by a blank, a usual value or its categories, and no
            threshold does.
    """

    column: str
    label: str | None
    rule: str
    gives: bool
    hits: int
    n_rule: int
    n_cases: int
    rows: Ints = field(compare=False, repr=False)
    is_suspect: bool = True
    remedy: Remedy | None = None
    is_sharp: bool = True

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.n_rule + self.n_cases)

    @property
    def sentence(self) -> str:
        what = "whether a row has any label" if self.label is None else quoted(self.label)
        share = f"all {self.hits:,}" if self.hits == self.n_rule else f"{self.hits:,} of the {self.n_rule:,}"
        others = f"only {self.n_cases - self.hits:,} of the others" if self.n_cases > self.hits else "no other row"
        answer = "one" if self.label is None else "it"
        return (
            f"{quoted(self.column)} gives away {what}: {share} rows where {self.rule} "
            f"{'have' if self.gives else 'lack'} {answer}, and {others}."
        )


class _Rule(NamedTuple):
    text: str
    holds: Bools
    log_choices: float = 0  # how many such rules there were to choose from
    is_sharp: bool = True


def find_leaks(data: Dataset) -> list[Leak]:
    """Each feature column's best rule for each label that it all but decides, the suspect and the surest first."""
    anything = np.where((data.Y == 1).any(axis=1), 1, data.Y.max(axis=1))
    is_new = not any(np.array_equal(anything, label, equal_nan=True) for label in data.Y.T)
    Y, names = np.column_stack([data.Y, anything] if is_new else [data.Y]), [*data.label_names, None]
    roles, found, groups = data.roles, dict[tuple[str, int], Leak](), None
    log_bar = np.log(CHANCE / (4 * data.X.shape[1] * Y.shape[1]))  # Bonferroni's, with four kinds of rule
    n_traits, pairs = _screened(data, Y)
    is_embedding = data.is_embedding  # what an encoder sees is no leak
    for feature, label in (pair for pair in pairs if not is_embedding[pair[0]]):
        column, known = data.feature_columns[feature], ~np.isnan(Y[:, label])
        present = Y[known, label] == 1
        for gives in (True, False) if present.mean() > 0.5 else (True,):
            cases = present == gives
            for rule in _rules(data, roles[column], feature, known, cases):
                counts = int((rule.holds & cases).sum()), int(rule.holds.sum()), int(cases.sum())
                rows = np.flatnonzero(known)[rule.holds]
                leak = Leak(column, names[label], rule.text, gives, *counts, rows, is_sharp=rule.is_sharp)
                best = found.get((column, label))
                if _decides(leak, len(cases)) and (best is None or leak.f1 > best.f1):
                    groups = row_groups(data.X, data.groups) if groups is None else groups
                    if _log_chance(rule.holds, cases, groups[known]) + rule.log_choices < log_bar:
                        found[column, label] = leak
    of_a_label = {leak.column for leak in found.values() if leak.label is not None}
    leaks = [leak for leak in found.values() if leak.label is not None or leak.column not in of_a_label]
    return sorted(_judged(data, leaks, n_traits), key=lambda leak: (not leak.is_suspect, -leak.f1))


def _screened(data: Dataset, Y: Floats) -> tuple[int, list[tuple[int, int]]]:
    """The number of yes/no features, and the features and labels that are worth a search for rules.

    On the rows with the label, such a feature is far more often blank, or on one side of its median, than elsewhere.
    """
    sizes = np.array([(Y == 1).sum(axis=0), (Y == 0).sum(axis=0)])
    labels = np.flatnonzero(sizes.min(axis=0) >= LEAST_CASES)
    contrast = ((Y[:, labels] == 1) / sizes[0, labels] - (Y[:, labels] == 0) / sizes[1, labels]).astype(np.float32)
    roles, pairs, n_traits = data.roles, [], 0
    if sparse.issparse(data.X):
        X = sparse.csc_array(data.X)
        is_plain = np.array([roles[column] in (NUMBER, CATEGORY) for column in data.feature_columns])
        pairs += np.argwhere((np.abs((X != 0).T @ contrast) >= LEAST_LIFT) & ~is_plain[:, None]).tolist()
        features = np.flatnonzero(is_plain)
    else:
        X, features = data.X, np.arange(data.X.shape[1])
    step = max(BLOCK_CELLS // len(Y), 1)
    for block in np.split(features, range(step, len(features), step)):
        values = np.ascontiguousarray(dense(X[:, block]).T)
        blank, median = np.isnan(values), np.array([_median(column) for column in values])[:, None]
        above, below, unfilled = (cells @ contrast for cells in (values > median, values < median, blank))
        lifts = np.abs([above, below, above + below, unfilled]).max(axis=0)
        pairs += [[block[place], label] for place, label in np.argwhere(lifts >= LEAST_LIFT)]
        n_traits += int(((values == 0) | (values == 1) | blank).all(axis=1).sum())
    # No single value of a category need stand out, so each is searched for all labels, once.
    firsts = {column: place for place, column in reversed(list(enumerate(data.feature_columns)))}
    several = {name for name, count in pd.Series(data.feature_columns).value_counts().items() if count > 1}
    categories = {name for name in several if roles[name] == CATEGORY}
    n_traits -= sum(column in categories for column in data.feature_columns)
    pairs = [pair for pair in pairs if data.feature_columns[pair[0]] not in categories]
    for name in sorted(categories):
        lifts = pd.DataFrame(contrast).groupby(pd.factorize(data.frame[name])[0]).sum().clip(lower=0).sum()
        pairs += [[firsts[name], int(label)] for label in np.flatnonzero(lifts >= LEAST_LIFT)]
    return n_traits, [(int(feature), int(labels[label])) for feature, label in pairs]


def _median(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.partition(known, len(known) // 2)[len(known) // 2]) if len(known) else 0.0


def _rules(data: Dataset, role: str, feature: int, known: Bools, cases: Bools) -> Iterator[_Rule]:
    column = data.feature_columns[feature]
    if role == CATEGORY:
        yield _values_rule(column, as_text(data.frame[column])[known], cases)
        return
    name, values = quoted(data.feature_names[feature]), dense(data.X[:, [feature]]).ravel()[known]
    if role != NUMBER and values.min() == 0:  # a word, or one of several answers
        yield _Rule(f"{name} occurs", values > 0)
        return
    blank = np.isnan(values)
    yield _Rule(f"{name} is blank", blank)
    yield _Rule(f"{name} is filled", ~blank)
    distinct, places, counts = np.unique(values[~blank], return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return
    usual = distinct[counts.argmax()]
    yield _Rule(f"{name} is {number_text(usual)}", values == usual)
    unusual = (
        f"is {number_text(distinct[distinct != usual][0])}" if len(distinct) == 2 else f"is not {number_text(usual)}"
    )
    yield _Rule(f"{name} {unusual}", (values != usual) & ~blank)
    hits = np.bincount(places, cases[~blank])
    for way, words in ((1, "at most"), (-1, "at least")):
        cut = distinct[::way][(hits[::way].cumsum() / (counts[::way].cumsum() + cases.sum())).argmax()]
        yield _Rule(f"{name} is {words} {cut:.6g}", way * values <= way * cut, np.log(len(distinct)), is_sharp=False)


def _values_rule(column: str, cells: np.ndarray, cases: Bools) -> _Rule:
    """The values of a category that mostly go with the cases."""
    codes, values = pd.factorize(cells)
    is_named = np.bincount(codes, cases) > np.bincount(codes) / 2
    verb, named = ("is", is_named) if is_named.mean() <= 0.5 else ("is not", ~is_named)
    shown = listing([value or "(blank)" for value in values[named]], 3)
    text = f"{quoted(column)} {verb} {'one of ' if named.sum() > 1 else ''}{shown}"
    return _Rule(text, is_named[codes], min(len(values) * np.log(2), named.sum() * np.log(len(values))))


def _decides(leak: Leak, n_rows: int) -> bool:
    """F1 is that of the rarer answer, which no rule gets for nothing."""
    false_alarms, n_others = leak.n_rule - leak.hits, n_rows - leak.n_cases
    is_sure = false_alarms <= (1 - SURE) * min(leak.n_rule, n_others)
    return (leak.n_cases <= n_others and leak.f1 >= LEAST_F1) or (
        leak.is_sharp and is_sure and leak.hits >= LEAST_RECALL * leak.n_cases
    )


def _log_chance(holds: Bools, cases: Bools, groups: Ints) -> float:
    """Fisher's exact test, in which the rows of a group that agree count once."""
    _, misses, false_alarms, hits = counts = np.bincount(np.unique(4 * groups + 2 * holds + cases) % 4, minlength=4)
    return float(hypergeom.logsf(hits - 1, counts.sum(), hits + misses, hits + false_alarms))


def _judged(data: Dataset, leaks: list[Leak], n_traits: int) -> Iterator[Leak]:
    roles, are_several = data.roles, len(set(data.feature_columns)) > 1
    for leak in leaks:
        is_marker = n_traits >= MANY_TRAITS and data.frame[leak.column].nunique() <= 2
        is_whole = roles[leak.column] in (NUMBER, CATEGORY, FEATURE_TAGS)  # one word is no reason to leave out a text
        remedy = leave_out(leak.column) if is_whole and are_several else None
        yield replace(leak, is_suspect=is_whole and not is_marker, remedy=remedy)
