"""From the columns of a frame to a matrix of numbers."""

import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.embeddings import (
    KIND_OF_ROLE,
    column_encoder,
    column_vectors,
    embedding_mask,
    lacking_pictures,
)
from trisjfsc.data.features.words import MAX_WORDS, Vocabulary
from trisjfsc.data.limits import MAX_COLUMNS
from trisjfsc.data.pretrained.encoders import KINDS, Encoder
from trisjfsc.data.schema.definition import Column
from trisjfsc.data.schema.marks import roles_of, schema_of, skipped_questions
from trisjfsc.data.schema.plain_data import from_plain
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_ROLES, FEATURE_TAGS, PICTURE, WORD_ROLES
from trisjfsc.data.schema.tag_cells import distinct_tags, split_tags
from trisjfsc.data.spelling import as_text, by_text, distinct_names, listing, numbered, plain, quoted, truth


@dataclass(frozen=True)
class Answers:
    """The answers of a column that holds several in a cell, and what stands between them."""

    values: list[str]
    separator: str

    @classmethod
    def of(cls, column: pd.Series, how: Column | None) -> Self:
        if how and how.values:
            return cls(list(how.values), how.separator)
        separator, cells = split_tags(_values(column))
        return cls(distinct_tags(cells), separator)

    def indicators(self, column: pd.Series) -> tuple[Floats, str]:
        """One 0/1 feature an answer, so that a blank cell is all 0; and a sentence on unknown answers."""
        codes, texts = pd.factorize(as_text(column))
        places = {plain(value): place for place, value in enumerate(self.values)}
        cells = split_tags(texts.tolist(), self.separator or None, self.values)[1]
        table = np.zeros((len(texts), len(self.values)))
        for row, cell in zip(table, cells, strict=True):
            row[[places[key] for key in map(plain, cell) if key in places]] = 1
        unseen = dict.fromkeys(answer for cell in cells for answer in cell if plain(answer) not in places)
        doubt = f"Column {quoted(column.name)} has answers that training did not see, which are passed over"
        return table[codes], f"{doubt}: {listing(list(unseen))}." if unseen else ""


