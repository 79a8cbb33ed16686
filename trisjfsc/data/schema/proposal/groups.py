"""Finding the column that names a customer, patient or document with several rows.

An ID is proposed as the group if more than 1% of the rows repeat it within a file, no value has half of the rows, and:

- named for a customer, patient, user, document or the like, it has six codes or whole numbers; or
- named so or as an ID, it has 12 values, and at least the square root of the number of rows; or
- under another name, it has as many codes, a tenth of them repeats, and either too many for a category or two other
  columns that are constant within it.

Of nested IDs, such as visit and patient, the wider is taken. `roles={"customer": "id"}` declines the proposal. A blank
cell joins nothing. With several group columns, rows that share any are one group.

A group stays on one side of every split, fold and resample. That takes three groups, and four for separate validation
and test rows. With the files' own parts, test rows whose group is in the training part are not scored. A sample of a
large set takes whole groups if 100 fit, and otherwise some rows of each.

All that takes a `Dataset` does this unasked. With arrays, pass `groups=data.groups`; to a pipeline's `fit`,
`autotrisjfsc__groups=data.groups`; and to scikit-learn's own searches, also `cv=GroupKFold()`.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from trisjfsc.data.errors import Note
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_ROLES, GROUP, ID, NUMBER, SAYS_ID, TEXT, Role
from trisjfsc.data.table import Table
from trisjfsc.data.twins import STRAY_TWINS

_NUMBERED = r"([\W_]*(id|no\.?|nr\.?|num|number|code|key|ref|name|#))?"
_OWNER_NAME = re.compile(
    r"(customer|cust|client|patient|subject|participant|respondent|person|user|member|student|employee|account"
    rf"|author|speaker|document|doc|session|conversation|thread){_NUMBERED}|mrn",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?=.*\d)\w[\w.#/-]*( \d+)?")
LEAST_OWNERS, LEAST_GROUPS = 6, 12  # fewer values are a category
MOST_COMPARED = 60  # columns
REASON = "It names something that has several rows, and these must not vouch for each other."


class _Candidate(NamedTuple):
    is_owner: bool
    n_traits: int
    name: str


def with_group(
    table: Table, features: pd.DataFrame, roles: dict[str, Role], settled: Collection[str], notes: list[Note]
) -> tuple[dict[str, Role], list[Note]]:
    """The roles and their notes, with the likeliest ID that repeats as the group. ``settled`` columns keep theirs."""
    if any(role.name == GROUP for role in roles.values()):
        return roles, notes
    parts = np.zeros(len(features)) if len(features) < len(table.frame) else table.places()[0]  # merged rows have none
    open_names = (name for name, role in roles.items() if name not in settled)
    found = list(filter(None, (_candidate(features, name, roles[name].name, parts) for name in open_names)))
    names = [each.name for each in sorted(found, key=lambda each: each[:2], reverse=True)]
    if not names or not any(role.name in FEATURE_ROLES for name, role in roles.items() if name not in names):
        return roles, notes
    group = names[0]
    for name in names[1:]:  # a patient holds her visits whole
        group = name if _is_constant_within(features[name], features[group]) else group
    others = {name: Role(ID, "It is an ID that repeats.") for name in names if roles[name].name != CATEGORY}
    notes = [note for note in notes if all(remedy.column not in names for remedy in note.remedies)]
    return roles | others | {group: Role(GROUP, REASON)}, notes


def _candidate(features: pd.DataFrame, name: str, role: str, parts: np.ndarray) -> _Candidate | None:
    is_owner, is_id = bool(_OWNER_NAME.fullmatch(name)), bool(SAYS_ID.search(name))  # row counters restart
    if role not in (ID, TEXT, CATEGORY) and not (role == NUMBER and (is_owner or is_id)):
        return None
    counts = features[name].value_counts().loc[lambda counts: counts > 0]
    if len(counts) < LEAST_OWNERS or counts.iloc[0] > len(features) / 2:
        return None
    # Numbers that start anew in each file name nothing across them.
    n_repeats = pd.DataFrame({"part": parts, "value": features[name]}).dropna().duplicated().sum()
    if n_repeats <= STRAY_TWINS * len(features):
        return None
    values = counts.index[:200]
    if pd.api.types.is_numeric_dtype(values):
        are_codes = are_names = bool((values % 1 == 0).all()) and (is_owner or is_id)
    else:
        are_codes = bool(np.mean([bool(_CODE.fullmatch(str(text))) for text in values]) > 0.9)
        are_names = bool(np.mean([str(text).count(" ") for text in values]) <= 2)
    are_many = len(counts) >= max(np.sqrt(len(features)), LEAST_GROUPS)
    if not (is_owner and are_codes) and not (are_many and are_names):
        return None
    others = features.iloc[:, :MOST_COMPARED].drop(columns=name, errors="ignore")
    n_traits = sum(cells.nunique() > 1 and _is_constant_within(cells, features[name]) for _, cells in others.items())
    # Without a telling name, it takes codes that mostly repeat and are no category, or that have traits of their own.
    is_evident = are_codes and n_repeats > len(features) / 10 and (role != CATEGORY or n_traits > 1)
    return _Candidate(is_owner, n_traits, name) if is_owner or is_id or is_evident else None


def _is_constant_within(cells: pd.Series, groups: pd.Series) -> bool:
    return bool(cells.groupby(groups, observed=True).nunique().max() <= 1)
