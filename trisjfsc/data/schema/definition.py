"""The Schema: all that was decided about how a table is read.

**Format, version 1.** A JSON object. A field that holds its default is left out. One that is unknown, of the wrong type
or at odds with another is refused, as is a newer version.

- `format` and `version`: `"trisjfsc schema"` and `1`.
- `columns`: in order, an entry for each run of columns that are read alike. It has their `names`, and the other fields
  of a `Column`.
- `labels`: the fields of `Labels`.
- `nested`: those of each `Nested`.
- `key`, `joined_on`, `sheet` and `omits_zeros`: as in `Schema`.
- `edits`: the arguments that `load` was given.
- `notes`: each `note` or `question`, with the fields of each of its `remedies`.

`data.frame` and a model file hold all of it. A link and a list of decisions hold it *packed*: without reasons, edits,
notes and the values of categories, compressed with zlib, in URL-safe base64 without padding. A link leaves it out past
1,500 characters, and a list past 32,767. The link's `choices` then give it again, as long as the proposal's rules are
the same.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, Self

from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.limits import MAX_BYTES, MAX_COLUMNS
from trisjfsc.data.schema.edits import AS_UNKNOWN, NONZERO, Edits
from trisjfsc.data.schema.plain_data import from_plain, to_plain
from trisjfsc.data.schema.roles import ALL_ROLES, CATEGORY, CHOSEN_ROLES, FEATURE_ROLES, LABEL, NUMBER, TAGS
from trisjfsc.data.schema.tag_cells import ALL_SEPARATORS, PLAIN, STYLES
from trisjfsc.data.spelling import counted, distinct_names, listing, quoted

FORMAT, VERSION = "trisjfsc schema", 1
MAX_UNPACKED = 1_000_000  # bytes
MAX_NAMES = 10 * MAX_COLUMNS  # a frame of the user's own may be wider than a file

NUMBERS, VALUES, TEXTS = "numbers", "values", "texts"
COLUMNS, NAMES, VECTOR, OBJECT = "columns", "names", "vector", "object"
VOTES = BY_ROW, BY_FILE, BY_COLUMN, BY_ENTRY, BY_BLOCK = "rows", "files", "columns", "entries", "blocks"
UNEDITED = Edits()
CHOSEN = "You chose this."


@dataclass(frozen=True)
class Column:
    """How one column is read, and why.

    Attributes:
        name: As in the table.
        role: As in `Dataset.roles`; "" where only its type was settled.
        type: "numbers"; "values", whose spellings are merged and among which words such as "n/a" are missing; or
            "texts".
        decimal_mark: "." or ",".
        unit: What is taken off its numbers.
        is_ambiguous: Whether its cells, such as 3.200, would give other numbers under the other mark.
        missing: The texts among numbers that stand for none, such as TBD.
        values: Of a category or of several answers, each in its usual spelling.
        separator: Between several answers.
        blank_is_value: As for a question that many skipped.
        reason: Why it is read so.
    """

    name: str
    role: str = ""
    type: str = NUMBERS
    decimal_mark: str = "."
    unit: str = ""
    is_ambiguous: bool = False
    missing: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    separator: str = ""
    blank_is_value: bool = False
    reason: str = ""

    def changed(self, **fields: Any) -> Self:
        """`dataclasses.replace`, at a tenth of its cost, which tells in a wide table."""
        vars(new := object.__new__(type(self))).update(vars(self), **fields)
        return new

    def because(self, reason: str, **fields: Any) -> Self:
        return self.changed(reason=f"{self.reason} {reason}".strip(), **fields)


@dataclass(frozen=True)
class Nested:
    """A column of objects with these ``keys``, or of vectors of this ``size``. Each entry is read as a column."""

    name: str
    keys: tuple[str, ...] = ()
    size: int = 0

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}.{key}" for key in self.keys] or [f"{self.name} {at + 1}" for at in range(self.size)]


@dataclass(frozen=True)
class Labels:
    """Where the labels stand, and how they are spelled.

    Attributes:
        columns: Those that hold them.
        form: "columns", with one a label. Or in one cell: the "names" of a row's tags, which may also take several
            columns with a tag each; a "vector" of answers in order; or an "object" with an answer under each name.
        tags: The labels in order, unless each has a column.
        style: Of cells that hold several: "plain" (`a;b`), "scored" (`a:1;b:0`), "marked" (`<a><b>`) or "printed"
            (`['a', 'b']`).
        separator: Between a cell's tags.
        meanings: Pairs of a value or tag and its meaning: 1 is present, 0 absent and None unknown.
        are_counts: Whether every number but 0 is present.
        least_score: If the answers are scores, from which a label is present; but never at 0.
        omits_absent: Whether an object may leave out the keys of absent labels.
        blank_is_absent: The labels with no explicit no. For the others, a blank is unknown.
        skipped_is_unknown: Whether a row without any label skipped the question.
        verdict: The column that says whether a row's tag applies. A tag that has no row is then unknown.
        votes: If there are several raters, what each has: "rows", "files", "columns", "entries" of a list, or "blocks"
            of columns with one for each tag.
        rater: The column, or the key in an entry, that names them.
        void: Pairs of a column or key, and the value by which it marks labels as not given.
        joined: A column that lists the same labels again, and that a correction updates too.
        is_guess: Whether the file leaves room for other labels.
        matrices: Those that could be the labels, if a MATLAB or NumPy file has several. The first is.
        reason: How they were found.
    """

    columns: tuple[str, ...]
    form: str = COLUMNS
    tags: tuple[str, ...] = ()
    style: str = PLAIN
    separator: str = ""
    meanings: tuple[tuple[str, int | None], ...] = ()
    are_counts: bool = False
    least_score: float | None = None
    omits_absent: bool = False
    blank_is_absent: tuple[str, ...] = ()
    skipped_is_unknown: bool = False
    verdict: str = ""
    votes: str = ""
    rater: str = ""
    void: tuple[tuple[str, str], ...] = ()
    joined: "Labels | None" = None
    is_guess: bool = False
    matrices: tuple[str, ...] = ()
    reason: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return self.tags or self.columns

    @property
    def of_one_rater(self) -> Self:
        """As they stand in a table that has a row for each rater's column, entry or block."""
        if self.votes == BY_BLOCK:
            return replace(self, columns=self.tags, form=COLUMNS, tags=())
        return replace(self, columns=self.columns[:1]) if self.votes == BY_COLUMN else self

    @property
    def known_tags(self) -> tuple[str, ...]:
        """All that a cell may list: the labels, and the tags that are passed over."""
        return self.tags and (*self.tags, *(value for value, _ in self.meanings if value))

    @property
    def matrix(self) -> str | None:
        return self.matrices[0] if self.matrices else None

    @property
    def are_meant(self) -> bool:
        """Whether the user said what the values mean."""
        return bool(self.meanings) or self.are_counts

    @property
    def written_separator(self) -> str:
        """What to write between tags."""
        return self.separator or (";" if self.style == PLAIN or len(self.columns) > 1 else ",")


