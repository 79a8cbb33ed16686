"""Pictures that are drawn from their number alone. A rainbow has four colours, and each of four things has one."""

import numpy as np
from PIL import Image, ImageDraw

N_DRAWINGS = 320
THING_OF_TAG = {"yellow": "sun", "orange": "tent", "green": "tree", "violet": "balloon"}
YELLOW, ORANGE, GREEN, VIOLET, DARK, SKY = "#ffcb1f", "#ef6c1a", "#23903c", "#a04fc8", "#4a4a4a", "#f6f6f6"
WIDTH, HEIGHT, FINER = 240, 180, 3  # pixels, and how much larger a picture is drawn to smooth its edges
Box = tuple[float, float, float, float]

# Each thing's parts within a square of side 1: the pen's method, its points, and the colour.
_SHAPES: dict[str, list[tuple[str, tuple[float, ...], str]]] = {
    "rainbow": [
        ("pieslice", (0.07 * band, 0.14 * band, 1 - 0.07 * band, 2 - 0.14 * band), colour)
        for band, colour in enumerate((ORANGE, YELLOW, GREEN, VIOLET, SKY))
    ],
    "sun": [
        *(
            ("line", (0.5 - x, 0.5 - y, 0.5 + x, 0.5 + y), YELLOW)
            for x, y in ((0.5, 0), (0.43, 0.25), (0.25, 0.43), (0, 0.5), (-0.25, 0.43), (-0.43, 0.25))
        ),
        ("ellipse", (0.18, 0.18, 0.82, 0.82), YELLOW),
    ],
    "balloon": [
        ("line", (0.3, 0.55, 0.45, 0.85, 0.55, 0.85, 0.7, 0.55), DARK),
        ("ellipse", (0.16, 0, 0.84, 0.7), VIOLET),
        ("ellipse", (0.4, 0, 0.6, 0.7), "#d9b3ec"),
        ("rectangle", (0.41, 0.83, 0.59, 0.98), DARK),
    ],
    "tent": [
        ("polygon", (0, 0.95, 0.5, 0.15, 1, 0.95), ORANGE),
        ("polygon", (0.33, 0.95, 0.5, 0.45, 0.67, 0.95), DARK),
        ("line", (0.42, 0.03, 0.5, 0.17, 0.58, 0.03), DARK),
    ],
    "tree": [
        ("rectangle", (0.42, 0.55, 0.58, 1), DARK),
        ("ellipse", (0.05, 0.25, 0.6, 0.7), GREEN),
        ("ellipse", (0.4, 0.25, 0.95, 0.7), GREEN),
        ("ellipse", (0.22, 0, 0.78, 0.55), GREEN),
    ],
    "cloud": [
        ("ellipse", (0.1, 0.4, 0.45, 0.8), "#b4b4b4"),
        ("ellipse", (0.28, 0.15, 0.7, 0.8), "#b4b4b4"),
        ("ellipse", (0.52, 0.35, 0.9, 0.8), "#b4b4b4"),
    ],
    "fence": [
        *(("rectangle", (x, 0.45, x + 0.1, 1), "#858585") for x in (0.08, 0.32, 0.56, 0.8)),
        *(("rectangle", (0, y, 1, y + 0.07), "#858585") for y in (0.57, 0.82)),
    ],
}


def things_in(number: int) -> dict[str, Box]:
    """What a drawing shows, and where, in shares of its width and height."""
    rng = np.random.default_rng([number, 0])
    has_rainbow, wide, ground = rng.random() < 0.3, int(rng.integers(3)), rng.permutation(4)
    sky = rng.permutation([slot for slot in range(4) if slot not in (wide, wide + 1)])
    own = 0.12 if has_rainbow else 0.5  # so that a tag is nearly the sum of its two causes, as a linear model has it
    plan = {  # each one's chance, its first quarter of the width, its quarters, and its top
        "rainbow": (float(has_rainbow), wide, 2, 0.03),
        "cloud": (0.0 if has_rainbow else 0.5, wide, 2, 0.03),
        "sun": (own, sky[0], 1, 0.03),
        "balloon": (own, sky[1], 1, 0.03),
        "tent": (own, ground[0], 1, 0.52),
        "tree": (own, ground[1], 1, 0.52),
        "fence": (0.6, ground[2], 1, 0.52),
    }
    things = {}
    for thing, (chance, slot, span, top) in plan.items():
        left, upper = slot / 4 + 0.005, top + 0.1 * rng.random()
        if rng.random() < chance:
            things[thing] = (left, upper, left + span / 4 - 0.01, upper + 0.34)
    return things


def drawing(number: int) -> Image.Image:
    size, rng = np.array([WIDTH, HEIGHT]) * FINER, np.random.default_rng([number, 1])
    pen = ImageDraw.Draw(picture := Image.new("RGB", tuple(size), SKY))
    pen.rectangle((0, size[1] * rng.uniform(0.6, 0.7), *size), (int(rng.integers(205, 230)),) * 3)
    options: dict[str, dict[str, int]] = {"line": {"width": 2 * FINER}, "pieslice": {"start": 180, "end": 360}}
    for thing, box in things_in(number).items():
        start, end = np.reshape(box, (2, 2)) * size
        for method, points, colour in _SHAPES[thing]:
            placed = (start + np.reshape(points, (-1, 2)) * (end - start)).ravel().tolist()
            getattr(pen, method)(placed, fill=colour, **options.get(method, {}))
    return picture.reduce(FINER)
