"""A data set as it was read: its table, its matrices, and all that was decided on the way."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.features.embeddings import KIND_OF_ROLE, carried_encoders, embedding_mask
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.limits import check_shape
from trisjfsc.data.long_tail import Tail, labels_to_start_with
from trisjfsc.data.notebook import result_html
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.schema.columns import with_columns
from trisjfsc.data.schema.definition import NAMES, Labels, Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.marks import mark, roles_of, typed_schema
from trisjfsc.data.schema.notes import feature_notes, label_notes
from trisjfsc.data.schema.roles import LABEL, TAGS, infer_roles, naming_column
from trisjfsc.data.schema.tag_columns import spread_cell
from trisjfsc.data.spelling import as_text, counted, distinct_names, numbered
from trisjfsc.data.steps import tell
from trisjfsc.data.votes import Votes


@dataclass(frozen=True, eq=False, repr=False)
class Planted:
    """The features that truly decide the labels of generated data."""

    shared: Bools  # (n_features,)
    specific: Bools  # (n_features, n_labels)

    def __repr__(self) -> str:
        sizes = map(counted, (self.shared.sum(), self.specific.sum()), ("shared feature", "specific cell"))
        return f"<Planted: {', '.join(sizes)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows with features and labels, as `load` gives them.

    Attributes:
        name: Of the file or the set.
        frame: Every column as read, with label columns as 0, 1 or NaN. It carries the schema, for `Preparation`.
        X: (n_rows, n_features) the features, encoded but not scaled; NaN where missing, and sparse if some are words.
            Words are those of all rows, so this is for looking at: to fit a model, give `features` to `Preparation`.
        Y: (n_rows, n_labels) 0, 1, or NaN where unknown.
        schema: How the table was read.
        feature_names: One for each column of `X`.
        feature_columns: The column of `frame` that each feature comes from.
        label_names: One for each column of `Y`.
        fingerprint: A SHA-256 of the content and of how it was read.
        part_sizes: The rows of each part, training rows first.
        row_numbers: (n_rows,) each row's place among the data rows of its file, from 1. Users know `file_rows`.
        notes: All that was dropped, filled or guessed, in sentences. Each `Question` among them needs a look.
        credit: Who made a built-in or fetched set.
        ids: (n_rows,) the first ID column, or else that of the pictures or the groups, as text.
        groups: (n_rows,) each row's group as text, or None where it is blank; without a group column, the key by which
            rows were merged or joined. Rows that share it belong on one side of a split.
        votes: What each rater said, if there are several. `Y` as read is their majority, and NaN for a tie.
        planted: In generated data, the true features: masks `shared` (n_features,) and `specific` (n_features,
            n_labels).
        image_shape: Height and width, if the features are pixels.
        provenance: Where the labels stand in the files that were read.
        album: The pictures that its cells name.
        tail: The labels that `with_commonest_labels` left out, or None.
    """

    name: str
    frame: pd.DataFrame
    X: Matrix
    Y: Floats
    schema: Schema
    feature_names: list[str]
    label_names: list[str]
    fingerprint: str
    part_sizes: tuple[int, ...]
    row_numbers: Ints
    notes: list[Note] = field(default_factory=list)
    credit: str = ""
    ids: NDArray[np.object_] | None = None
    planted: Planted | None = None
    image_shape: tuple[int, int] | None = None
    feature_columns: list[str] = field(default_factory=list)
    groups: NDArray[np.object_] | None = None
    provenance: Provenance | None = None
    album: Album | None = None
    votes: Votes | None = None
    tail: Tail | None = None

    def __repr__(self) -> str:
        sizes = zip((*self.X.shape, self.Y.shape[1]), ("row", "feature", "label"), strict=True)
        return f"<Dataset {self.name!r}: {', '.join(counted(*size) for size in sizes)}>"

    def _repr_html_(self) -> str:
        return result_html(self, self.frame)

    @property
    def roles(self) -> dict[str, str]:
        """Each column's role: one that `load` takes, or label, free text, date or constant.

        Here "tags" holds the labels, a feature with several answers has "feature tags", and an ID has "ID".
        """
        return roles_of(self.frame)

    @property
    def label_format(self) -> Labels:
        """Where the labels stand, and how they are spelled."""
        return cast(Labels, self.schema.labels)  # no data set is read without them

    @property
    def choices(self) -> Edits:
        """The arguments of `load` by which the proposed schema was edited."""
        return self.schema.edits

    @property
    def remedies(self) -> dict[Note, Remedy]:
        """For some notes, the choice that answers them: `choices.following(remedy).arguments()` are those of `load`."""
        return {note: note.remedies[0] for note in self.notes if note.remedies}

    @property
    def file_rows(self) -> Ints:
        """(n_rows,) the number that each row has in the user's file, as an editor or a spreadsheet shows it."""
        return self.provenance.first_places()[1] if self.provenance else self.row_numbers

    @property
    def row_unit(self) -> str:
        """What ``file_rows`` counts: line, row or record."""
        return self.provenance.parts[0].unit if self.provenance else "row"

    @property
    def input_columns(self) -> list[str]:
        """The columns that hold no labels, whether they are used or set aside."""
        return [name for name, role in self.roles.items() if role not in (LABEL, TAGS)]

    @property
    def tag_columns(self) -> list[str]:
        """The columns that name each row's labels. Empty if each label has a column of its own."""
        return [name for name, role in self.roles.items() if role == TAGS]

    @property
    def features(self) -> pd.DataFrame:
        """``frame`` without the labels: what to give to ``Preparation``."""
        return self.frame[self.input_columns]

    @property
    def is_embedding(self) -> Bools:
        """Which features are entries of a text's or a picture's vector, and so mean nothing by their names."""
        return embedding_mask(self.feature_columns, carried_encoders(self.frame))

    def take(self, rows: ArrayLike | slice) -> Self:
        """Some of the rows, by position or mask. The parts are retained if the rows stay in order."""
        chosen = np.arange(len(self.Y))[rows if isinstance(rows, slice) else np.asarray(rows)]
        parts = np.searchsorted(np.cumsum(self.part_sizes), chosen, side="right")
        sizes = np.unique_counts(parts).counts if (np.diff(parts) >= 0).all() else [len(chosen)]
        return replace(
            self,
            frame=self.frame.iloc[chosen].reset_index(drop=True),
            X=self.X[chosen],
            Y=self.Y[chosen],
            fingerprint=digest(self.fingerprint, "rows", chosen),
            part_sizes=tuple(map(int, sizes)),
            row_numbers=self.row_numbers[chosen],
            ids=None if self.ids is None else self.ids[chosen],
            groups=None if self.groups is None else self.groups[chosen],
            votes=self.votes and self.votes.take(chosen),
            provenance=self.provenance and self.provenance.take(chosen),
            tail=self.tail and self.tail.take(chosen),
        )

    def with_commonest_labels(self, count: int | None = None) -> Self:
        """The same rows with only the commonest labels in `Y`, in their order. The others never become features.

        They stay in `frame` and `schema`, and in every corrected file. `with_all_labels` brings them back.

        Args:
            count: How many. By default all of up to 200 labels; of more, those with at least 10 rows, or else ten.
        """
        whole = self.with_all_labels()
        if (count := labels_to_start_with(whole.Y) if count is None else count) < 1:
            raise DataError(f"At least one label is needed, not {count}.")
        if count >= len(whole.label_names):
            return whole
        tail = Tail.of(whole.Y, whole.label_names, whole.votes, count)
        return replace(
            whole,
            Y=whole.Y[:, tail.in_use],
            label_names=list(compress(tail.names, tail.in_use)),
            fingerprint=digest(whole.fingerprint, "commonest", tail.in_use),
            notes=[*whole.notes, tail.note],
            planted=None,
            votes=whole.votes and replace(whole.votes, Y=whole.votes.Y[:, tail.in_use]),
            tail=tail,
        )

    def with_all_labels(self) -> Self:
        """The same rows, with the labels that `with_commonest_labels` left out."""
        if (tail := self.tail) is None:
            return self
        return replace(
            self,
            Y=tail.joined(self.Y),
            label_names=tail.names,
            fingerprint=digest(self.fingerprint, "all labels"),
            notes=[note for note in self.notes if note != tail.note],
            votes=tail.votes,
            tail=None,
        )

    def with_labels(self, Y: ArrayLike) -> Self:
        """The same rows with other labels, of shape (n_rows, n_labels), in ``Y`` and in the frame.

        If a label changes, a column of tags is written anew as plain lists, in every row. To write labels into the
        files that were read, use `corrected_file`.
        """
        labels = _checked_labels(Y, self.Y.shape)
        if tail := self.tail:
            if self.label_format.form == NAMES and not (self.votes or self.label_format.verdict):
                tail = tail.known_in(np.isnan(labels).sum(axis=1) == 0)  # a list of tags is known whole, or not at all
            return self._with_tail(labels, tail)
        if not self.tag_columns:
            frame = with_columns(self.frame, pd.DataFrame(labels, columns=self.label_names))
        elif np.array_equal(labels, self.Y, equal_nan=True):
            frame = self.frame
        else:
            frame = with_columns(self.frame, tag_cells(labels, self.label_format))
        return replace(self, frame=frame, Y=labels, fingerprint=digest(self.fingerprint, "labels", labels))

    def with_unknown_as_absent(self) -> Self:
        """The same rows, with every unknown label set to 0."""
        n_unknown = int(np.isnan(self.Y).sum())
        if not n_unknown:
            return self
        note, Y = Note(f"Unknown labels are treated as absent ({counted(n_unknown, 'cell')})."), np.nan_to_num(self.Y)
        known = self._with_tail(Y, self.tail.known_in(np.ones(len(Y), bool))) if self.tail else self.with_labels(Y)
        return replace(known, notes=[*self.notes, note])

    def _with_tail(self, Y: Floats, tail: Tail) -> Self:
        whole = self.with_all_labels().with_labels(tail.joined(Y))
        return replace(self, frame=whole.frame, Y=Y, fingerprint=whole.fingerprint, tail=tail)


