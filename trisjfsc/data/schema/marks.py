"""The schema that a frame carries, so that `Preparation` knows the roles of any rows that are taken from it."""

from collections.abc import Mapping
from functools import lru_cache

import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.schema.definition import NUMBERS, TEXTS, Column, Labels, Schema
from trisjfsc.data.schema.roles import CATEGORY, NUMBER, infer_roles, is_often_skipped
from trisjfsc.data.spelling import quoted

_MARKS = {".": "a decimal point", ",": "a decimal comma"}
_parsed = lru_cache(8)(Schema.from_json)


def mark(frame: pd.DataFrame, schema: Schema) -> None:
    frame.attrs["schema"] = schema.to_json()  # as text, since pandas copies attrs at every step and writes them as JSON


def schema_of(frame: pd.DataFrame) -> Schema | None:
    """The schema by which a frame was read. None for a frame of the user's own."""
    return _parsed(frame.attrs["schema"]) if "schema" in frame.attrs else None


def has_roles(frame: object) -> bool:
    """Whether the roles of a frame's columns are settled, and not left to what its rows suggest."""
    schema = schema_of(frame) if isinstance(frame, pd.DataFrame) else None
    return schema is not None and any(column.role for column in schema.columns)


def roles_of(frame: pd.DataFrame) -> dict[str, str]:
    """The role of every column: as settled when all rows were read, or else as these rows suggest."""
    if (schema := schema_of(frame)) is None or not has_roles(frame):
        return infer_roles(frame, {})
    roles = {}
    for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
        role = schema.roles.get(name, NUMBER)
        is_plain = role in (NUMBER, CATEGORY)  # then the user may have added the column, or converted it
        roles[name] = role if not is_plain else NUMBER if dtype.kind in "biufc" else CATEGORY
    return roles


def skipped_questions(frame: pd.DataFrame) -> list[str]:
    """The category columns in which a blank is a value."""
    if (schema := schema_of(frame)) and has_roles(frame):
        return [column.name for column in schema.columns if column.blank_is_value]
    return [name for name, role in roles_of(frame).items() if role == CATEGORY and is_often_skipped(frame[name])]


def typed_schema(frame: pd.DataFrame, roles: Mapping[str, str], labels: Labels | None = None) -> Schema:
    """The schema of a frame whose columns have their types already, with these roles."""
    columns = (
        Column(
            name,
            roles[name],
            NUMBERS if pd.api.types.is_numeric_dtype(dtype) else TEXTS,
            blank_is_value=roles[name] == CATEGORY and is_often_skipped(frame[name]),
        )
        for name, dtype in frame.dtypes.items()
    )
    return Schema(tuple(columns), labels)


def check_read_alike(frame: pd.DataFrame, trained: Schema) -> None:
    """Refuse new rows whose numbers were read with another unit, or under a guess at another decimal mark."""
    for new in schema.columns if (schema := schema_of(frame)) else ():
        old = trained.by_name.get(new.name)
        if old is None or (old.type, new.type) != (NUMBERS, NUMBERS) or old.role not in (NUMBER, ""):
            continue
        if new.unit and new.unit != old.unit:
            raise unit_error(f"Column {quoted(new.name)}", new.unit, old.unit)
        if new.is_ambiguous and new.decimal_mark != old.decimal_mark:
            raise DataError(
                f"Column {quoted(new.name)} had {_MARKS[old.decimal_mark]} in training, but these rows were read "
                f"with {_MARKS[new.decimal_mark]}. Read them with read_frame(file, like=...), giving the model's "
                "reading or the data set's schema."
            )


def unit_error(column: str, unit: str, first_unit: str) -> DataError:
    first = f"in {quoted(first_unit)}" if first_unit else "without a unit"
    return DataError(f"{column} is in {quoted(unit)}, but it was {first} in the first file. Write it {first}.")
