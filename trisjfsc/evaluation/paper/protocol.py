"""The paper's experiments as cases of a benchmark.

- There are ten random splits, with two thirds of the rows for training. The curves and the choice on test rows use the
  first three.
- Settings are chosen on training rows by average precision, from a part of each method's published grid. That of
  TriS-JFSC has 24 settings, with μ₂ inside the band in which both heatmaps can fill.
- Sets of up to 50,000 cells are tuned on each split, since one search on so few rows picks by luck. Larger ones are
  halved at random, and each half is tuned on once. Even splits draw their test rows from the second half and take the
  settings of the first, and odd splits do the reverse. So no split's test rows help to choose its settings.
- Under noise, each method keeps the settings that it chose on clean rows.
- The paper's solver runs on sets of up to 1,000 rows.
- Birds gets a twentieth label, "no bird", on the rows without any. That is our inference from the paper's figures.

The studies are `tables` (Tables 2 and 3), `robustness` (Fig. 3), `sensitivity` (Fig. 4), and `test-choice`, which shows
what choosing settings on test rows would add. The report states the test of each of the paper's claims.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trisjfsc.data import PAPER_SETS, Dataset, fetch, from_arrays
from trisjfsc.evaluation.contender import OWN_GRID, Contender
from trisjfsc.evaluation.design import SEARCH_SENTENCE, Case, Design
from trisjfsc.evaluation.halves import AROUND_HALF, ON_HALF
from trisjfsc.evaluation.paper.published import RIVALS
from trisjfsc.evaluation.registry import METHODS, MODEL, PAPER_SOLVER
from trisjfsc.evaluation.robustness import PAPER_KINDS, SHARES, curve_noises
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.model import TriSJFSC
from trisjfsc.model.base import Grid
from trisjfsc.model.rare_labels import EQUAL
from trisjfsc.tuning.candidates import as_grids, candidates
from trisjfsc.tuning.fits import Candidate

STUDIES = ("tables", "test-choice", "robustness", "sensitivity")
CURVE_METHODS = (MODEL, PAPER_SOLVER, *RIVALS, "Ridge")
FIGURE_SETS = {"robustness": ("emotions", "cal500"), "sensitivity": ("emotions", "cal500", "genbase", "birds")}
NOISE_SIZE = 0.5  # the paper's δ
VARIED: dict[str, Grid] = {
    MODEL: {**TriSJFSC.full_grid, "n_neighbors": (3, 5, 7, 10)},
    PAPER_SOLVER: {**TriSJFSC.full_grid, "n_neighbors": (3, 5, 7, 10), "rho_growth": (1.1, 1.2, 1.5, 2.0)},
}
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

    def contender(self, name: str) -> Contender:
        """The method with its grid, and with the paper's objective, which weighs all rows alike."""
        estimator = METHODS[name].build(None, row_weights=EQUAL)
        return Contender(estimator, as_grids(candidates(estimator, 1, full=True)) if self.full_grids else OWN_GRID)

    def design(self, study: str) -> Design:
        noises = curve_noises(PAPER_KINDS, NOISE_SIZE, self.shares) if study == "robustness" else [CLEAN]
        return Design(range(self.splits if study == "tables" else self.figure_splits), noises)

    def cases(self, study: str, sets: Mapping[str, Dataset]) -> Iterator[Case]:
        """Those of the study's design. A figure is drawn for the paper's sets, or for all if none of them is given."""
        names = [name for name in sets if name in FIGURE_SETS.get(study, ())] or list(sets)
        methods = {"test-choice": [MODEL], "robustness": self.curve_methods, "sensitivity": list(VARIED)}
        for case in self.design(study).cases(names, methods.get(study, self.methods)):
            data = sets[case.data]
            if case.method in self.methods and (case.method != PAPER_SOLVER or len(data.Y) <= self.paper_solver_rows):
                tuned = self._with_search(case, data)
                yield from (replace(tuned, arguments=tuple(each.items())) for each in self._changes(study, case, data))

    def described(self) -> list[str]:
        """The protocol in sentences."""
        rows = "Each split has its own search."
        if not self.tune_each_split:
            rows = (
                f"In sets of up to {self.cheap_cells:,} cells, each split has its own search. Larger sets are halved, "
                "and each half has a search, which serves the splits that draw their test rows from the other half."
            )
        grids = "the published ones" if self.full_grids else "the subgrids listed under Settings"
        noise = "tuned again at each noise level" if self.tune_each_noise else "those tuned on clean rows"
        return [
            f"Tables are means ± standard deviations over {self.splits} random splits, with two thirds of the "
            f"rows for training. The figures and the choice on test rows use the first {self.figure_splits}.",
            f"{SEARCH_SENTENCE}. They are {grids}. {rows}",
            f"Under noise, the settings are {noise}.",
            f"The paper's solver runs on sets of up to {self.paper_solver_rows:,} rows.",
        ]

    def _with_search(self, case: Case, data: Dataset) -> Case:
        search = case if self.tune_each_noise else replace(case, noise=CLEAN)
        if self.tune_each_split or len(data.Y) * (data.X.shape[1] + data.Y.shape[1]) <= self.cheap_cells:
            return replace(case, search=search)
        return replace(case, split=AROUND_HALF, search=replace(search, split=ON_HALF, seed=case.seed % 2))

    def _changes(self, study: str, case: Case, data: Dataset) -> list[Candidate]:
        """For each fit, the arguments that replace tuned ones."""
        if study == "test-choice":  # every setting, so that the best on test rows can be set beside the tuned one
            return [{}, *self.contender(case.method).candidates(data.Y.shape[1])]
        if study == "sensitivity":
            return [{name: value} for name, values in VARIED[case.method].items() for value in values]
        return [{}]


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
