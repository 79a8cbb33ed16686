"""Pictures and their maps as assets/scripts/pictures.js takes them."""

import io
from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from PIL import Image

from trisjfsc.data.arrays import Floats
from trisjfsc.data.pictures.maps import PictureMaps
from trisjfsc.figures.charts.lines import Json
from trisjfsc.model import Iterate

MOST_SIDE = 320  # pixels
PATCHES_A_FEATURE = 3
ALIKE = 0.7  # a correlation at which one map accounts for half of the other's variance


def picture_url(picture: Image.Image) -> str:
    """Encoded anew, so that no byte of a user's file reaches a browser."""
    (small := picture.copy()).thumbnail((MOST_SIDE, MOST_SIDE))
    small.save(content := io.BytesIO(), "JPEG", quality=82)
    return f"data:image/jpeg;base64,{b64encode(content.getvalue()).decode()}"


def map_json(values: Floats) -> Json:
    """One picture's map (12, 12): its mean, and its patches row by row, in hundredths."""
    return {"mean": round(float(values.mean()), 4), "patches": np.rint(100 * values).astype(int).ravel().tolist()}


def shown_pictures(urls: Sequence[str], names: Sequence[str], tags: Floats) -> list[Json]:
    tagged = [None if np.isnan(tag) else bool(tag) for tag in tags]
    return [dict(zip(("url", "name", "tagged"), each, strict=True)) for each in zip(urls, names, tagged, strict=True)]


def strip_maps(maps: PictureMaps, fit: Iterate, label: int, average: Floats) -> Json:
    """One label's maps of "W" and "M", and the scores that they add up to.

    A map's level depends on how the features were scaled, so each is measured from the ``average`` training row (d,).
    """
    columns = np.column_stack([fit.W[:, label], fit.M[:, label]])
    parts, base = maps.of(columns) - average @ columns, fit.scores(average[None])[0, label]
    scores = base + parts.mean(axis=(1, 2)).sum(axis=1)
    by_name = {name: list(map(map_json, parts[..., place])) for place, name in enumerate("WM")}
    return by_name | {
        "average": round(float(base), 4),
        "scores": scores.round(4).tolist(),
        "likeness": _likeness(parts),
    }


def _likeness(parts: Floats) -> str:
    """A sentence on whether the shared and the specific maps (…, 2) differ, if neither is flat."""
    patches = parts.reshape(-1, 2).T
    if np.ptp(patches, axis=1).min() < 1e-6:
        return ""
    correlation = np.asarray(np.corrcoef(patches))[0, 1]
    regions = "much the same" if abs(correlation) >= ALIKE else "mostly different"
    return f"The two maps look at {regions} regions (correlation {correlation:z.2f})."


def feature_patches(maps: PictureMaps) -> dict[int, list[list[int]]]:
    """For each feature of a picture, the picture, row and column of the patches that raise it most."""
    return {feature: maps.strongest(feature, PATCHES_A_FEATURE).tolist() for feature in maps.features.tolist()}
