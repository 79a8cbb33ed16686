"""What the Playground's script asks the server for: a sketch's frame, audit and table, and noise for its labels."""

from collections.abc import Mapping
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.data.export import csv_bytes
from trisjfsc.evaluation.noise import Noise
from trisjfsc.figures.frames.playground import audit_frame, frame, spoiled_frame
from trisjfsc.teaching.playground.outcome import audit_of, outcome_of
from trisjfsc.teaching.playground.sketch import Sketch
from trisjfsc.teaching.playground.spoiling import KINDS, SHARES, spoiled
from trisjfsc.ui import cache
from trisjfsc.ui.live.channels import BadRequestError


class _OvertakenError(Exception):
    """The visitor has drawn on since."""


class Desk:
    """Answers one visitor. Each request holds its whole sketch, so a new desk can take over at any time."""

    def __init__(self) -> None:
        self._latest: Sketch | None = None  # the drawing of the last frame or audit

    def __call__(self, request: Mapping[str, Any]) -> dict[str, Any]:
        try:
            sketch = Sketch.from_dict(request.get("sketch"))
        except DataError as error:
            raise BadRequestError(str(error)) from None
        task = request.get("task")
        if task == "audit" and not sketch.obstacle:
            return self._audit(sketch.drawing)
        if task == "spoil":
            return _spoil(sketch, request.get("kind"), request.get("share"), request.get("seed"))
        if task == "table":
            return {"finished": True, "text": csv_bytes(sketch.table()).decode()}
        if task != "frame":
            raise BadRequestError("There is no such task.")
        self._latest = sketch.drawing
        return _frame(sketch)

    def _audit(self, drawing: Sketch) -> dict[str, Any]:
        def give_way(share: float) -> None:
            if self._latest != drawing:
                raise _OvertakenError

        self._latest = drawing  # the script may have had its frame already
        try:
            found = cache.get_or_compute(
                ("playground audit", drawing), lambda: audit_frame(audit_of(drawing, give_way), drawing)
            )
        except _OvertakenError:
            return {"finished": False}
        return {"finished": True, **found}


def _frame(sketch: Sketch) -> dict[str, Any]:
    obstacle = sketch.obstacle
    return {"finished": True, "obstacle": obstacle, "outcome": None if obstacle else frame(outcome_of(sketch))}


def _spoil(sketch: Sketch, kind: Any, share: Any, seed: Any) -> dict[str, Any]:
    if kind not in KINDS or share not in SHARES or type(seed) is not int or not 0 <= seed < 2**32:
        raise BadRequestError("There is no such noise.")
    after = spoiled(sketch, noise := Noise(kind, share), seed)
    return {"finished": True, "frame": _frame(after), **spoiled_frame(sketch, after, noise)}