def encoded_dataset(
    name: str, frame: pd.DataFrame, Y: Floats, schema: Schema, notes: Sequence[str] = (), **fields: Any
) -> Dataset:
    """The data set of a frame that was read by this schema: its features are encoded, and each step is noted."""
    mark(frame, schema)
    roles, label_names = roles_of(frame), schema.label_names
    encoding, weights = Encoding.learned(frame, embed=False)  # that takes long, and is a step of its own
    if not (encoding.feature_names or KIND_OF_ROLE.keys() & roles.values()):
        raise DataError(
            f"{name}: no column is left to predict from. Each is a label, an ID, free text, a date or constant. "
            "Add a column of numbers or categories, or choose fewer labels."
        )
    n_words = sum(block.shape[1] for block in weights.values())  # which stay sparse
    check_shape(name, len(frame), len(encoding.feature_names) - n_words + len(label_names))
    tell("Looking for wild values.")
    X = encoding.encode(frame, weights)
    if wild := WildValues.of(X).describe(X, encoding.feature_names):
        notes = [*notes, Question(wild)]
    notes = [*notes, *feature_notes(frame, roles, encoding), *label_notes(Y, label_names)]
    id_column = naming_column(roles)
    return Dataset(
        name=name,
        frame=frame,
        X=X,
        Y=Y,
        schema=schema,
        feature_names=encoding.feature_names,
        feature_columns=encoding.feature_columns,
        label_names=label_names,
        notes=[note if isinstance(note, Note) else Note(note) for note in notes],
        ids=None if id_column is None else as_text(frame[id_column]),
        **{"part_sizes": (len(frame),), "row_numbers": np.arange(1, len(frame) + 1), **fields},
    )


