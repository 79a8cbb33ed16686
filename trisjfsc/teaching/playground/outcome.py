"""What TriS-JFSC, its rival and the audit make of a sketch."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.progress import Progress
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.label_noise.estimation import MIN_ROWS
from trisjfsc.model import Iterate, Problem, ignores_features, solve
from trisjfsc.model.objective import THRESHOLD
from trisjfsc.model.rare_labels import EQUAL
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.label_audit import LabelAudit
from trisjfsc.teaching.playground.sketch import RIVALS, Sketch

MESH = np.linspace(0, 1, 41)  # along x and along y
_MESH_PLACES = np.stack(np.meshgrid(MESH, MESH), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Regions:
    """One method's decisions.

    Attributes:
        margins: (c, mesh, mesh) by label, y and x: the score less the threshold, with the useless features at 0.5.
        missed: (clean points,) those of which the method gets a label wrong.
        used: (d,) the features that have a weight; None if the method has no weights.
    """

    margins: Floats
    missed: Bools
    used: Bools | None

    @property
    def accuracy(self) -> float:
        """The share of clean points whose labels are all right."""
        return float(1 - self.missed.mean())


@dataclass(frozen=True, eq=False)
class Outcome:
    """Both methods' regions, and the inside of TriS-JFSC's fit."""

    sketch: Sketch
    problem: Problem
    fit: Iterate
    model: Regions
    rival: Regions

    @property
    def outvoted(self) -> Bools:
        """(n, c) the given labels that the enhanced labels turn round."""
        return (self.fit.enhanced_labels >= THRESHOLD) != self.sketch.Y

    @property
    def collapsed(self) -> bool:
        return ignores_features(self.problem, self.fit)


def outcome_of(sketch: Sketch) -> Outcome:
    """Fit both methods to a sketch that has no ``obstacle``."""
    # Each fit is remembered by what it depends on, so a slider refits only its own method.
    drawn = sketch.drawing
    without_rival = replace(sketch, rival=drawn.rival, knob=drawn.knob)
    without_sliders = replace(drawn, rival=sketch.rival, knob=sketch.knob)
    rival = _rival(sketch if METHODS[sketch.rival].follows_sliders else without_sliders)
    return Outcome(sketch, *_model(without_rival), rival)


def audit_of(sketch: Sketch, progress: Progress | None = None) -> LabelAudit | None:
    """The audit of the given labels, or None if the points are too few. It knows neither the truth nor the sliders."""
    return audit_labels(sketch.X, sketch.Y, progress=progress) if len(sketch.points) >= MIN_ROWS else None


@lru_cache(maxsize=32)
def _model(sketch: Sketch) -> tuple[Problem, Iterate, Regions]:
    problem = Problem(sketch.X, sketch.Y, sketch.n_neighbors)
    fit = solve(problem, sketch.parameters)
    return problem, fit, _regions(sketch, fit.scores, THRESHOLD, (fit.W + fit.M).T)


@lru_cache(maxsize=32)
def _rival(sketch: Sketch) -> Regions:
    knob = RIVALS[sketch.rival]
    arguments = {knob.argument: sketch.knob} if knob else asdict(sketch.parameters) | {"row_weights": EQUAL}
    rival = METHODS[sketch.rival].build(n_neighbors=sketch.n_neighbors, **arguments).fit(sketch.X, sketch.Y)
    return _regions(sketch, rival.label_scores, rival.threshold, getattr(rival, "coef_", None))


def _regions(sketch: Sketch, scores: Callable[[Floats], Floats], threshold: float, coef: Floats | None) -> Regions:
    """Of a model that gives these scores, and has these weights (c, d) if it is linear."""
    clean, truth = sketch.clean
    mesh = np.pad(_MESH_PLACES, [(0, 0), (0, sketch.n_useless)], constant_values=0.5)
    on_clean, on_mesh = np.split(scores(np.vstack([clean, mesh])) - threshold, [len(clean)])
    return Regions(
        margins=on_mesh.T.reshape(-1, len(MESH), len(MESH)),
        missed=((on_clean >= 0) != truth).any(axis=1),
        used=None if coef is None else np.asarray(coef.any(axis=0)),
    )
