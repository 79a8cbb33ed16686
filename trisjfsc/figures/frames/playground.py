"""The Playground's outcomes as plain numbers and sentences, for its script to draw."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.noise import NOISE_KINDS, Noise
from trisjfsc.review.label_audit import LabelAudit
from trisjfsc.teaching.playground.outcome import MESH, Outcome, Regions
from trisjfsc.teaching.playground.sketch import Sketch
from trisjfsc.teaching.playground.truth import LABELS, SHAPES, SIDE

SHADES = (0.0, 0.15, 0.3, 0.45)  # the margins from which a region gets one more coat of its colour
_GRID = np.meshgrid(SIDE * MESH, SIDE * MESH)


def frame(outcome: Outcome) -> dict[str, Any]:
    sketch = outcome.sketch
    return {
        "model": _regions(outcome.model, outcome.collapsed),
        "rival": _regions(outcome.rival, False),
        "edges": outcome.problem.graph.edges.tolist(),
        "enhanced": outcome.fit.enhanced_labels.round(3).tolist(),
        "vote": _vote(outcome.outvoted, sketch.wrong),
        "notes": _notes(outcome),
    }


def audit_frame(audit: LabelAudit | None, sketch: Sketch) -> dict[str, Any]:
    if audit is None:
        return {"suspects": [], "odd": [], "sentence": "The audit needs more points."}
    flagged, wrong, odd = audit.flagged, sketch.wrong, audit.odd_features
    sentence = "The audit suspects no label."
    if flagged.any():
        sentence = f"The audit suspects {counted(flagged.sum(), 'label')}, {(flagged & wrong).sum()} rightly."
    elif not audit.can_judge:
        sentence = "The audit cannot judge: it finds no pattern in these points."
    if odd.any():
        sentence += f" It finds {counted(odd.sum(), 'point')} oddly placed."
    return {"suspects": _places(flagged.any(axis=1)), "odd": _places(odd), "sentence": sentence}


def spoiled_frame(before: Sketch, after: Sketch, noise: Noise) -> dict[str, Any]:
    changed = counted((before.Y != after.Y).sum(), "label")
    sentence = f"{NOISE_KINDS[noise.kind].title}, tried on {noise.share:.0%} of the points: {changed} changed."
    return {"points": after.to_dict()["points"], "sentence": sentence}


def true_borders(shape: str) -> list[str]:
    """Each label's true boundary, as an SVG path."""
    places = np.stack(_GRID, axis=-1).reshape(-1, 2)
    depths = (region.depth(places).reshape(len(MESH), -1) for region in SHAPES[shape])
    return [_path(contour_generator(*_GRID, depth).lines(0.0)) for depth in depths]


def _regions(regions: Regions, collapsed: bool) -> dict[str, Any]:
    contours = [contour_generator(*_GRID, each, fill_type="OuterOffset") for each in regions.margins]
    return {
        "accuracy": regions.accuracy,
        "missed": _places(regions.missed),
        "borders": [_path(each.lines(0.0)) for each in contours],
        "shades": [[_area(*each.filled(level, np.inf)) for level in SHADES] for each in contours],
        "features": "Collapsed: it ignores every feature." if collapsed else _features(regions.used),
    }


def _features(used: Bools | None) -> str:
    if used is None:
        return ""
    real = " and ".join(name for name, is_used in zip("xy", used, strict=False) if is_used) or "neither x nor y"
    return f"It uses {real}" + (
        f", and {used[2:].sum()} of {len(used) - 2} useless features." if used[2:].size else "."
    )


def _vote(outvoted: Bools, wrong: Bools) -> str:
    spoiled = (outvoted & ~wrong).sum()
    if not wrong.any():
        return f"No given label is wrong, but the vote spoils {spoiled}." if spoiled else "No given label is wrong."
    harm = f", and spoils {counted(spoiled, 'right one')}" if spoiled else ""
    return f"The vote mends {(outvoted & wrong).sum()} of {counted(wrong.sum(), 'wrong label')}{harm}."


def _notes(outcome: Outcome) -> list[str]:
    sketch, notes = outcome.sketch, []
    for name, share in zip(LABELS, sketch.Y.mean(axis=0), strict=False):
        if share in (0, 1):
            notes.append(f"{'Every' if share else 'No'} point has label {name}, so it has no boundary to learn.")
    if hidden := len(sketch.points) - len({point[:2] for point in sketch.points}):
        notes.append(f"Points lie on top of each other, which hides {hidden}. Each of them counts.")
    if not outcome.fit.converged:
        notes.append(f"This fit is not certified: it may be {outcome.fit.gap:.1%} above the optimum.")
    return notes


def _places(marked: ArrayLike) -> list[int]:
    return np.flatnonzero(marked).tolist()


def _area(polygons: list[Floats], offsets: list[Any]) -> str:
    """Polygons with holes as one SVG path, to be filled even-odd."""
    return _path(each[start:end] for each, at in zip(polygons, offsets, strict=True) for start, end in pairwise(at))


def _path(lines: Any) -> str:
    """Lines (m, 2) as one SVG path, whose y runs downwards. Corners that do not turn are left out."""
    parts = []
    for line in lines:
        (dx, dy), keep = (line[1:] - line[:-1]).T, np.ones(len(line), dtype=bool)
        keep[1:-1] = (np.abs(dx[:-1] * dy[1:] - dy[:-1] * dx[1:]) > 1e-9) | (dx[:-1] * dx[1:] + dy[:-1] * dy[1:] <= 0)
        parts.append("M" + " ".join(f"{x:.1f},{SIDE - y:.1f}" for x, y in line[keep].tolist()))
    return "".join(parts)
