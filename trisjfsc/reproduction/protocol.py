"""What a reproduction runs, and on which data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trisjfsc.data import PAPER_SETS, Dataset, fetch, from_arrays
from trisjfsc.evaluation.registry import METHODS, MODEL, PAPER_SOLVER
from trisjfsc.evaluation.robustness import SHARES
from trisjfsc.reproduction.published import RIVALS

STUDIES = ("tables", "test-choice", "robustness", "sensitivity")
CURVE_METHODS = (MODEL, PAPER_SOLVER, *RIVALS, "Ridge")
ROBUSTNESS_SETS = ("emotions", "cal500")
SENSITIVITY_SETS = ("emotions", "cal500", "genbase", "birds")
NO_BIRD = (
    "Birds has a twentieth label, “no bird”, on the rows without any. The paper lists 19 labels, but its "
    "figures fit only this version; that is our inference."
)


@dataclass(frozen=True)
class Protocol:
    """The choices that the paper leaves open, or that trade time for detail."""

    methods: tuple[str, ...] = tuple(METHODS)
    curve_methods: tuple[str, ...] = CURVE_METHODS  # those of Fig. 3
    studies: tuple[str, ...] = STUDIES
    splits: int = 10
    figure_splits: int = 3  # for the figures and the choice on test rows, which fit many settings
    shares: tuple[float, ...] = SHARES
    full_grids: bool = False
    tune_each_split: bool = False
    tune_each_noise: bool = False
    cheap_cells: int = 50_000  # of features and labels; a set up to this size is always tuned on each split
    paper_solver_rows: int = 1000  # it solves n × n systems, so larger sets are left to the certified solver

    def narrowed(self, methods: Sequence[str] | None, studies: Sequence[str] | None, splits: int | None) -> Self:
        """The protocol with those of the choices that are given. Chosen methods all appear in Fig. 3."""
        splits = splits or self.splits
        return replace(
            self,
            methods=tuple(dict.fromkeys(methods or self.methods)),
            curve_methods=tuple(dict.fromkeys(methods or self.curve_methods)),
            studies=tuple(dict.fromkeys(studies or self.studies)),
            splits=splits,
            figure_splits=min(splits, self.figure_splits),
        )

    def tunes_each_split(self, data: Dataset) -> bool:
        return self.tune_each_split or data.X.shape[0] * (data.X.shape[1] + data.Y.shape[1]) <= self.cheap_cells

    def described(self) -> list[str]:
        """The protocol in sentences."""
        grids = "the published grids" if self.full_grids else "the subgrids listed under Settings"
        when = (
            "on each split's training rows."
            if self.tune_each_split
            else f"on each split's training rows for sets of up to {self.cheap_cells:,} cells. Larger sets are "
            "tuned once, on the first split's training rows. Some of those rows are test rows of the other "
            "splits, which flatters every method a little."
        )
        noise = "tuned again at each noise level" if self.tune_each_noise else "those tuned on clean rows"
        return [
            f"Tables are means ± standard deviations over {self.splits} random splits, with two thirds of the "
            f"rows for training. The figures and the choice on test rows use the first {self.figure_splits}.",
            f"Settings are chosen from {grids}, by average precision with successive halving over three folds "
            f"(drawn three times on small sets), {when}",
            f"Under noise, the settings are {noise}.",
            f"The paper's solver runs on sets of up to {self.paper_solver_rows:,} rows.",
        ]


QUICK = Protocol(splits=2, figure_splits=2, cheap_cells=0, shares=(0.0, 0.15, 0.3))


def paper_set(key: str) -> Dataset:
    """One of the paper's sets, with the labels that its figures fit."""
    data = fetch(key)
    if key != "birds":
        return data
    Y = np.column_stack([data.Y, data.Y.sum(axis=1) == 0])
    return from_arrays(data.X, Y, name=data.name, label_names=[*data.label_names, "no bird"])


def set_title(key: str) -> str:
    return PAPER_SETS[key].title if key in PAPER_SETS else key


def figure_sets(chosen: Sequence[str], in_paper: Sequence[str]) -> list[str]:
    """The chosen sets that the paper draws a figure for; if there are none, all the chosen ones."""
    return [key for key in chosen if key in in_paper] or list(chosen)