@dataclass(frozen=True)
class Encoding:
    """The feature columns, and the values of those that are categories, several answers or words; and their encoders.

    A category of two values becomes one 0/1 feature, which marks the second. More give one feature each.
    The value "" stands for a skipped question.
    """

    columns: list[str]
    categories: dict[str, list[str]]
    answers: dict[str, Answers] = field(default_factory=dict)
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    encoders: dict[str, Encoder] = field(default_factory=dict)

    @classmethod
    def learned(
        cls, frame: pd.DataFrame, max_words: int | None = None, without: Collection[str] = (), embed: bool = True
    ) -> tuple[Self, dict[str, Matrix]]:
        """Learn from a frame's rows, whose columns of words share ``max_words``. Also gives those columns' weights."""
        roles = {name: role for name, role in roles_of(frame).items() if role in FEATURE_ROLES and name not in without}
        roles = {name: role for name, role in roles.items() if embed or role != PICTURE}
        skipped, how = skipped_questions(frame), schema.by_name if (schema := schema_of(frame)) else {}
        texts = [name for name, role in roles.items() if role in WORD_ROLES]
        each = max((max_words or MAX_WORDS) // max(len(texts), 1), 1)
        words = {name: Vocabulary.learned(as_text(frame[name]).tolist(), each) for name in texts}
        encoding = cls(
            list(roles),
            {name: _categories(frame[name], name in skipped) for name in roles if roles[name] == CATEGORY},
            {name: Answers.of(frame[name], how.get(name)) for name, role in roles.items() if role == FEATURE_TAGS},
            {name: vocabulary for name, (vocabulary, _) in words.items()},
            {name: column_encoder(frame[name], role) for name, role in roles.items() if embed and role in KIND_OF_ROLE},
        )
        return encoding, {name: weights for name, (_, weights) in words.items()}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, state: Mapping[str, Any]) -> Self:
        """The encoding that ``to_dict`` described. Raises ValueError, among others, if the state is damaged."""
        encoding = cls(
            list(map(str, state["columns"])),
            {name: list(map(str, values)) for name, values in state["categories"].items()},
            {
                name: Answers(list(map(str, answers["values"])), str(answers["separator"]))
                for name, answers in state.get("answers", {}).items()
            },
            {
                name: Vocabulary(list(map(str, vocabulary["words"])), list(map(float, vocabulary["idf"])))
                for name, vocabulary in state.get("vocabularies", {}).items()
            },
            {name: from_plain(Encoder, encoder) for name, encoder in state.get("encoders", {}).items()},
        )
        widths = [each.width if each.kind in KINDS else 0 for each in encoding.encoders.values()]
        if min(widths, default=1) < 1 or sum(widths) > MAX_COLUMNS:
            raise ValueError("an impossible encoder")
        whole = all(
            len(set(each.words)) == len(each.words) == len(each.idf) and np.isfinite(each.idf).all()
            for each in encoding.vocabularies.values()
        )
        if not whole or len(set(encoding.columns)) < len(encoding.columns):
            raise ValueError("a name is repeated, or a word lacks its weight")
        return encoding

    @cached_property
    def feature_names(self) -> list[str]:
        return distinct_names(name for column in self.columns for name in self.names_of(column))

    def names_of(self, column: str) -> list[str]:
        """The features that one column gives. Its words come before the entries of its vectors."""
        if column in self.vocabularies or column in self.encoders:
            prefix = f"{column}: " if len(self.columns) > 1 else ""
            words = self.vocabularies[column].words if column in self.vocabularies else []
            entries = numbered("embedding", self.encoders[column].width) if column in self.encoders else []
            return [prefix + name for name in (*words, *entries)]
        if column in self.answers:
            return [f"{column}={value}" for value in self.answers[column].values]
        values = self.categories.get(column)
        if values is None or _is_yes_no(values) or values[:1] == [""]:
            return [column]
        return [f"{column}={value or '(blank)'}" for value in (values[1:] if len(values) == 2 else values)]

    @property
    def feature_columns(self) -> list[str]:
        """The column that each feature comes from."""
        return [column for column in self.columns for _ in self.names_of(column)]

    @property
    def is_embedding(self) -> Bools:
        return embedding_mask(self.feature_columns, self.encoders)

    def encode(self, frame: pd.DataFrame, weights: Mapping[str, Matrix] | None = None) -> Matrix:
        """The features of a frame's rows (n_rows, n_features), NaN where missing. Sparse if some are words.

        ``weights`` are those that `learned` gave for the same rows, which saves reading their texts again.
        """
        frame, weights = self.matched(frame), weights or {}
        numeric = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes], dtype=bool)
        numeric &= ~frame.columns.isin([*self.categories, *self.answers, *self.vocabularies, *self.encoders])
        numbers = frame.loc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
        if numeric.all():
            return np.array(numbers, order="C")
        others = frame.columns[~numeric]
        blocks = [numbers, *(self._block(frame[name], weights.get(name)) for name in others)]
        places = np.repeat(np.flatnonzero(~numeric), [block.shape[1] for block in blocks[1:]])
        order = np.argsort(np.concatenate([np.flatnonzero(numeric), places]), kind="stable")
        if self.vocabularies:
            return sparse.hstack(list(map(sparse.csr_array, blocks)), format="csr")[:, order]
        if len(self.columns) == 1:
            return blocks[1]
        X, ends = np.empty((len(frame), len(order))), np.cumsum([block.shape[1] for block in blocks])
        for block, features in zip(blocks, np.split(np.argsort(order), ends[:-1]), strict=True):
            X[:, features] = block
        return X

    def unseen_values(self, frame: pd.DataFrame) -> list[str]:
        """A sentence for each column that holds categories or answers which training did not see."""
        frame = self.matched(frame)
        doubts = [
            *(_places(frame[name], values)[1] for name, values in self.categories.items()),
            *(answers.indicators(frame[name])[1] for name, answers in self.answers.items()),
            *(lacking_pictures(frame[name]) for name in self.encoders),
        ]
        return [doubt for doubt in doubts if doubt]

    def _block(self, column: pd.Series, words: Matrix | None) -> Matrix:
        name = str(column.name)
        if words is None and name in self.vocabularies:
            words = self.vocabularies[name].weights(as_text(column).tolist())
        if name in self.encoders:
            vectors = column_vectors(column, self.encoders[name])
            if np.isnan(vectors[:, 0]).any():
                warnings.warn(lacking_pictures(column), stacklevel=2)
            return vectors if words is None else sparse.hstack([words, sparse.csr_array(vectors)], format="csr")
        if words is not None:
            return words
        if name in self.answers:
            block, doubt = self.answers[name].indicators(column)
        elif name in self.categories:
            block, doubt = _indicators(column, self.categories[name])
        else:
            return _numbers(column)
        if doubt:
            warnings.warn(doubt, stacklevel=2)
        return block

    def matched(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame's feature columns, in order and under the learned names."""
        present = set(frame.columns)
        if not present.issuperset(self.columns):
            spare = {plain(name): name for name in present.difference(self.columns)}
            lacking = [name for name in self.columns if name not in present]
            frame = frame.rename(columns={spare[plain(name)]: name for name in lacking if plain(name) in spare})
            lacking = [name for name in lacking if name not in frame.columns]
            if lacking and not ((schema := schema_of(frame)) and schema.omits_zeros):
                raise DataError(
                    f"The rows lack a column that was used in training: {listing(lacking)}. "
                    "Add it, or give it that name; its cells may be empty."
                )
        return frame.reindex(columns=self.columns, fill_value=0.0)


def _values(column: pd.Series) -> list[str]:
    """A categorical column lists the values of all rows, so every sample of them is encoded alike."""
    values = column.cat.categories.to_series() if column.dtype == "category" else column.dropna()
    return sorted(set(as_text(values)) - {""}, key=lambda name: (name.casefold(), name))


def _categories(column: pd.Series, has_blank: bool) -> list[str]:
    """The feature of a tick box marks its tick."""
    names = _values(column)
    names = names[::-1] if _is_yes_no(names[::-1]) else names
    return names if not has_blank else ["", *names] if len(names) == 1 else [*names, ""]


def _is_yes_no(values: list[str]) -> bool:
    return len(values) == 2 and [truth(value) for value in values] == [0, 1]


def _indicators(column: pd.Series, values: list[str]) -> tuple[Floats, str]:
    places, doubt = _places(column, values)
    table = np.vstack([np.eye(len(values)), np.full(len(values), np.nan)])
    return table[places, 1 if len(values) == 2 else 0 :], doubt


def _places(column: pd.Series, values: list[str]) -> tuple[Ints, str]:
    """Each cell's place among the values, or −1; and a sentence on those that are none of them."""
    codes, texts = pd.factorize(as_text(column))
    loose = truth if _is_yes_no([value for value in values if value]) else plain
    exact = {value: place for place, value in enumerate(values)}
    similar = {loose(value): place for value, place in exact.items() if value}
    places = np.array([exact.get(text, similar.get(loose(text), -1)) for text in texts], dtype=int)
    unseen = [text for text, place in zip(texts, places, strict=True) if text and place < 0]
    doubt = f"Column {quoted(column.name)} has values that training did not see, which count as missing"
    return places[codes], f"{doubt}: {listing(unseen)}." if unseen else ""


def _numbers(column: pd.Series) -> Floats:
    """A column that held numbers in training, and holds text now."""

    def number(text: str) -> float:
        with suppress(ValueError):
            return float(text or "nan")
        if (answer := truth(text)) is None:
            raise DataError(
                f"Column {quoted(column.name)} held numbers in training, but here it holds {quoted(text)}. "
                "Write a number, or leave the cell empty."
            )
        return answer

    return by_text(column, number, float)[:, None]
