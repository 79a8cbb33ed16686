"""The estimator that needs no parameters."""

from dataclasses import asdict
from typing import Any

import numpy as np

from trisjfsc.arrays import Bools, Floats, Matrix
from trisjfsc.data import DataError
from trisjfsc.model import Problem, TriSJFSC, suggest
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.selection.auto.choice import WIDTHS, Designs, Refit, best_refit, best_threshold
from trisjfsc.selection.auto.label_noise import INVERTED, SOUND, SWAPPED, Verdict, judge
from trisjfsc.selection.auto.refit import RidgePath
from trisjfsc.selection.auto.screening import FAR, feature_weights, remoteness, sound_extent

MIN_ROWS = 4
LINEAR_ROWS, LINEAR_WORK = (500, 3000), 1e8
LEAST_WEIGHT = 1e-6


class AutoTriSJFSC(MultiLabelEstimator):
    """Finds rows with corrupted features or wrong labels, and refits on what it can trust. It tunes itself."""

    accepts_unknown_labels = True

    def __init__(self, random_state: int | None = 0, *, scale: bool = True) -> None:
        self.random_state, self.scale = random_state, scale

    def _extent(self, X: Matrix) -> tuple[Floats, Floats]:
        return sound_extent(X)

    def _fit(self, X: Floats, Y: Floats) -> None:
        if len(X) < MIN_ROWS:
            raise DataError(f"{len(X)} rows are too few to judge one by the others. Give at least {MIN_ROWS}.")
        rng = np.random.default_rng(self.random_state)
        self.feature_suspicion_ = remoteness(X)
        reliable = np.maximum(feature_weights(self.feature_suspicion_), LEAST_WEIGHT)
        self.linear_model_ = _linear_model(X, Y, reliable >= 0.5, rng)
        trust = _first_trust(Y, self.linear_model_.decision_function(X), reliable)
        designs = Designs(X, reliable, rng)

        def refit(width: float, labels: Floats, weights: Floats, judges: Floats) -> Refit:
            return best_refit(width, RidgePath(designs.of(width), np.maximum(weights, LEAST_WEIGHT)), labels, judges)

        first = refit(WIDTHS[0], Y, trust * reliable, trust * reliable)
        verdict = judge(Y, first.left_out, trust, reliable)
        labels, usable = _mended(Y, verdict)
        weights = usable * reliable
        best = min((refit(width, labels, weights, weights) for width in WIDTHS), key=lambda fit: fit.error)
        verdict = judge(Y, best.left_out, verdict.causes[:, SOUND], reliable)
        labels, usable = _mended(Y, verdict)
        plausible = usable + verdict.causes[:, SWAPPED]
        opts={"both":usable*reliable,"labels":usable,"gross":plausible*reliable,"gross only":plausible}
        fits={k:refit(best.width,labels,w,plausible*reliable) for k,w in opts.items()}
        self.fits_={k:(f.error,f.path.predictor(labels,f.alpha)) for k,f in fits.items()}
        self.pick_=min(fits,key=lambda k:fits[k].error); best=fits[self.pick_]
        self.predictor_ = best.path.predictor(labels, best.alpha)
        self.label_suspicion_=verdict.suspicion; self.verdict_=verdict; self.best_=best;self.reliable_=reliable;self.trust0_=trust

    def _scores(self, X: Floats) -> Floats:
        return self.predictor_.scores(X)


def _linear_model(X: Floats, Y: Floats, sound: Bools, rng: np.random.Generator) -> TriSJFSC:
    """TriS-JFSC at the values that suit the sound rows, or a sample of them."""
    most = int(np.clip(LINEAR_WORK / (X.shape[1] * Y.shape[1]), *LINEAR_ROWS))
    rows = np.sort(rng.permutation(np.flatnonzero(sound & ~np.isnan(Y).all(axis=1)))[:most])
    parameters = suggest(Problem(X[rows], Y[rows]))
    return TriSJFSC(**asdict(parameters), tol=5e-3, scale=False).fit(X[rows], Y[rows])


def _first_trust(Y: Floats, scores: Floats, reliable: Floats) -> Floats:
    """The row loss leaves wrong labels with long residuals."""
    residuals = np.sqrt(np.nansum(np.square(Y - np.clip(scores, 0, 1)), axis=1))
    typical = max(float(np.median(residuals[reliable >= 0.5])), 0.7)
    return 1 / (1 + (residuals / (1.6 * typical)) ** 8)


def _mended(Y: Floats, verdict: Verdict) -> tuple[Floats, Floats]:
    """The labels with inverted rows turned back, and the chance that they are then right."""
    sound, inverted = verdict.causes[:, SOUND], verdict.causes[:, INVERTED]
    usable = sound + inverted
    turned = (inverted / np.maximum(usable, 1e-300))[:, None]
    return (1 - turned) * Y + turned * (1 - Y), usable
