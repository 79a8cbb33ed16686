"""Accuracy over one parameter and the share of noisy rows, with the ridge of the best values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from trisjfsc.evaluation.settings import SETTINGS, Setting
from trisjfsc.figures.charts.lines import Json, line
from trisjfsc.figures.theme import ACCENT, GREY, RED


@dataclass(frozen=True)
class Tile:
    accuracy: float
    collapsed: bool
    beats_guessing: bool


def map_table(key: str, tiles: Mapping[tuple[float, float], Tile], metric: str) -> pd.DataFrame:
    """One row a tile, from ``tiles`` by share and value. The ridge leaves out a share where nothing beats guessing."""
    rows = [(*place, tile.accuracy, tile.collapsed, tile.beats_guessing) for place, tile in sorted(tiles.items())]
    table = pd.DataFrame(rows, columns=["share", key, metric, "collapsed", "beats_guessing"])
    # Of those that show the same figure the highest value wins: for a price, the sparsest.
    ridge = table[table["beats_guessing"]][::-1].round({metric: 3}).groupby("share")[metric].idxmax()
    return table.assign(on_ridge=table.index.isin(ridge))


def map_chart(
    setting: Setting, shares: Sequence[float], values: Sequence[float], table: pd.DataFrame, metric: str
) -> Json:
    """Of a `map_table`, which may lack tiles yet. Both axes count their slider's steps."""
    (x, width), (y, height) = _axis(SETTINGS["share"], shares), _axis(setting, values)
    across, up = table["share"].map(SETTINGS["share"].options.index), table[setting.key].map(setting.options.index)
    scores = table[metric].where(~table["collapsed"])
    # Squared, since the differences that matter lie near the top.
    depths = ((scores - scores.min()) / (scores.max() - scores.min())).fillna(0) ** 2
    tiles = [
        {
            "x": column,
            "y": row,
            "colour": GREY if math.isnan(score) else ACCENT,
            "opacity": round(0.12 + 0.55 * depth, 3),
            "text": "–" if math.isnan(score) else f"{score:.3f}",
        }
        for column, row, score, depth in zip(across, up, scores, depths, strict=True)
    ]
    ridge = line("best at each noise", across[table["on_ridge"]].tolist(), up[table["on_ridge"]], RED)
    return {"x": x, "y": y, "lines": [ridge], "tiles": {"width": width, "height": height, "each": tiles}}


def _axis(setting: Setting, values: Sequence[float]) -> tuple[Json, int]:
    """For evenly spaced steps of a slider; with their distance."""
    places = [setting.options.index(value) for value in values]
    stride = places[1] - places[0]
    ticks = [[place, setting.shown(value)] for place, value in zip(places, values, strict=True)]
    return {"title": setting.title, "range": [places[0] - stride / 2, places[-1] + stride / 2], "ticks": ticks}, stride
