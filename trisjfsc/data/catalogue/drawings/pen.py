"""Days out, drawn from their number alone: the weather and perhaps a balloon above, and up to four things below."""

import numpy as np
from PIL import Image, ImageDraw

N_DRAWINGS = 320
THING_OF_TAG = {"sailing": "boat", "camping": "tent", "picnic": "tree", "hiking": "mountain"}
WIDTH, HEIGHT, FINER = 240, 180, 3  # pixels, and how much larger a picture is drawn to smooth its edges
Box = tuple[float, float, float, float]

# Each thing's parts within a square of side 1: the pen's method, its points, and the colour.
_SHAPES: dict[str, list[tuple[str, tuple[float, ...], str]]] = {
    "sun": [
        *(
            ("line", (0.5 - x, 0.5 - y, 0.5 + x, 0.5 + y), "#f6a800")
            for x, y in ((0.5, 0), (0.43, 0.25), (0.25, 0.43), (0, 0.5), (-0.25, 0.43), (-0.43, 0.25))
        ),
        ("ellipse", (0.18, 0.18, 0.82, 0.82), "#ffd21f"),
    ],
    "rain": [
        *(("line", (x, 0.6, x - 0.08, 0.95), "#2b5fb0") for x in (0.2, 0.4, 0.6, 0.8)),
        ("ellipse", (0, 0.28, 0.5, 0.62), "#5d6470"),
        ("ellipse", (0.2, 0.06, 0.76, 0.62), "#5d6470"),
        ("ellipse", (0.5, 0.24, 1, 0.62), "#5d6470"),
    ],
    "balloon": [
        ("line", (0.3, 0.55, 0.45, 0.85), "#4a3a2a"),
        ("line", (0.7, 0.55, 0.55, 0.85), "#4a3a2a"),
        ("ellipse", (0.18, 0, 0.82, 0.7), "#a64fc0"),
        ("ellipse", (0.38, 0, 0.62, 0.7), "#f3e3f8"),
        ("rectangle", (0.41, 0.83, 0.59, 0.98), "#7a5230"),
    ],
    "boat": [
        ("ellipse", (0, 0.72, 1, 1), "#2f86d6"),
        ("polygon", (0.12, 0.7, 0.88, 0.7, 0.74, 0.88, 0.26, 0.88), "#8a2f1f"),
        ("polygon", (0.52, 0, 0.52, 0.65, 0.9, 0.65), "#ffffff"),
        ("polygon", (0.47, 0.12, 0.47, 0.65, 0.16, 0.65), "#f1ead8"),
        ("line", (0.5, 0, 0.5, 0.7), "#4a3a2a"),
    ],
    "tent": [
        ("polygon", (0, 0.95, 0.5, 0.15, 1, 0.95), "#ef6c1a"),
        ("polygon", (0.33, 0.95, 0.5, 0.45, 0.67, 0.95), "#45230d"),
        ("line", (0.42, 0.03, 0.5, 0.17, 0.58, 0.03), "#4a3a2a"),
    ],
    "tree": [
        ("rectangle", (0.42, 0.55, 0.58, 1), "#6b4423"),
        ("ellipse", (0.05, 0.25, 0.6, 0.7), "#1d6b2f"),
        ("ellipse", (0.4, 0.25, 0.95, 0.7), "#1d6b2f"),
        ("ellipse", (0.22, 0, 0.78, 0.55), "#237a37"),
        *(("ellipse", (x, y, x + 0.09, y + 0.09), "#e0392b") for x, y in ((0.22, 0.45), (0.46, 0.2), (0.68, 0.43))),
    ],
    "mountain": [
        ("polygon", (0.4, 1, 0.74, 0.35, 1, 1), "#6f7480"),
        ("polygon", (0, 1, 0.4, 0, 0.82, 1), "#8b909b"),
        ("polygon", (0.26, 0.35, 0.4, 0, 0.55, 0.35, 0.46, 0.28, 0.39, 0.39, 0.33, 0.28), "#ffffff"),
    ],
}


def things_in(number: int) -> dict[str, Box]:
    """What a drawing shows, and where, in shares of its width and height. Each thing comes and goes by itself."""
    rng, things = np.random.default_rng([number, 0]), {}
    sky = {"sun" if rng.random() < 0.7 else "rain": 1.0, "balloon": 0.4}
    for top, chances in ((0.03, sky), (0.5, dict.fromkeys(THING_OF_TAG.values(), 0.55))):
        for (thing, chance), slot in zip(chances.items(), rng.random(4).argsort(), strict=False):
            left, upper = slot / 4 + 0.005, top + 0.12 * rng.random()
            if rng.random() < chance:
                things[thing] = (left, upper, left + 0.24, upper + 0.34)
    return things


def drawing(number: int) -> Image.Image:
    size, tint = np.array([WIDTH, HEIGHT]) * FINER, np.random.default_rng([number, 1]).random(7)
    picture = Image.new("RGB", tuple(size), tuple((np.array([165, 205, 230]) + 25 * tint[:3]).astype(int)))
    pen, grass = ImageDraw.Draw(picture), np.array([140, 185, 105]) + 30 * tint[3:6]
    pen.rectangle((0, size[1] * (0.5 + 0.08 * tint[6]), *size), tuple(grass.astype(int)))
    for thing, box in things_in(number).items():
        start, end = np.reshape(box, (2, 2)) * size
        for method, points, colour in _SHAPES[thing]:
            placed = (start + np.reshape(points, (-1, 2)) * (end - start)).ravel().tolist()
            getattr(pen, method)(placed, fill=colour, width=2 * FINER if method == "line" else 0)
    return picture.reduce(FINER)
