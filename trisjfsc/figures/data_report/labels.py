"""The section on the labels: how common each is, and which come together."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import hypergeom

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.inspection.profile import percent
from trisjfsc.data.spelling import counted
from trisjfsc.data.twins import row_groups
from trisjfsc.figures.data_report.pieces import Point, bar, bullets, heading, long_table
from trisjfsc.figures.data_report.study import Study
from trisjfsc.figures.report import Block
from trisjfsc.selection.wording import named

CHANCE = 0.01  # of naming any pair, if the labels are independent
MOST_PAIRS, MOST_PAIRED = 3, 200


def commonest_first(data: Dataset) -> list[int]:
    return np.argsort(-_shares(data), kind="stable").tolist()


def labels_point(study: Study) -> Point:
    data = study.data
    order, shares, cases = commonest_first(data), _shares(data), (data.Y == 1).sum(axis=0)
    first, last = (named(data.label_names[at]) for at in (order[0], order[-1]))
    if len(order) == 1:
        return Point(f"{percent(shares[0])} of the rows have {first}.", f"That is {counted(cases[0], 'row')}.")
    return Point(
        f"The commonest label is {first}, in {percent(shares[order[0]])} of the rows.",
        f"The rarest{' in use' if data.tail else ''} is {last}, in {percent(shares[order[-1]])} "
        f"({counted(cases[order[-1]], 'row')}).",
    )


def labels_section(study: Study) -> Iterator[Block]:
    data = study.data
    cases, unknown, shares = (data.Y == 1).sum(axis=0), np.isnan(data.Y).sum(axis=0), _shares(data)
    sentences = [f"The labels are the answers to “{study.question}”."] if study.question else []
    if len(cases) > 1 and (n_labelled := np.isfinite(data.Y).any(axis=1).sum()):
        n_none = int((data.Y == 0).all(axis=1).sum())
        none = f", and {n_none:,} {'has' if n_none == 1 else 'have'} none" if n_none else ""
        sentences.append(f"Rows have {cases.sum() / n_labelled:.1f} labels on average{none}.")
    if unknown.any():
        sentences.append("Where it is not known whether a row has a label, the row is not counted for that label.")
    if sentences:
        yield " ".join(sentences)
    width = 4 if unknown.any() else 3
    rows = [
        (data.label_names[at], bar(shares[at]), f"{cases[at]:,}", f"{unknown[at]:,}")[:width]
        for at in commonest_first(data)
    ]
    yield long_table(("Label", "Share of the rows", "Rows with it", "Not known")[:width], rows, "labels")
    if pairs := list(_pairs(data)):
        yield heading("Labels that come together")
        yield bullets(pairs)


def _shares(data: Dataset) -> Floats:
    return (data.Y == 1).sum(axis=0) / np.maximum(np.isfinite(data.Y).sum(axis=0), 1)


def _pairs(data: Dataset) -> Iterator[str]:
    """By Fisher's exact test on one row of each group, with Bonferroni's correction."""
    labels = commonest_first(data)[:MOST_PAIRED]
    Y = data.Y[np.unique(row_groups(data.X, data.groups), return_index=True)[1]][:, labels]
    present, known = (Y == 1) * 1.0, np.isfinite(Y) * 1.0
    pairs = commoner, rarer = np.triu_indices(len(labels), 1)
    both, n_rows, cases = present.T @ present, known.T @ known, present.T @ known
    p = hypergeom.sf(both[pairs] - 1, n_rows[pairs], cases[pairs], cases.T[pairs])
    for at in (at for at in np.argsort(p, kind="stable")[:MOST_PAIRS] if p[at] * len(p) < CHANCE):
        given, other = labels[rarer[at]], labels[commoner[at]]
        having, lacking = (np.nanmean(data.Y[data.Y[:, given] == answer, other]) for answer in (1, 0))
        yield (
            f"Of the rows with {named(data.label_names[given])}, {percent(having)} also have "
            f"{named(data.label_names[other])}, against {percent(lacking)} of the others."
        )
