"""What the checks have shown so far, and the spot check that comes before a bulk change, as plain values."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from trisjfsc.data.arrays import Bools
from trisjfsc.data.spelling import counted
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.label_audit import LEAST_CHECKS, NEXT_CHECKS, LabelAudit
from trisjfsc.review.queue import Queue
from trisjfsc.review.spot_check import SAMPLE_SIZE, BulkChange, drawn_cells
from trisjfsc.ui.suspects.kept_review import KeptSample


@dataclass(frozen=True, eq=False)
class Sample:
    """The flags are those at the draw. The audit goes on learning, but the sample speaks for these alone."""

    flagged: Bools
    cells: list[tuple[int, int]]
    label: int | None  # that the flags were filtered by

    @staticmethod
    def is_worth_drawing(flagged: Bools) -> bool:
        return bool(flagged.sum() > SAMPLE_SIZE)

    @classmethod
    def of(cls, kept: KeptSample, shape: tuple[int, ...]) -> Self | None:
        """None if it does not fit labels of this shape."""
        flagged = np.zeros(shape, dtype=bool)
        if max(kept.flagged) >= flagged.size or (kept.label or 0) >= shape[1]:
            return None
        flagged.flat[kept.flagged] = True
        return cls(flagged, [divmod(cell, shape[1]) for cell in kept.cells], kept.label)

    def n_decided(self, audit: LabelAudit) -> int:
        return sum(not np.isnan(audit.decisions[cell]) for cell in self.cells)

    def change(self, audit: LabelAudit) -> BulkChange | None:
        """None until the whole sample is decided."""
        if self.n_decided(audit) < len(self.cells):
            return None
        sample = np.zeros_like(self.flagged)
        sample[tuple(zip(*self.cells, strict=True))] = True
        return BulkChange.of(audit.given, self.flagged, sample, audit.decisions, audit.label_names)


def drawn_sample(audit: str, label: int | None, flagged: Bools, seed: int) -> KeptSample:
    cells = np.ravel_multi_index(drawn_cells(flagged, SAMPLE_SIZE, seed), flagged.shape)
    return KeptSample(audit, label, cells.tolist(), np.flatnonzero(flagged).tolist())


def sample_view(sample: Sample, queue: Queue, audit: LabelAudit) -> dict[str, Any]:
    view: dict[str, Any] = {"size": len(sample.cells), "decided": sample.n_decided(audit), "result": None}
    if change := sample.change(audit):
        counts = change.counts[change.counts["added"] + change.counts["removed"] > 0]
        view["result"] = {
            "summary": change.summary(),
            "count": int(change.cells.sum()),
            "helps": change.precision > 0.5,
            "labels": counts.reset_index().to_dict("split")["data"],
            "injected": int((change.cells & queue.injected).sum()),
            "misled": int((change.cells & ~queue.injected)[queue.feature_noised].sum()),
        }
    return view


def progress_view(queue: Queue, decisions: Decisions) -> dict[str, Any]:
    """Which of the last checks were errors, and the sentences on what is left."""
    audit, places = queue.after(decisions).audit, {name: place for place, name in enumerate(queue.data.label_names)}
    last = [
        decision.value != decision.questioned
        for cell, decision in decisions.cells.items()
        if cell.label in places
        and decision.questioned == audit.given[cell.row, places[cell.label]]
        and cell == queue.cell(cell.row, places[cell.label])
    ][-NEXT_CHECKS:]
    found = f"Errors in your last {counted(len(last), 'check')}: {sum(last)}." if last else ""
    more = f"After {counted(LEAST_CHECKS - audit.n_checked, 'more check' if last else 'check')}"
    outlook = f"{more}, the audit can say how many tags are wrong. Until then it gives only the order."
    if audit.outcomes:
        outlook = "A surprising outcome is not an error. Change one only if its record is at fault."
    return {"last": last, "found": found, "outlook": audit.outlook() or (outlook if audit.can_judge else "")}
