"""What an audit found, as arrays and as tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.notebook import result_html
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.spelling import counted

CANNOT_JUDGE = (
    "The features do not predict the labels reliably, so single tags cannot be judged. "
    "More rows, or columns that bear on the labels, would help."
)
AUDIT_FILE = FileKind.opening_with("an audit's table", r"(part,)?row,(id,)?label,given,suggested,chance,")
MOST_LISTED = 20  # labels or rows in a report
MISSING, EXTRA = "missing tag", "extra tag"
ROW_REASONS = {
    "inverted": "the row's labels look inverted",
    "scrambled": "the row's labels look random",
    "swapped": "the row's labels look like another row's",
}


@dataclass(frozen=True, eq=False, repr=False)
class LabelAudit:
    """The result of `audit_labels`.

    Attributes
    ----------
    given : (n, c) the labels that were audited.
    chance_wrong : (n, c) the chance that the given cell is wrong; 0 where it is unknown or was decided.
    flagged : (n, c) the cells that are more likely wrong than right. Of a label whose ``can_tell`` is False, only
        those of inverted and random rows can be; its other cells have chances below 0.3.
    rates : One row a label, indexed by name. ``missing`` is the share of its true tags that are not given, and
        ``extra`` the share of its truly absent cells that are set. ``missing_tags`` and ``extra_tags`` count the
        wrong cells that are still undecided. Each has a 90% interval, in ``…_low`` and ``…_high``. All are NaN
        where ``can_tell`` is False. ``tags`` and ``flagged`` count the given tags and the flagged cells.
    can_judge : Whether the features predict any label, and do not fail most where they are surest. If not, only
        inverted and random rows can be flagged.
    row_faults : (n,) "inverted", "scrambled" or "swapped" where the whole row looks wrong, and otherwise "".
    feature_suspicion, odd_features : (n,) how odd each row's features are, and the rows that look corrupted.
    oddest_feature : (n,) the name of the feature in which each row differs most from its similar rows.
    similar_rows : (n, k) the places of the nearest rows, nearest first, other than its twins and rows of its key.
        −1 fills the list where there are too few. Of over 3,000 rows, all but the 3,000 most suspect get the nearest
        in a sample.
    label_names : The labels' names.
    row_names : (n, …) the columns that name a row in the tables.
    """

    given: Floats
    chance_wrong: Floats
    flagged: Bools
    rates: pd.DataFrame
    can_judge: bool
    row_faults: NDArray[np.str_]
    feature_suspicion: Floats
    odd_features: Bools
    oddest_feature: NDArray[np.object_]
    similar_rows: Ints
    label_names: list[str]
    row_names: pd.DataFrame

    def __repr__(self) -> str:
        return f"<LabelAudit: {self.summary()}>"

    def _repr_html_(self) -> str:
        return result_html(self, self.table())

    @property
    def suggested(self) -> Floats:
        """(n, c) the given labels, with the flagged cells turned round."""
        return np.where(self.flagged, 1 - self.given, self.given)

    def summary(self) -> str:
        """What was found, in a few sentences."""
        sentences = [] if self.can_judge else [CANNOT_JUDGE]
        if self.can_judge or self.flagged.any():
            missing, extra = ((self.flagged & (self.given == value)).sum() for value in (0, 1))
            rows = f"{self.flagged.any(axis=1).sum():,} of {len(self.given):,} rows"
            sentences.append(f"Tags that look missing: {missing:,}. Extra: {extra:,}. They are in {rows}.")
        if self.odd_features.any():
            sentences.append(f"Rows with odd features: {self.odd_features.sum():,}.")
        return " ".join(sentences)

    def report(self) -> str:
        """The summary, the state of the labels with the most tags, and the rows with the oddest features."""

        def count(label: pd.Series, kind: str) -> str:
            middle, low, high = (label[f"{kind}_tags{end}"] for end in ("", "_low", "_high"))
            return f"{middle:.0f} {kind} ({low:.0f} to {high:.0f})"

        lines = [self.summary()]
        for name, label in self.rates.nlargest(MOST_LISTED if self.can_judge else 0, "tags").iterrows():
            state = f"about {count(label, 'missing')}, {count(label, 'extra')}" if label["can_tell"] else "cannot tell"
            if label["flagged"] and not label["can_tell"]:
                state += ", but for rows that are wrong as a whole"
            lines.append(f"  {name} ({counted(label['tags'], 'tag')}): {state}")
        if self.can_judge and len(self.rates) > MOST_LISTED:
            lines.append(f"  and {counted(len(self.rates) - MOST_LISTED, 'rarer label')}")
        if self.odd_features.any():
            lines += ["The oddest rows:", self.feature_table().head(MOST_LISTED).round(1).to_string(index=False)]
        return "\n".join(lines)

    def table(self, least_chance: float | None = None) -> pd.DataFrame:
        """The flagged cells, or all with at least this chance of being wrong in labels that can be told, worst first.

        The index holds each cell's place in the labels: ``row_index`` and ``label_index``. The columns are those of
        ``row_names``, then label, given, suggested, chance, reason and similar_rows.
        """
        shown = self.flagged
        if least_chance is not None:
            listed = self.flagged | self.rates["can_tell"].to_numpy()
            shown = listed & (self.chance_wrong >= least_chance) & (self.chance_wrong > 0)
        order = np.argsort(-self.chance_wrong[shown], kind="stable")
        rows, labels = (places[order] for places in np.nonzero(shown))
        given = self.given[rows, labels].astype(int)
        table = self.row_names.iloc[rows].assign(
            label=np.array(self.label_names, dtype=object)[labels],
            given=given,
            suggested=1 - given,
            chance=self.chance_wrong[rows, labels],
            reason=[
                ROW_REASONS.get(fault, EXTRA if value else MISSING)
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


def row_names(data: Dataset) -> pd.DataFrame:
    """Each row's part, if there are several, its number as its file shows it, and its ID, if it has one."""
    if data.provenance:
        n_parts, (parts, numbers) = len(data.provenance.parts), data.provenance.first_places()
    else:
        n_parts, numbers = len(data.part_sizes), data.row_numbers
        parts = np.repeat(np.arange(n_parts) + 1, data.part_sizes)
    part = {"part": parts} if n_parts > 1 else {}
    return pd.DataFrame({**part, "row": numbers, **({} if data.ids is None else {"id": data.ids})})
