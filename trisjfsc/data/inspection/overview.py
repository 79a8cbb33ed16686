"""Tables that describe a data set's columns and labels."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from trisjfsc.data.dataset import Dataset
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.schema.proposal.families import stem_of, wording_of
from trisjfsc.data.schema.roles import EMBEDDINGS, FEATURE_ROLES, GROUP, LABEL, PICTURE, TAGS, WORDS
from trisjfsc.data.spelling import counted, listing, quoted
from trisjfsc.data.twins import joined_keys

BINS = 24


def headline(data: Dataset) -> str:
    """The data in one sentence, which holds none of the user's text."""
    uses = Counter(role in FEATURE_ROLES for role in data.roles.values() if role not in (LABEL, TAGS, GROUP))
    n_groups = len(data.Y) if data.groups is None else joined_keys(data.groups).max() + 1
    groups = f" in {counted(n_groups, 'group')}" if n_groups < len(data.Y) else ""
    aside = f"; {uses[False]:,} more {'is' if uses[False] == 1 else 'are'} set aside" if uses[False] else ""
    return (
        f"{counted(len(data.Y), 'row')}{groups}, with {counted(data.Y.shape[1], 'label')} "
        f"({(data.Y == 1).sum(axis=1).mean():.1f} a row) to predict from {counted(uses[True], 'column')}{aside}."
    )


def reading_summary(data: Dataset, *, is_guess: bool = False) -> str:
    """Which columns are the labels, which give words, and which are set aside, in one short line."""
    roles = data.roles
    own = data.provenance.label_columns if data.provenance else data.label_names
    labels = f"({listing(data.label_names, 3)})" if list(own) == data.label_names else f"from {listing(list(own), 2)}"
    if len(own) > 1 and len(question := wording_of(stem_of(own))) > 20:  # the names would all be cut short within it
        labels = f"from {quoted(question)}"
    clauses = [f"{counted(len(data.Y), 'row')}, {counted(data.Y.shape[1], 'label')} {labels}"]
    if is_guess:
        clauses[0] += ", guessed"
    for wanted, what in {WORDS: "words", EMBEDDINGS: "words and embeddings", PICTURE: "pictures"}.items():
        if names := [name for name, role in roles.items() if role == wanted]:
            clauses.append(f"{what} from {listing(names, 2)}")
    if data.schema.key is not None:
        clauses.append(f"one row for each {quoted(data.schema.key)}")
    if data.votes:
        clauses.append(f"the majority of {counted(len(data.votes.raters), 'rater')}")
    if groups := [name for name, role in roles.items() if role == GROUP]:
        clauses.append(f"grouped by {listing(groups, 2)}")
    if aside := [name for name, role in roles.items() if role not in (*FEATURE_ROLES, LABEL, TAGS, GROUP)]:
        clauses.append(f"{listing(aside, 3)} set aside")
    return f"{'; '.join(clauses)}."


def labels_per_row(data: Dataset) -> pd.DataFrame:
    sizes, counts = np.unique((data.Y == 1).sum(axis=1), return_counts=True)
    return pd.DataFrame({"labels": sizes, "rows": counts})


def cooccurrence(data: Dataset, most: int) -> pd.DataFrame:
    """The Jaccard similarity of the commonest labels, ordered so that similar ones are adjacent."""
    chosen = np.argsort(-(data.Y == 1).sum(axis=0), kind="stable")[:most]
    present = (data.Y[:, chosen] == 1).astype(float)
    both = present.T @ present
    similarity = both / np.maximum(both.diagonal()[:, None] + both.diagonal() - both, 1)
    order = np.arange(len(chosen))
    if len(chosen) > 2:
        distances = squareform(1 - similarity, checks=False)
        order = leaves_list(linkage(distances, "average", optimal_ordering=True))
    names = np.array(data.label_names)[chosen[order]]
    return pd.DataFrame(similarity[np.ix_(order, order)], names, names)


def distribution(data: Dataset, feature: int, label: int) -> pd.DataFrame:
    """A feature's histogram on the rows with a label and on those without, as shares of each group.

    Missing and wild values are left out.
    """
    values, answers = dense(data.X[:, [feature]]).ravel(), data.Y[:, label]
    known = ~np.isnan(values)
    known[WildValues.of(values[:, None]).cells(values[:, None])[0]] = False
    distinct = np.unique(values[known])
    if len(distinct) <= BINS:
        centres, places = distinct, np.searchsorted(distinct, values)
    else:
        edges = np.histogram_bin_edges(distinct, BINS)
        centres, places = (edges[:-1] + edges[1:]) / 2, np.digitize(values, edges[1:-1])
    table = pd.DataFrame({"value": centres})
    for name, answer in (("with", 1), ("without", 0)):
        counts = np.bincount(places[known & (answers == answer)], minlength=len(centres))
        table[name] = counts / max(counts.sum(), 1)
    return table
