"""The labels and roles that a file states itself, as the downloads do, so that nothing is guessed anew."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data.schema.roles import CONSTANT, DATE, FEATURE_ROLES, GROUP, ID, IGNORED, LABEL, NUMBER, TAGS, TEXT
from trisjfsc.data.spelling import as_text
from trisjfsc.data.table import Table

ARFF_COMMENT = "% roles: "
ROLES = (*FEATURE_ROLES, ID, GROUP, TEXT, DATE, CONSTANT, IGNORED)
_MARKED = re.compile(rf"(.+) \[({'|'.join([*ROLES, LABEL, TAGS])})\]", re.DOTALL)


def marked_name(name: str, role: str) -> str:
    """A header cell such as "zip [category]". Numbers need no mark."""
    return name if role == NUMBER and not _MARKED.fullmatch(name) else f"{name} [{role}]"


def with_marked_roles(table: Table) -> Table:
    """If the header marks some column as a label or as the tags, all its marks are taken off and obeyed."""
    marks = [found.groups() if (found := _MARKED.fullmatch(name)) else (name, "") for name in table.frame.columns]
    names, roles = [name for name, _ in marks], {name: role for name, role in marks if role}
    labels = [name for name, role in roles.items() if role in (LABEL, TAGS)]
    if not labels or len(set(names)) < len(names):
        return table
    [part], renamed = table.parts, dict(zip(table.frame.columns, names, strict=True))
    part = part.with_columns(renamed.get(name, name) for name in part.columns)
    frame = table.frame.set_axis(names, axis="columns")
    tag_column = next((name for name in labels if roles[name] == TAGS), None)
    faults = {renamed[name]: fault for name, fault in table.faults.items()}
    table = replace(table, frame=frame, parts=(part,), labels=labels, tag_column=tag_column, faults=faults)
    roles = {name: role for name, role in roles.items() if role in ROLES}
    if part.separator == ",":
        # A spreadsheet may have saved it in its own way, or a column of text been added. Then the types are guessed.
        with suppress(ValueError):
            return _typed(table, {name: roles.get(name, NUMBER) for name in names if name not in labels})
    return replace(table, roles=roles)


def with_commented_roles(table: Table, text: str) -> Table:
    """If an ARFF file starts with a comment that gives roles, they are obeyed. Other numeric columns are numbers."""
    with suppress(ValueError, RecursionError):
        roles = json.loads(text[len(ARFF_COMMENT) : text.index("\n")]) if text.startswith(ARFF_COMMENT) else None
        if isinstance(roles, dict) and isinstance(table.labels, int) and table.labels < 0:
            inputs = table.frame.columns[: table.labels]
            known = {name: NUMBER for name in inputs if table.frame[name].dtype == float and name not in table.nominal}
            return _typed(table, known | {name: roles[name] for name in inputs if roles.get(name) in ROLES})
    return table


def _typed(table: Table, roles: Mapping[str, str]) -> Table:
    """Raises ValueError if a column of numbers holds anything else."""
    columns = {name: _column(cells, roles[name]) if name in roles else cells for name, cells in table.frame.items()}
    return replace(table, frame=pd.DataFrame(columns), roles=table.roles | dict(roles), untyped=False)


def _column(cells: pd.Series, role: str) -> pd.Series | np.ndarray | pd.Categorical:
    if cells.dtype != "category":
        return cells if role == NUMBER else pd.Categorical(np.where(cells.isna(), np.array(None), as_text(cells)))
    texts = cells.cat.categories
    if role == NUMBER:
        return np.array([*(text or "nan" for text in texts), "nan"], dtype=float)[cells.array.codes]
    return cells.cat.remove_categories([""] if "" in texts else [])
