"""Sketches that show one effect each. What a story claims is put to the test in tests/teaching/playground."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trisjfsc.teaching.playground.sketch import MOST_USELESS, Point, Sketch
from trisjfsc.teaching.playground.truth import LABELS, SHAPES, spread_places, true_labels

POINTS = 100
OPENING = "outvoted"
STRAYS_APART = 31  # steps; so far that few of them are each other's neighbours


@dataclass(frozen=True)
class Scene:
    title: str
    story: str
    challenge: str
    sketch: Sketch


def scenes(seed: int = 4) -> dict[str, Scene]:
    """The scenes by their names in a link. The seed places the points."""
    clean = clean_sketch("lines", seed)
    return {
        OPENING: Scene(
            "Stray wrong labels",
            "The ringed points have lost their label A. Their neighbours outvote them. TriS-JFSC's boundary hardly "
            "moves, while ridge's region shrinks.",
            "Click points to spoil more of them. How many does it take?",
            _flipped(clean, _strays(clean)),
        ),
        "outlier": Scene(
            "A lone outlier",
            "One point was thrown far to the right, with its labels. Ridge squares its error, and swings round for it. "
            "TriS-JFSC counts only the error's length, and stays.",
            "Throw it farther, and TriS-JFSC gives way too.",
            _moved(clean, _nearest(clean, (30, 150))[0], (860, -140)),
        ),
        "cluster": Scene(
            "A wrong cluster",
            "These wrong labels are each other's neighbours, so they win the vote. Both methods are misled, and "
            "so is the audit.",
            "Flip some back. When does the vote turn?",
            _flipped(clean, _nearest(clean, (45, 45))[:18]),
        ),
        "useless": Scene(
            "Useless features",
            f"Every label is right, but each point has {MOST_USELESS} more features of pure noise, which also scramble "
            "the graph. Ridge weighs them all; TriS-JFSC drops most.",
            "Lower μ₁ and watch the noise get in.",
            replace(clean, n_useless=MOST_USELESS, mu1=4.0, mu2=4.0, lambda2=0.02),
        ),
        "collapse": Scene(
            "Collapse",
            "Neighbours must agree so strongly that all points get the same enhanced labels. TriS-JFSC then "
            "ignores x and y, and loses to plain ridge.",
            "Lower λ₂ until the regions come back.",
            replace(clean, lambda2=4.0),
        ),
        "disc": Scene(
            "No line will do",
            "Label A is a disc. TriS-JFSC draws only straight boundaries, so it fails though every label is right. "
            "ML-kNN can bend.",
            "Choose ridge as the rival, and then AutoTriSJFSC.",
            replace(clean_sketch("disc", seed), rival="ML-kNN", knob=5),
        ),
        "clean": Scene(
            "Nothing wrong",
            "While no label is wrong, TriS-JFSC has nothing to resist, and is no better than ridge.",
            "Spoil the labels your own way.",
            replace(clean, n_labels=3),
        ),
    }


def clean_sketch(shape: str, seed: int, count: int = POINTS) -> Sketch:
    places = spread_places(count, seed)
    tags = true_labels(shape, places) @ 2 ** np.arange(len(LABELS))
    return Sketch(tuple(Point(*row) for row in np.column_stack([places, tags, range(count)]).tolist()), shape)


def _nearest(sketch: Sketch, place: tuple[int, int]) -> list[int]:
    """The points' numbers, nearest first."""
    return np.argsort(np.linalg.norm(sketch.places - place, axis=1), kind="stable").tolist()


def _strays(sketch: Sketch) -> list[int]:
    """Points well inside label A's region, and away from each other."""
    places, chosen = sketch.places, list[int]()
    depth = SHAPES[sketch.shape][0].depth(places)
    for number in np.argsort(-depth, kind="stable")[: (depth > 0.3 * depth.max()).sum()].tolist():
        if (np.linalg.norm(places[chosen] - places[number], axis=1) >= STRAYS_APART).all():
            chosen.append(number)
    return chosen


def _flipped(sketch: Sketch, numbers: Sequence[int]) -> Sketch:
    """With label A, the lowest bit of the tags, turned round on these points."""
    points = (point._replace(tags=point.tags ^ 1) if point.number in numbers else point for point in sketch.points)
    return replace(sketch, points=tuple(points))


def _moved(sketch: Sketch, number: int, place: tuple[int, int]) -> Sketch:
    return replace(sketch, points=tuple(Point(*place, *p[2:]) if p.number == number else p for p in sketch.points))


SCENES = scenes()
