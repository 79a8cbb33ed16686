"""What an audit found, as arrays and as tables."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.notebook import result_html
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.spelling import counted, listing
from trisjfsc.label_noise.checks import FLAG, Belief, Suspicion
from trisjfsc.metrics import as_columns
from trisjfsc.review.spot_check import SAMPLE_SIZE, BulkChange, drawn_cells

CANNOT_JUDGE = (
    "The features do not predict the labels reliably, so single tags cannot be judged. "
    "More rows, or columns that bear on the labels, would help."
)
AUDIT_FILE = FileKind.opening_with("an audit's table", r"(part,)?row,(id,)?label,given,suggested,chance,")
MOST_LISTED = 20  # labels or rows in a report
RANKED_CELLS = 200
LEAST_CHECKS = 10  # before these, no count or chance is stated
NEXT_CHECKS, LEAST_YIELD = 20, 0.1  # it is worth going on while this share of the next checks should find an error
REASONS = ("missing tag", "extra tag")  # by the given value
SURPRISES = ("surprisingly absent", "surprisingly present")
ROW_REASONS = {
    "inverted": "the row's labels look inverted",
    "scrambled": "the row's labels look random",
    "swapped": "the row's labels look like another row's",
}


@dataclass(frozen=True, eq=False, repr=False)
class LabelAudit:
    """The result of `audit_labels`.

    The labels alone cannot tell a mistake near the boundary from a label that is a matter of chance. So until ten
    cells are checked, `report` and `ranking` state no count and no chance, and the arrays hold only a first guess.

    Attributes:
        decisions: (n, c) the true value of each decided cell, and NaN elsewhere.
        unchecked: (n, c) or False, as given to `after`.
        outcomes: Whether the labels record what happened, so that cells are called surprising and not wrong.
        row_faults: (n,) "inverted", "scrambled" or "swapped" where the whole row looks wrong, and otherwise "".
        feature_suspicion: (n,) how odd each row's features are, in robust standard deviations.
        odd_features: (n,) the rows whose features look corrupted.
        oddest_feature: (n,) the name of the feature in which each row differs most from its similar rows.
        similar_rows: (n, 5) the places of the nearest rows, nearest first, other than its twins and rows of its key.
            −1 fills the list where there are too few. Of over 3,000 rows, all but the 3,000 most suspect get the
            nearest in a sample.
        label_names: The labels' names.
        row_names: (n, …) the columns that name a row in the tables.
    """

    suspicion: Suspicion
    decisions: Floats
    outcomes: bool
    row_faults: NDArray[np.str_]
    feature_suspicion: Floats
    odd_features: Bools
    oddest_feature: NDArray[np.object_]
    similar_rows: Ints
    label_names: list[str]
    row_names: pd.DataFrame
    unchecked: Bools | bool = False

    def __repr__(self) -> str:
        size = f"{counted(len(self.given), 'row')}, {counted(len(self.label_names), 'label')}"
        return f"<LabelAudit: {size}; {counted(self.n_checked, 'cell')} checked>"

    def _repr_html_(self) -> str:
        return result_html(self, self.ranking())

    def after(self, decisions: ArrayLike | None, unchecked: Bools | bool = False) -> Self:
        """The audit that has learned from these checks, in place of any earlier ones. It fits no scores again.

        ``decisions`` (n, c) hold the true value of each checked cell, and NaN elsewhere. Give the cells that were
        right too, since corrections alone would say that every suspect is wrong. The decisions that are marked as
        ``unchecked`` (n, c), such as those of a `bulk_change`, close their cells and teach nothing.
        """
        if np.shape(unchecked) not in ((), self.given.shape):
            raise DataError(f"unchecked must have the labels' shape {self.given.shape}.")
        return replace(self, decisions=checked_decisions(decisions, self.given), unchecked=unchecked)

    @property
    def given(self) -> Floats:
        """(n, c) the labels that were audited."""
        return self.suspicion.given

    @property
    def chance_wrong(self) -> Floats:
        """(n, c) the chance that the given cell is wrong; 0 where it is unknown or was decided.

        Until the audit `is_measured`, rely on the order alone.
        """
        return self._belief.chances

    @cached_property
    def flagged(self) -> Bools:
        """(n, c) the cells that are more likely wrong than right. Where not `can_tell`, only those of faulty rows."""
        return self.chance_wrong > FLAG

    @property
    def listed(self) -> Bools:
        """(n, c) the open cells that the tables may hold: all but the tags of labels that cannot be told."""
        return self._belief.is_open & (self.suspicion.supported | (self.given == 0) & self.can_judge)

    @property
    def suggested(self) -> Floats:
        """(n, c) the given labels, with the flagged cells turned round. `bulk_change` says whether that is wise."""
        return np.where(self.flagged, 1 - self.given, self.given)

    @property
    def can_tell(self) -> Bools:
        """(c,) the labels that the features predict better than chance, and well enough to bear out some tags."""
        return self.suspicion.can_tell

    @property
    def can_judge(self) -> bool:
        """Whether any label can be told. If not, only inverted and random rows can be flagged."""
        return bool(self.can_tell.any())

    @property
    def n_checked(self) -> int:
        """The known cells that were checked."""
        return int(self._checked.sum())

    @property
    def is_measured(self) -> bool:
        """Whether enough cells were checked for chances and counts to be stated."""
        return self.n_checked >= LEAST_CHECKS

    @property
    def errors_left(self) -> tuple[int, int, int]:
        """The open wrong cells in the labels that can be told: the estimate and a 90% interval, to two digits."""
        drawn, expected = self._belief.counts[..., self.can_tell], self.chance_wrong[:, self.can_tell].sum()
        middle, low, high = map(_rounded, _interval(expected, drawn.sum(axis=(1, 2))))
        return middle, low, high

    @property
    def next_yield(self) -> float:
        """The share of the next 20 cells of the `ranking` that should be wrong."""
        rows, labels = self.first_cells(NEXT_CHECKS)
        return float(self.chance_wrong[rows, labels].sum() / max(len(rows), 1))

    @cached_property
    def rates(self) -> pd.DataFrame:
        """One row a label, indexed by name. Until the audit `is_measured`, the estimates are rough guesses.

        ``missing`` is the share of its true tags that are not given, and ``extra`` the share of its truly absent cells
        that are set. ``missing_tags`` and ``extra_tags`` count the wrong cells that are still undecided. Each has a 90%
        interval, in ``…_low`` and ``…_high``. All are NaN where ``can_tell`` is False. ``tags`` and ``flagged`` count
        the given tags and the flagged cells.
        """
        absent, present = kinds = np.stack([self.given == 0, self.given == 1])
        left = _interval((kinds * self.chance_wrong).sum(axis=1), self._belief.counts)
        missing, extra = (left + (kinds & (self.decisions == 1 - self.given)).sum(axis=1)).swapaxes(0, 1)
        columns = {
            "missing": missing / np.maximum(present.sum(axis=0) - extra[0] + missing, 1),
            "missing_tags": left[:, 0],
            "extra": extra / np.maximum(absent.sum(axis=0) - missing[0] + extra, 1),
            "extra_tags": left[:, 1],
        }
        shown = {
            name + end: np.where(self.can_tell, values, np.nan)
            for name, three in columns.items()
            for end, values in zip(("", "_low", "_high"), three, strict=True)
        }
        table = {"tags": present.sum(axis=0), "can_tell": self.can_tell, **shown, "flagged": self.flagged.sum(axis=0)}
        return pd.DataFrame(table, pd.Index(self.label_names, name="label"))

    def summary(self) -> str:
        """What is known so far, in a few sentences."""
        sentences = [] if self.can_judge else [CANNOT_JUDGE]
        if self.is_measured:
            n_errors = int((self.decisions != self.given)[self._checked].sum())
            sentences += [f"{n_errors:,} of {self.n_checked:,} checked cells were wrong.", self.outlook()]
        elif self.outcomes and self.listed.any():
            sentences.append("The cells are ranked by how surprising they are. A surprising outcome is not an error.")
        elif self.listed.any():
            sentences.append(
                "The cells are ranked, the most suspect first. Only checks can tell mistakes from hard or chance "
                f"cases: after {LEAST_CHECKS}, the audit says how many are wrong."
            )
        if self.odd_features.any():
            sentences.append(f"Rows with odd features: {self.odd_features.sum():,}.")
        return " ".join(filter(None, sentences))

    def outlook(self) -> str:
        """How many errors are left, and whether to go on; "" until the audit `is_measured`."""
        if not (self.is_measured and self.can_judge):
            return ""
        (middle, low, high), share = self.errors_left, self.next_yield
        left = f"Errors left: about {middle:,} ({low:,} to {high:,})."
        if share < LEAST_YIELD:
            return f"{left} It is no longer worth going on: under {LEAST_YIELD:.0%} of the next checks would find one."
        return f"{left} The next {NEXT_CHECKS} checks should find about {share * NEXT_CHECKS:.0f}."

    def report(self) -> str:
        """The summary, the first cells to check, the labels' state if it is measured, and the oddest rows."""

        def count(label: pd.Series, kind: str) -> str:
            middle, low, high = (label[f"{kind}_tags{end}"] for end in ("", "_low", "_high"))
            return f"{middle:.0f} {kind} ({low:.0f} to {high:.0f})"

        lines, first = [self.summary()], self.ranking(MOST_LISTED // 2).dropna(axis="columns", how="all")
        if len(first):
            title = "The most surprising:" if self.outcomes else "Check these first:"
            lines += [title, first.drop(columns=["given", "suggested"]).round(2).to_string(index=False)]
        if self.is_measured and self.can_judge:
            lines.append("Left in the labels with the most tags:")
            for name, label in self.rates[self.can_tell].nlargest(MOST_LISTED, "tags").iterrows():
                state = f"about {count(label, 'missing')}, {count(label, 'extra')}"
                lines.append(f"  {name} ({counted(label['tags'], 'tag')}): {state}")
        elif len(first) and not self.outcomes:
            lines.append("If the labels record outcomes, and not someone's judgement, these are only surprising.")
        if self.can_judge and not self.can_tell.all():
            lines.append(f"Cannot tell: {listing(np.array(self.label_names)[~self.can_tell].tolist(), MOST_LISTED)}.")
        if self.odd_features.any():
            lines += ["The oddest rows:", self.feature_table().head(MOST_LISTED).round(1).to_string(index=False)]
        return "\n".join(lines)

    def ranking(self, size: int = RANKED_CELLS) -> pd.DataFrame:
        """The cells to check next, flagged or not, as in `table`. ``chance`` is NaN until the audit `is_measured`."""
        return self._unclaimed(self._table(*self.first_cells(_checked_size(size))))

    def table(self, least_chance: float | None = None) -> pd.DataFrame:
        """The flagged cells, or all that are `listed` with at least this chance of being wrong, worst first.

        The index holds each cell's place in the labels: ``row_index`` and ``label_index``. The columns are those of
        ``row_names``, then label, given, suggested, chance, reason and similar_rows.
        """
        shown = self.flagged if least_chance is None else self.listed & (self.chance_wrong >= least_chance)
        return self._table(*self.first_cells(shown.size, shown))

    def spot_check(self, size: int = SAMPLE_SIZE, random_state: int | None = 0) -> pd.DataFrame:
        """A random sample of the flags, as in `ranking`; all, if they are fewer. Check them for `bulk_change`."""
        return self._unclaimed(self._table(*drawn_cells(self.flagged, _checked_size(size), random_state)))

    def bulk_change(self, sample: pd.DataFrame, decisions: ArrayLike) -> BulkChange:
        """What accepting all flags would do, by this audit's `spot_check` and ``decisions`` (n, c) on all its cells."""
        if not (isinstance(sample, pd.DataFrame) and sample.index.isin(self.table().index).all()):
            raise DataError("The sample is not of this audit's flags. Ask the audit whose spot_check drew it.")
        drawn, decided = np.zeros_like(self.flagged), checked_decisions(decisions, self.given)
        drawn[tuple(np.reshape(sample.index.tolist(), (-1, 2)).astype(int).T)] = True
        decided = np.where(np.isnan(decided), self.decisions, decided)
        return BulkChange.of(self.given, self.flagged, drawn, decided, self.label_names)

    def first_cells(self, size: int, among: Bools | None = None) -> tuple[Ints, Ints]:
        """The rows and labels of the likeliest errors, worst first, ``among`` some cells (n, c) or all `listed`."""
        return likeliest(self.chance_wrong, self.listed if among is None else among, size)

    @cached_property
    def _checked(self) -> Bools:
        return np.asarray(np.isfinite(self.decisions + self.given) & np.logical_not(self.unchecked))

    @cached_property
    def _belief(self) -> Belief:
        return self.suspicion.after(self.decisions, self._checked)

    def _unclaimed(self, table: pd.DataFrame) -> pd.DataFrame:
        return table if self.is_measured else table.assign(chance=np.nan)

    def _table(self, rows: Ints, labels: Ints) -> pd.DataFrame:
        given, reasons = self.given[rows, labels].astype(int), SURPRISES if self.outcomes else REASONS
        table = self.row_names.iloc[rows].assign(
            label=np.array(self.label_names, dtype=object)[labels],
            given=given,
            suggested=1 - given,
            chance=self.chance_wrong[rows, labels],
            reason=[
                ROW_REASONS.get(fault, reasons[value])
                for fault, value in zip(self.row_faults[rows], given, strict=True)
            ],
            similar_rows=self._similar(rows),
        )
        return table.set_axis(pd.MultiIndex.from_arrays([rows, labels], names=["row_index", "label_index"]))

    def feature_table(self) -> pd.DataFrame:
        """The rows with odd features, the oddest first. The index holds their places."""
        order = np.argsort(-self.feature_suspicion, kind="stable")
        rows = order[self.odd_features[order]]
        table = self.row_names.iloc[rows].assign(
            suspicion=self.feature_suspicion[rows],
            oddest_feature=self.oddest_feature[rows],
            similar_rows=self._similar(rows),
        )
        return table.set_axis(pd.Index(rows, name="row_index"))

    def _similar(self, rows: Ints) -> list[str]:
        """Their similar rows by name, with the part where it is another."""
        names = self.row_names["row"].astype(str).tolist()
        parts = self.row_names["part"].tolist() if "part" in self.row_names else [""] * len(names)

        def named(near: int, row: int) -> str:
            return names[near] if parts[near] == parts[row] else f"{names[near]} of {parts[near]}"

        return [", ".join(named(near, row) for near in self.similar_rows[row] if near >= 0) for row in rows]


def likeliest(chances: Floats, among: Bools, size: int) -> tuple[Ints, Ints]:
    """The rows and columns of the highest chances (n, c) ``among`` some cells, the highest first."""
    cells = np.flatnonzero(among)
    values = chances.ravel()[cells]
    if 0 < size < len(cells):
        is_high = values >= np.partition(values, -size)[-size]
        cells, values = cells[is_high], values[is_high]
    return np.divmod(cells[np.argsort(-values, kind="stable")[:size]], chances.shape[1])


def checked_decisions(decisions: ArrayLike | None, given: Floats) -> Floats:
    """A copy of the decisions (n, c) on these labels."""
    if decisions is None:
        return np.full(given.shape, np.nan)
    truth = np.array(as_columns(decisions))
    if truth.shape != given.shape or not ((truth == 0) | (truth == 1) | np.isnan(truth)).all():
        raise DataError(f"decisions must have the labels' shape {given.shape}, and hold 0, 1, or NaN if undecided.")
    return truth


def _checked_size(size: int) -> int:
    if not isinstance(size, int | np.integer) or size < 1:
        raise DataError(f"size must be a whole number of at least 1, not {size!r}.")
    return size


def _interval(expected: Floats, drawn: Floats) -> Floats:
    """(3, …) the expected counts, and the ends of the draws' middle 90%, widened to hold them."""
    low, high = np.quantile(drawn, [0.05, 0.95], axis=0)
    return np.array([expected, np.minimum(low, expected), np.maximum(high, expected)])


def _rounded(count: float) -> int:
    """To two digits."""
    return round(float(f"{count:.2g}"))


def row_names(data: Dataset) -> pd.DataFrame:
    """Each row's part, if there are several, its number as its file shows it, and its ID, if it has one."""
    if data.provenance:
        n_parts, (parts, numbers) = len(data.provenance.parts), data.provenance.first_places()
    else:
        n_parts, numbers = len(data.part_sizes), data.row_numbers
        parts = np.repeat(np.arange(n_parts) + 1, data.part_sizes)
    part = {"part": parts} if n_parts > 1 else {}
    return pd.DataFrame({**part, "row": numbers, **({} if data.ids is None else {"id": data.ids})})
