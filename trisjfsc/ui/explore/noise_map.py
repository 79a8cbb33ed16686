"""The solves of the map of one parameter against noise."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from trisjfsc.evaluation.accuracy import FREQUENCY
from trisjfsc.evaluation.settings import SETTINGS, Stage
from trisjfsc.evaluation.sweeps import steps_below
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.charts.noise_map import Tile, map_chart, map_table
from trisjfsc.metrics import METRICS
from trisjfsc.model import ignores_features
from trisjfsc.model.suggestion import strongest_gradient
from trisjfsc.ui import cache
from trisjfsc.ui.explore.frames import Solver, accuracy_of, rivals_of
from trisjfsc.ui.workspace import Workspace

SHARES = SETTINGS["share"].options[::10]
N_VALUES = 10


@dataclass(frozen=True, eq=False)
class NoiseMap:
    """The parameter ``key`` against the noisy share, with all else as in ``space``.

    Its ridge is a choice of settings, so it is always scored on the validation rows.
    """

    space: Workspace
    key: str
    tiles: dict[tuple[float, float], Tile] = field(default_factory=dict)

    @property
    def values(self) -> list[float]:
        """Evenly spaced steps, from where the parameter hardly acts to where it collapses the model."""
        if self.key.startswith("mu"):
            trust = min(1, self.space.settings.lambda1)
            highest, stride = trust * strongest_gradient(self.space.but(noise=CLEAN).problem) / self.space.mu_unit, 2
        else:
            highest, stride = {"lambda1": (10, 2), "lambda2": (1, 3)}[self.key]
        return steps_below(highest, range(0, stride * N_VALUES, stride))[::-1]

    @property
    def is_finished(self) -> bool:
        return len(self.tiles) == len(SHARES) * N_VALUES

    def solve(self, solver: Solver) -> None:
        """If the ``solver`` raises, the tiles so far stay."""
        values = self.values
        for share in SHARES:
            for value in values:
                at = self.space.but(share=share, **{self.key: value})
                self.tiles[share, value] = cache.get_or_compute(
                    ("map tile", at.key(Stage.SOLVE)), partial(_tile, at, solver)
                )

    def table(self) -> pd.DataFrame:
        return map_table(self.key, self.tiles, self.space.headline)

    def charts(self) -> Json:
        chart = map_chart(SETTINGS[self.key], SHARES, self.values, self.table(), self.space.headline)
        chart["tiles"]["name"] = METRICS[self.space.headline].title
        return {"map": chart}


def _tile(space: Workspace, solver: Solver) -> Tile:
    fit = solver(space)
    own, guessing = accuracy_of(space, fit, "validation"), rivals_of(space, "validation")[FREQUENCY]
    collapsed = ignores_features(space.problem, fit)
    if collapsed or not own.lead_over(guessing, among=N_VALUES) > 0:
        return Tile(own.mean, collapsed, False)
    # Under heavy noise, one ranking for all rows can beat the frequencies by luck. The features must add to it.
    constant = replace(fit, W=0 * fit.W, M=0 * fit.M, intercept=np.asarray(fit.scores(space.problem.X)).mean(axis=0))
    return Tile(own.mean, collapsed, own.mean > accuracy_of(space, constant, "validation").mean)
