"""Whether the best cells of Compare's map are better than the present setting, or were lucky on its validation rows.

The best of a hundred cells on one set of rows is mostly lucky. So the four best meet the present setting on eight
further splits. Each holds out a quarter of the training rows, and trains on the others and the validation rows; the
test rows take no part. A cell gets the star only if its gain there passes a corrected t-test, and its AUC is above
chance. A small true gain goes unnoticed. `python -m benchmarks.star` checks the stars on fresh splits and on shuffled
labels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.twins import group_folds
from trisjfsc.evaluation.settings import TOLERANCE, Settings
from trisjfsc.evaluation.significance import corrected_t
from trisjfsc.evaluation.trial import Trial, prepared_trial
from trisjfsc.metrics import AUC, METRICS, evaluate
from trisjfsc.model import Parameters, Problem, solve
from trisjfsc.model.rare_labels import weights_for

CHALLENGERS = 4
FOLDS, SPLITS = 4, 8  # the validation rows are a quarter as many as the training rows, so they stand in for one fold


@dataclass(frozen=True)
class Verdict:
    """The best challenger's place, and its mean metric and the present setting's on the further splits."""

    place: int
    own: float
    present: float
    margin: float  # the gain that chance between the splits explains
    learns: bool  # whether it finds a label's rows better than chance
    wins: bool


def further_scores(
    data: Dataset, trial: Trial, settings: Settings, tried: Sequence[Parameters], number: int
) -> list[dict[str, float]]:
    """The metrics at each of the parameters, on the further split with this number, below ``SPLITS``."""
    draw, fold = divmod(number, FOLDS)
    groups = np.arange(len(data.Y)) if trial.groups is None else trial.groups
    own = groups[trial.train_rows]
    held_out = trial.train_rows[group_folds(own, FOLDS, np.random.default_rng([trial.seed, draw])) == fold]
    train = np.setdiff1d([*trial.train_rows, *trial.test_rows[trial.half("validation")]], held_out)
    other = prepared_trial(data, train, held_out, groups, trial.seed + 1 + number).with_noise(settings.noise)
    weights = weights_for(settings.row_weights, other.Y_train)
    problem = Problem(other.X_train, other.Y_train, settings.n_neighbors, sample_weight=weights)
    fits = (solve(problem, parameters, settings.solver, tol=TOLERANCE) for parameters in tried)
    return [evaluate(other.Y_test, fit.scores(other.X_test)) for fit in fits]


def verdict(results: Sequence[Sequence[Mapping[str, float]]], metric: str) -> Verdict | None:
    """From each split's `further_scores`, the present setting's first. None if too few splits have the metric."""
    scores, aucs = (np.array([[each[key] for each in split] for split in results]) for key in (metric, AUC))
    scores = scores[~np.isnan(scores).any(axis=1)]
    if len(scores) < 2:
        return None
    gains = METRICS[metric].sign * (scores[:, 1:] - scores[:, :1])
    place = int(gains.mean(axis=0).argmax())
    present, own = scores[:, [0, 1 + place]].mean(axis=0)
    # Labels that are common in the rows left in are rarer in those left out, so a model of noise can beat a flat one.
    # The AUC compares rows within a label, and has no such bias.
    leads = aucs[:, 1 + place][~np.isnan(aucs[:, 1 + place])] - 0.5
    learns = len(leads) > 1 and bool(leads.mean() > _margin(leads))
    margin = _margin(gains[:, place])
    return Verdict(place, float(own), float(present), margin, learns, learns and bool(gains[:, place].mean() > margin))


def _margin(differences: Floats) -> float:
    return float(np.nan_to_num(corrected_t(differences, 1 / FOLDS)[0]))