def assemble(
    name: str, frame: pd.DataFrame, Y: Floats, label_names: Sequence[str], known_roles: Mapping[str, str], **fields: Any
) -> Dataset:
    """The data set of a frame that no file gave, with a column for each label. Other roles are inferred."""
    schema = typed_schema(frame, infer_roles(frame, known_roles), Labels(tuple(label_names)))
    return encoded_dataset(name, frame, Y, schema, **fields)


def from_arrays(
    X: ArrayLike,
    Y: ArrayLike,
    *,
    name: str = "data",
    feature_names: Sequence[str] | None = None,
    label_names: Sequence[str] | None = None,
) -> Dataset:
    """A data set from features of shape (n_rows, n_features) and 0/1 labels of shape (n_rows, n_labels)."""
    features, labels = _matrix(X, "features"), _matrix(Y, "labels")
    labels = _checked_labels(labels, (len(features), labels.shape[1]))
    feature_names = _names(feature_names, "feature", features.shape[1])
    label_names = _names(label_names, "label", labels.shape[1])
    frame = pd.DataFrame(np.hstack([features, labels]), columns=distinct_names([*feature_names, *label_names]))
    label_names = list(frame.columns[len(feature_names) :])
    fingerprint = digest(features, labels, *frame.columns)
    return assemble(name, frame, labels, label_names, dict.fromkeys(label_names, LABEL), fingerprint=fingerprint)


def tag_cells(Y: Floats, labels: Labels) -> pd.DataFrame:
    """Each row's labels as a plain list, or "?" if all are unknown. Several columns take one tag each."""
    names, columns = np.array(labels.tags), list(labels.columns)
    texts = ("?" if np.isnan(row).all() else labels.written_separator.join(names[row == 1]) for row in Y)
    return pd.DataFrame([spread_cell(text, len(columns)) for text in texts], columns=columns, dtype="category")


def digest(*parts: str | bytes | NDArray[Any]) -> str:
    """One SHA-256 of texts, bytes and arrays."""
    total = hashlib.sha256()
    for part in parts:
        content = part.encode() if isinstance(part, str) else part if isinstance(part, bytes) else part.tobytes()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()


def _matrix(values: ArrayLike, what: str) -> Floats:
    try:
        matrix = dense(values)
    except (TypeError, ValueError) as error:
        raise DataError(f"The {what} must be numbers. To read a table with text, give it to load.") from error
    if matrix.ndim != 2 or not matrix.size:
        raise DataError(f"The {what} have shape {matrix.shape}. Give a matrix with a row for each example.")
    if np.isinf(matrix).any():
        raise DataError(f"The {what} hold an infinite value. Write a number, or NaN if it is missing.")
    return matrix


def _names(names: Sequence[str] | None, noun: str, count: int) -> list[str]:
    """The given names as text, or else numbered ones."""
    if names is not None and len(names) != count:
        raise DataError(f"There are {counted(count, noun)}, but {counted(len(names), 'name')}. Give one name a {noun}.")
    return numbered(noun, count) if names is None else list(map(str, names))


def _checked_labels(Y: ArrayLike, shape: tuple[int, ...]) -> Floats:
    labels = np.array(Y, dtype=float)
    if labels.shape != shape:
        raise DataError(f"The labels have shape {labels.shape}, but shape {shape} is needed.")
    if not ((labels == 0) | (labels == 1) | np.isnan(labels)).all():
        raise DataError("Labels must be 0, 1, or NaN where they are unknown.")
    return labels
