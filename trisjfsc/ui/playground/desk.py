"""What the Playground's script asks the server for: a sketch's frame, its audit, and noise for its labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.evaluation.noise import Noise
from trisjfsc.figures.frames.playground import audit_frame, frame, spoiled_frame
from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.outcome import audit_of, outcome_of
from trisjfsc.teaching.playground.scenes import SCENES
from trisjfsc.teaching.playground.sketch import Sketch
from trisjfsc.teaching.playground.spoiling import KINDS, SHARES, spoiled
from trisjfsc.ui import cache
from trisjfsc.ui.live.channels import BadRequestError


class _OvertakenError(Exception):
    """The visitor has drawn on since."""


@dataclass
class Desk:
    """One visitor's scene and sketch. Each frame that they ask for updates it, so that no action needs a rerun."""

    scene: str
    sketch: Sketch

    def __call__(self, request: Mapping[str, Any]) -> dict[str, Any]:
        try:
            sketch = Sketch.from_dict(request.get("sketch"))
        except DataError as error:
            raise BadRequestError(str(error)) from None
        task, scene = request.get("task"), request.get("scene")
        if task == "audit" and not sketch.obstacle:
            return self._audit(sketch.drawing)
        if task == "spoil":
            return _spoil(sketch, request.get("kind"), request.get("share"), request.get("seed"))
        if task != "frame" or not (isinstance(scene, str) and scene in SCENES):
            raise BadRequestError("There is no such task or scene.")
        self.scene, self.sketch, obstacle = scene, sketch, sketch.obstacle
        outcome = None if obstacle else frame(outcome_of(sketch))
        return {"finished": True, "key": write_key(sketch), "obstacle": obstacle, "outcome": outcome}

    def _audit(self, drawing: Sketch) -> dict[str, Any]:
        def give_way(share: float) -> None:
            if self.sketch.drawing != drawing:
                raise _OvertakenError

        try:
            found = cache.get_or_compute(
                ("playground audit", drawing), lambda: audit_frame(audit_of(drawing, give_way), drawing)
            )
        except _OvertakenError:
            return {"finished": False}
        return {"finished": True, **found}


def _spoil(sketch: Sketch, kind: Any, share: Any, seed: Any) -> dict[str, Any]:
    if kind not in KINDS or share not in SHARES or type(seed) is not int or not 0 <= seed < 2**32:
        raise BadRequestError("There is no such noise.")
    noise = Noise(kind, share)
    return {"finished": True, **spoiled_frame(sketch, spoiled(sketch, noise, seed), noise)}