@dataclass(frozen=True, repr=False)
class Schema:
    """How a table is read: frozen, hashable data. `load(file, schema=data.schema)` reads another file in that way.

    Attributes:
        columns: Each column's role and type, with the reason.
        labels: None if the table was read without them.
        nested: The columns of objects and vectors, whose entries stand in `columns`.
        key: The column by which rows are merged.
        joined_on: The ID on which two tables were joined.
        sheet: The one that was read, of a workbook with several.
        omits_zeros: Whether the format leaves out last columns that hold only zeros, as LIBSVM does.
        edits: What the user chose. All the rest was proposed.
        notes: The guesses that are worth telling.
    """

    columns: tuple[Column, ...]
    labels: Labels | None = None
    nested: tuple[Nested, ...] = ()
    key: str | None = None
    joined_on: str | None = None
    sheet: str | None = None
    omits_zeros: bool = False
    edits: Edits = UNEDITED
    notes: tuple[Note, ...] = ()

    def __repr__(self) -> str:
        sizes = len(self.columns), len(self.label_names), len(self.questions)
        return f"<Schema: {', '.join(map(counted, sizes, ('column', 'label', 'open question')))}>"

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def questions(self) -> tuple[Question, ...]:
        """What the file left open. Each says what was assumed, and has the remedies that settle it."""
        return tuple(note for note in self.notes if isinstance(note, Question))

    @property
    def label_names(self) -> list[str]:
        """Labels that are taken out of a vector or an object become columns, and so must differ from the others."""
        if self.labels is None or self.labels.form in (COLUMNS, NAMES):
            return list(self.labels.names if self.labels else ())
        others = [column.name for column in self.columns if column.role != LABEL]
        return distinct_names([*others, *self.labels.tags])[len(others) :]

    @cached_property
    def roles(self) -> dict[str, str]:
        """The role of each column of ``Dataset.frame``, in order."""
        are_opened = self.labels is not None and self.labels.form in (VECTOR, OBJECT)
        return {
            name: column.role
            for column in self.columns
            for name in (self.label_names if are_opened and column.role == LABEL else [column.name])
        }

    def of_features(self) -> Self:
        """The part that a fitted model needs."""
        columns = tuple(column for column in self.columns if column.role in FEATURE_ROLES)
        nested = (each for each in self.nested if any(column.name.startswith(each.name) for column in columns))
        return replace(self, columns=columns, labels=None, nested=tuple(nested), notes=())

    def outline(self) -> Self:
        """Enough to read the same files again: no reasons, and no values of the features."""
        columns = tuple(column.changed(values=(), reason="") for column in self.columns)
        labels = self.labels and replace(self.labels, is_guess=False, reason="")
        return replace(self, columns=columns, labels=labels, edits=Edits(), notes=())

    def edited(self, edits: Edits) -> Self:
        """With other roles for some columns, and meanings for more values. Nothing is proposed anew."""
        if self.labels is None:
            raise DataError("This schema does not say where the labels are. Give that of a data set.")
        if edits.labels is not None or edits.key is not None:
            raise DataError("The schema settles the labels and the key. Give either it, or a choice of those.")
        columns, labels = dict(self.by_name), self.labels
        for name, chosen in edits.roles:
            if name not in columns or name in labels.columns:
                raise DataError(f"{quoted(name)} cannot be given a role: the schema lacks it, or reads labels in it.")
            if (role := CHOSEN_ROLES[chosen]) != columns[name].role:
                columns[name] = Column(name, role, {NUMBER: NUMBERS, CATEGORY: VALUES}.get(role, TEXTS), reason=CHOSEN)
        meanings = tuple(sorted((dict(labels.meanings) | edits.meanings).items()))
        labels = replace(labels, meanings=meanings, are_counts=labels.are_counts or edits.label_values == NONZERO)
        if edits.skipped is not None:
            labels = replace(labels, skipped_is_unknown=edits.skipped == AS_UNKNOWN)
        added = {
            "skipped": edits.skipped or self.edits.skipped,
            "roles": dict(self.edits.roles + edits.roles),
            "label_values": NONZERO if labels.are_counts else self.edits.meanings | edits.meanings,
            "sheet": edits.sheet or self.edits.sheet,
        }
        return replace(self, columns=tuple(columns.values()), labels=labels, edits=self.edits.changed(**added))

    def to_json(self) -> str:
        """The schema in its stored format."""
        runs = groupby(self.columns, lambda column: list(vars(column).values())[1:])
        columns = [{"names": [column.name for column in run], **to_plain(Column("", *how))} for how, run in runs]
        for entry in columns:
            del entry["name"]
        notes = [
            {"question" if isinstance(note, Question) else "note": note.text, "remedies": to_plain(note.remedies)}
            for note in self.notes
        ]
        state = to_plain(replace(self, columns=(), notes=())) | {"columns": columns, "notes": notes}
        return json.dumps({"format": FORMAT, "version": VERSION, **state}, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The schema that `to_json` wrote. Raises DataError if it is damaged, or newer than this release."""
        try:
            if len(text) > MAX_BYTES or not isinstance(state := json.loads(text), dict):
                raise ValueError("it is too long, or no JSON object")
            if state.pop("format", None) != FORMAT or (version := from_plain(int, state.pop("version"))) < 1:
                raise ValueError("it has another format")
            if version <= VERSION:
                columns, notes = _columns(state["columns"]), tuple(map(_note, state.pop("notes", [])))
                schema = replace(from_plain(cls, state | {"columns": []}), columns=columns, notes=notes)
                if flaw := next(schema._flaws(), None):
                    raise ValueError(flaw)
                return schema
        except (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError) as error:
            cause = f"the field {quoted(error.args[0])} is lacking or unknown" if type(error) is KeyError else error
            raise DataError(
                f"The schema is damaged: {cause}. Write it again, from the data that it describes."
            ) from None
        raise DataError(f"The schema has version {version}, and this release reads {VERSION}. Upgrade trisjfsc.")

    @cached_property
    def packed(self) -> str:
        """The outline as one short word, for a link or a cell."""
        content = self.outline().to_json().encode(errors="replace")
        return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")

    @classmethod
    def unpacked(cls, text: str) -> Self:
        """The outline that was `packed`. Raises DataError as `from_json` does."""
        try:
            content = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text + "=="), MAX_UNPACKED)
        except (ValueError, zlib.error):
            raise DataError("The schema is cut short or damaged. Copy it again.") from None
        return cls.from_json(content)

    def _flaws(self) -> Iterator[str]:
        """What makes a schema that came from outside impossible to follow."""
        labels, roles = self.labels, ALL_ROLES if self.labels else (*ALL_ROLES, "")
        for column in self.columns:
            is_known = column.role in roles and column.type in (NUMBERS, VALUES, TEXTS)
            if not is_known or column.decimal_mark not in (".", ",") or len(set(column.values)) < len(column.values):
                yield f"column {quoted(column.name)} has an impossible role, type, decimal mark or list of values"
        if len(self.by_name) < len(self.columns):
            yield "two columns have one name"
        if any(column.separator not in ALL_SEPARATORS for column in self.columns):
            yield "a column has an impossible separator"
        if not all(bool(each.keys) != bool(each.size) and 0 <= each.size <= MAX_COLUMNS for each in self.nested):
            yield "a nested column needs either keys or a size"
        if labels is not None:
            yield from self._label_flaws(labels)
            yield from self._companion_flaws(labels)

    def _label_flaws(self, labels: Labels) -> Iterator[str]:
        held = {column.name: column.role for column in self.columns if column.role in (LABEL, TAGS)}
        if not held or held != dict.fromkeys(labels.columns, TAGS if labels.form == NAMES else LABEL):
            yield f"the roles do not agree with the label columns {listing(labels.columns)}"
        if labels.form not in (COLUMNS, NAMES, VECTOR, OBJECT) or bool(labels.tags) == (labels.form == COLUMNS):
            yield "the labels have an impossible form"
        if labels.form in (VECTOR, OBJECT) and len(held) > 1:
            yield "vectors or objects of labels take one column"
        if len(set(labels.names)) < len(labels.names) or len(held) < len(labels.columns):
            yield "a label is repeated"
        if labels.style not in STYLES or labels.separator not in ALL_SEPARATORS:
            yield "the tags have an impossible style or separator"
        if any(meaning not in (0, 1, None) for _, meaning in labels.meanings):
            yield "a value means neither 1, 0 nor null"
        if not {self.key, self.joined_on} <= {None, *self.by_name} or self.key in held:
            yield "the key is no column, or holds labels"

    def _companion_flaws(self, labels: Labels) -> Iterator[str]:
        if labels.votes not in ("", *VOTES) or (labels.votes == BY_ROW and labels.rater not in self.by_name):
            yield "the votes have an impossible place"
        if labels.votes in (BY_COLUMN, BY_ENTRY) and labels.form == COLUMNS:
            yield "the votes of a column or an entry need a cell that holds all labels"
        if labels.verdict and (
            labels.verdict not in self.by_name or labels.form != NAMES or labels.votes not in ("", BY_ROW, BY_FILE)
        ):
            yield "the verdicts are no column beside one of tags"
        if labels.votes == BY_BLOCK and (labels.form != NAMES or len(labels.columns) % max(len(labels.tags), 1)):
            yield "each rater needs a column for each label"
        if joined := labels.joined:
            fits = len(joined.columns) == 1 and len(set(joined.tags)) == len(joined.tags) == len(labels.columns)
            if not (fits and labels.form == COLUMNS and joined.style in STYLES and joined.separator in ALL_SEPARATORS):
                yield "the joined column does not fit the labels"


def _columns(entries: Any) -> tuple[Column, ...]:
    columns: list[Column] = []
    for entry in entries:
        names = from_plain(tuple[str, ...], entry.pop("names"))
        if len(columns) + len(names) > MAX_NAMES:
            raise ValueError(f"it has more than {MAX_NAMES:,} columns")
        how = from_plain(Column, entry | {"name": ""})
        columns += (how.changed(name=name) for name in names)
    return tuple(columns)


def _note(entry: Any) -> Note:
    kind, key = (Question, "question") if "question" in entry else (Note, "note")
    remedies = from_plain(tuple[Remedy, ...], entry.get("remedies", []))
    for remedy in remedies:
        Edits().following(remedy)  # which refuses an impossible argument or value
    return kind(from_plain(str, entry[key]), *remedies)
