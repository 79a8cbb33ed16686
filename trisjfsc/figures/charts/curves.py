"""Methods' curves of a metric: against noise, against the number of features kept, and against a parameter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from trisjfsc.evaluation.comparison import NO_NOISE, Comparison, noise_title
from trisjfsc.evaluation.noise import NOISE_KINDS

COLLAPSED = "Collapsed: ignores the features"
PARAMETER_TITLES = {
    "mu1": "Shared sparsity μ₁",
    "mu2": "Specific sparsity μ₂",
    "lambda1": "Trust in labels λ₁",
    "lambda2": "Neighbour agreement λ₂",
    "n_neighbors": "Neighbours k",
    "rho_growth": "Penalty growth β",
}
LINEAR_PARAMETERS = ("n_neighbors", "rho_growth")
LOG_SPAN = 20  # counts that span this factor get a log axis


@dataclass(frozen=True, eq=False)
class Panel:
    """One curve a method. A curve's index is x, and its columns are the mean and std over the splits, and two marks.

    ``collapsed``: some fit ignored the features. ``filled``: some method selected fewer features than were kept.
    """

    curves: dict[str, pd.DataFrame]
    x_title: str
    title: str = ""
    is_log: bool = False
    marked: float = 0  # if positive, where an upright line stands


def noise_panel(runs: pd.DataFrame, metric: str, kind: str) -> Panel:
    """``runs`` are those with this kind of noise, and those with none."""
    curves = _curves(runs.assign(percent=100 * runs["share"]), "percent", metric)
    return Panel(curves, "Noisy training rows (%)", NOISE_KINDS[kind].title)


def kept_panel(runs: pd.DataFrame, metric: str, unit: str = "feature") -> Panel:
    """Against the number of features kept, or of another ``unit``."""
    is_log = 0 < LOG_SPAN * runs["top"].min() <= runs["top"].max()
    return Panel(_curves(runs, "top", metric), f"{unit.capitalize()}s kept", is_log=is_log)


def parameter_panels(means: pd.DataFrame, parameters: Sequence[str], marked: Mapping[str, float]) -> list[Panel]:
    """One panel a parameter. ``means`` has the columns method, parameter, value, mean and std."""
    means = means.fillna({"std": 0}).assign(collapsed=False, filled=False).set_index("value")
    return [
        Panel(
            _by_method(means[means["parameter"] == name]),
            PARAMETER_TITLES[name],
            is_log=name not in LINEAR_PARAMETERS,
            marked=marked.get(name, 0),
        )
        for name in parameters
    ]


def compared_by_noise(comparison: Comparison, metric: str) -> list[Panel]:
    """One panel a data set and kind of noise."""
    panels = []
    for data, runs in comparison.runs.groupby("data", sort=False):
        is_clean = runs["noise"] == NO_NOISE
        for (kind, size), noisy in runs[~is_clean].groupby(["noise", "size"], sort=False):
            panel = noise_panel(pd.concat([runs[is_clean], noisy]), metric, kind)
            sized = f" of size {size:g}" if size else ""
            panels.append(replace(panel, title=f"{data}\n{panel.title.lower()}{sized}"))
    return panels


def compared_by_kept(comparison: Comparison, metric: str) -> list[Panel]:
    """One panel a data set and noise."""
    is_noisy = (comparison.runs["noise"] != NO_NOISE).any()
    return [
        replace(kept_panel(runs, metric, comparison.unit), title=f"{data}\n{noise_title(*noise)}" if is_noisy else data)
        for (data, *noise), runs in comparison.runs.groupby(["data", "noise", "share", "size"], sort=False)
    ]


def _curves(runs: pd.DataFrame, x: str, metric: str) -> dict[str, pd.DataFrame]:
    """Several runs of one split at one x, as with several numbers of features kept, are averaged first."""
    filled = runs["kept"] > runs["ranked"] if "ranked" in runs else False
    runs = runs.assign(mean=runs[metric], collapsed=runs.get("collapsed", False), filled=filled)
    splits = runs.groupby(["method", x, "seed"], sort=False)[["mean", "collapsed", "filled"]].mean()
    points = splits.groupby(["method", x], sort=False)
    means = points.mean().astype({"collapsed": bool, "filled": bool})
    return _by_method(means.assign(std=points["mean"].std().fillna(0)).reset_index("method"))


def _by_method(points: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(method): curve.sort_index() for method, curve in points.groupby("method", sort=False)}
