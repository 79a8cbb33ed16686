"""The small experiments behind the lessons."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from trisjfsc.compression import PLST, RLC
from trisjfsc.data import digit_segments, planted_demo, wavy_regions
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.run import Run, record
from trisjfsc.evaluation.settings import TOLERANCE, Settings
from trisjfsc.evaluation.trial import Trial, make_trial
from trisjfsc.model import Iterate, Parameters, Problem, iterate, solve
from trisjfsc.model.median import geometric_median
from trisjfsc.model.neighbors import nearest_neighbors

CLOUD_POINTS = 100
DEMO_PARAMETERS = Parameters(8.0, 5.0, 1.0, 0.02)  # at these, the planted demo's true features are found


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points about the origin, some of them moved away, and two centres of them all."""

    points: Floats
    moved: Bools
    mean: Floats  # minimises the sum of squared distances
    median: Floats  # minimises the sum of distances

    @property
    def mean_error(self) -> float:
        return float(np.linalg.norm(self.mean))

    @property
    def median_error(self) -> float:
        return float(np.linalg.norm(self.median))


@dataclass(frozen=True, eq=False)
class Solved:
    settings: Settings
    trial: Trial
    edges: Ints
    fit: Iterate

    @property
    def wrong(self) -> Bools:
        """The training rows whose enhanced labels, rounded, are not the true ones."""
        return ((self.fit.enhanced_labels >= 0.5) != self.trial.Y_given).any(axis=1)


def cloud(share: float, distance: float) -> Cloud:
    points = np.random.default_rng(0).standard_normal((CLOUD_POINTS, 2))
    moved = np.arange(CLOUD_POINTS) < round(share * CLOUD_POINTS)
    points[moved, 0] += distance
    return Cloud(points, moved, points.mean(axis=0), geometric_median(points, np.ones_like(points)))


def band(mu1: float) -> Solved:
    settings = Settings().but(parameters=DEMO_PARAMETERS, mu1=mu1)
    return _solved(make_trial(planted_demo()), settings)


def enhancement(lambda2: float, share: float) -> Solved:
    # With λ1 above 1 and no graph, Ŷ is Y: whatever changes is the graph's doing.
    settings = Settings(mu1=1.0, mu2=0.8, lambda1=2.0, lambda2=lambda2, noise_kind="label", share=share)
    return _solved(make_trial(wavy_regions(), settings.noise), settings)


def both_solvers(lambda1: float) -> tuple[Settings, dict[str, Run]]:
    """Both solvers on one problem. The other prices keep their ratio to λ1."""
    parameters = Parameters(8 * lambda1, 5 * lambda1, lambda1, 0.02 * lambda1)
    trial = make_trial(planted_demo())
    problem = Problem(trial.X_train, trial.Y_train)
    runs = {
        solver: [*record(iterate(problem, parameters, solver, TOLERANCE, watched=True))][-1]
        for solver in ("certified", "paper")
    }
    return Settings().but(parameters=parameters), runs


def symptoms(size: float) -> tuple[Settings, pd.DataFrame]:
    """Each training row's residual and distance from its neighbours, and the noise that it got."""
    settings = Settings(share=0.15, size=size).but(parameters=DEMO_PARAMETERS)
    trial = make_trial(planted_demo(), settings.noise)
    scores = _solved(trial, settings).fit.scores(trial.X_train)
    return settings, pd.DataFrame(
        {
            "residual": np.linalg.norm(trial.Y_train - scores, axis=1),
            "distance": nearest_neighbors(trial.X_train, settings.n_neighbors)[1].mean(axis=1),
            "wrong labels": trial.label_noised,
            "corrupted features": trial.feature_noised,
        }
    )


def symptom_aucs(rows: pd.DataFrame) -> dict[str, dict[str, float]]:
    """For each fault in a table of `symptoms`, how well each symptom ranks its rows."""
    return {
        fault: {symptom: float(roc_auc_score(rows[fault], rows[symptom])) for symptom in ("residual", "distance")}
        for fault in ("wrong labels", "corrupted features")
    }


def squeeze(share: float) -> pd.DataFrame:
    """Average precision on the digits for each number of codes, with a share of the label rows inverted."""
    trial = make_trial(digit_segments(), Noise("label", share))
    return pd.DataFrame(
        {
            "method": method.__name__,
            "codes": codes,
            "average_precision": method(n_components=codes, scale=False)
            .fit(trial.X_train, trial.Y_train)
            .score(*trial.held_out("validation")),
        }
        for method in (RLC, PLST)
        for codes in range(1, len(trial.label_names) + 1)
    )


def _solved(trial: Trial, settings: Settings) -> Solved:
    problem = Problem(trial.X_train, trial.Y_train, settings.n_neighbors)
    return Solved(settings, trial, problem.graph.edges, solve(problem, settings.parameters, tol=TOLERANCE))
