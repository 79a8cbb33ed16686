"""Mounting the Playground's script, with the sketch that the address describes."""

from dataclasses import asdict
from functools import cache
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.evaluation.noise import NOISE_KINDS, Noise, NoiseKind
from trisjfsc.evaluation.registry import METHODS, MODEL
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.figures.frames.playground import true_borders
from trisjfsc.figures.theme import BLUE, GREEN, ORANGE, TERMS
from trisjfsc.teaching.playground.key import read_key
from trisjfsc.teaching.playground.scenes import OPENING, SCENES
from trisjfsc.teaching.playground.sketch import FARTHEST, MOST_POINTS, OPTIONS, RIVALS, knob_steps
from trisjfsc.teaching.playground.spoiling import KINDS, SHARES
from trisjfsc.teaching.playground.truth import CLEAN_PLACES, LABELS, SHAPES, SIDE
from trisjfsc.tuning.splits import MIN_ROWS
from trisjfsc.ui.link import linked_text, note
from trisjfsc.ui.link_table import DRAWN, OF_DATA, left_out
from trisjfsc.ui.live.channels import open_channel
from trisjfsc.ui.live.components import mount, slider
from trisjfsc.ui.playground.desk import Desk
from trisjfsc.ui.sidebar.controls import TERM_OF

SHAPE_TITLES = {"lines": "Straight lines", "disc": "Disc and lines"}
USELESS = "Features of pure noise, which each point has beside x and y. The boards show the slice where all are 0.5."


def draw() -> None:
    """The script takes ``start`` at each arrival, and from then on writes the address itself."""
    handle = open_channel("playground", None, Desk)
    mount("playground/page", "playground", {"handle": handle, "setup": _setup(), **_linked_start()})


def _linked_start() -> dict[str, Any]:
    """Points that come without a scene have none: no story fits them."""
    scene, key = linked_text("scene"), linked_text("sketch")
    if not (scene or key) and linked_text("data") == DRAWN:
        key = linked_text("points")
    is_bare = not (scene or key)
    if scene and scene not in SCENES:
        note(left_out("scene", scene))
        scene = ""
    try:
        sketch = read_key(key) if key else None
    except DataError as error:
        note(f"{error} The scene is shown as it starts.")
        sketch = None
    if sketch is None:
        scene = scene or OPENING
        sketch = SCENES[scene].sketch
    return {"start": {"scene": scene, "sketch": sketch.to_dict()}, "isBare": is_bare}


def _noise_entry(kind: NoiseKind) -> dict[str, str]:
    size = f" Here the size is {Noise.size}." if kind.sized else ""
    return {"title": kind.title, "summary": f"It {kind.meaning}.{size}"}


@cache
def _setup() -> dict[str, Any]:
    """All that the script needs, and no action changes."""

    def steps(key: str, title: str, options: Any, **look: Any) -> dict[str, Any]:
        return slider(key, title, options, [f"{each:g}" for each in options], **look)

    def setting(name: str, key: str, **look: Any) -> dict[str, Any]:
        return steps(name, SETTINGS[key].title, OPTIONS[name], help=SETTINGS[key].help, **look)

    return {
        "side": SIDE,
        "mostPoints": MOST_POINTS,
        "farthest": FARTHEST,
        "model": MODEL,
        "explore": {
            "least": MIN_ROWS,
            "values": dict.fromkeys(OF_DATA) | {"data": DRAWN, "share": 0, "solver": "certified", "weights": None},
            "keys": {name: name for name in PARAMETERS} | {"k": "n_neighbors"},
        },
        "clean": CLEAN_PLACES.tolist(),
        "labels": [{"name": name, "colour": hue} for name, hue in zip(LABELS, (BLUE, ORANGE, GREEN), strict=True)],
        "shapes": {
            name: {"title": SHAPE_TITLES[name], "regions": list(map(asdict, regions)), "borders": true_borders(name)}
            for name, regions in SHAPES.items()
        },
        "scenes": {name: vars(scene) | {"sketch": scene.sketch.to_dict()} for name, scene in SCENES.items()},
        "sliders": [
            *(setting(name, name, colour=TERMS[TERM_OF[name]].colour) for name in PARAMETERS),
            setting("n_neighbors", "k"),
            steps("n_useless", "Useless features", OPTIONS["n_useless"], help=USELESS),
        ],
        "noises": {kind: _noise_entry(NOISE_KINDS[kind]) for kind in KINDS},
        "shares": {str(share): {"title": f"in {share:.0%}"} for share in SHARES},
        "rivals": {
            name: {
                "title": METHODS[name].title,
                "summary": METHODS[name].summary,
                "knob": knob and steps("knob", knob.title, knob_steps(name)),
                "start": knob.start if knob else 0,
            }
            for name, knob in RIVALS.items()
        },
    }
