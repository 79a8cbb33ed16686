"""One run as a zip file, which is Explore's **Take it away**.

| File | Holds |
|---|---|
| `report.html` | The data, settings, accuracy, convergence and heatmaps. It opens offline. |
| `settings.json` | See below |
| `W.csv`, `M.csv` | The weights: a row a feature, and a column a label |
| `metrics.csv` | Each metric on the validation and the test rows |
| `rivals.csv` | The same, beside ridge regression and guessing |
| `repeat.py` | A script that gives the same numbers again. It needs the library. |

`settings.json` has `format` 2, the `data` set's name and `fingerprint`, the `objective`, the `parameters` (`mu1`,
`mu2`, `lambda1`, `lambda2`), the `noise` (`kind`, `share`, `size`), `seed`, `solver`, `n_neighbors`, `row_weights` and
`split`. Format 1 has no `row_weights`, and means equal ones.
"""

import json
from collections.abc import Mapping

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.export import csv_bytes, zip_bytes
from trisjfsc.evaluation.accuracy import Accuracy
from trisjfsc.evaluation.registry import MODEL
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.trial import HALVES, Subset, Trial
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import COLOURS, TITLES, Layout
from trisjfsc.figures.plots.curves import lines_figure
from trisjfsc.figures.plots.heatmaps import weight_figure
from trisjfsc.figures.report import Block, html_report
from trisjfsc.metrics import METRICS
from trisjfsc.selection.weights import weight_table

SETTINGS_FORMAT = 2


def run_bundle(
    data: Dataset,
    trial: Trial,
    settings: Settings,
    runs: dict[str, Run],
    script: str,
    rivals: Mapping[Subset, Mapping[str, Accuracy]],
) -> bytes:
    """``runs`` holds the run of the chosen solver, and the certified one that bounds it. ``rivals`` are by half."""
    latest, halves = runs[settings.solver].latest, {half: trial.held_out(half) for half in HALVES}
    own = {half: Accuracy.of(Y, latest.scores(X), trial.headline) for half, (X, Y) in halves.items()}
    accuracies = {half: {MODEL: own[half], **rivals[half]} for half in HALVES}
    metrics = pd.DataFrame({half: each.metrics for half, each in own.items()}).reset_index(names="metric")
    beside = pd.DataFrame(
        {"scored_on": half, "method": name, "headline": trial.headline, **each.metrics}
        for half, methods in accuracies.items()
        for name, each in methods.items()
    )
    facts = {"data": data.name, "fingerprint": data.fingerprint, "objective": latest.objective}
    files: dict[str, str | bytes] = {
        "report.html": _report(data, trial, settings, runs, accuracies),
        "settings.json": json.dumps({"format": SETTINGS_FORMAT, **facts, **settings.to_dict()}, indent=2),
        "W.csv": csv_bytes(weight_table(latest.W, trial)),
        "M.csv": csv_bytes(weight_table(latest.M, trial)),
        "metrics.csv": csv_bytes(metrics),
        "rivals.csv": csv_bytes(beside),
        "repeat.py": script,
    }
    return zip_bytes(files)


def _report(
    data: Dataset,
    trial: Trial,
    settings: Settings,
    runs: dict[str, Run],
    accuracies: Mapping[Subset, Mapping[str, Accuracy]],
) -> str:
    latest, certified = runs[settings.solver].latest, runs["certified"]
    weights = {"W": latest.W, "M": latest.M}
    heatmaps = Layout.strongest(weights).heatmaps(weights, trial.feature_names, trial.label_names)
    charts = convergence_charts({settings.solver: runs[settings.solver]}, settings.solver, certified)
    n_rows = len(trial.Y_train) + len(trial.Y_test)
    sample = f"A random sample of {n_rows:,} of the {len(data.Y):,} rows: " if n_rows < len(data.Y) else ""
    sizes = f"{sample}{len(trial.Y_train):,} training rows and {len(trial.Y_test):,} held-out rows. {data.credit}"
    bound = f"The objective is {latest.objective:,.4f}. The optimum is at least {certified.latest.lower_bound:,.4f}."
    sections: list[tuple[str, list[Block]]] = [
        ("Data", [sizes, *(note.text for note in data.notes)]),
        ("Settings", [pd.DataFrame([settings.described()])]),
        *((f"Accuracy on the {half} rows", _accuracy(methods)) for half, methods in accuracies.items()),
        ("Convergence", [bound, *(lines_figure(chart, 280) for chart in charts.values())]),
        (TITLES["W"], [f"The strongest features. {COLOURS} W.csv has them all.", weight_figure(heatmaps["W"])]),
        (TITLES["M"], ["On the same colour scale. M.csv has them all.", weight_figure(heatmaps["M"])]),
    ]
    return html_report(f"TriS-JFSC on {data.name}", sections)


def _accuracy(methods: Mapping[str, Accuracy]) -> list[Block]:
    own = methods[MODEL]
    scores = ", ".join(f"{name} {each.mean:.3f}" for name, each in methods.items())
    table = pd.DataFrame({name: each.metrics for name, each in methods.items()})
    titles = {key: metric.title for key, metric in METRICS.items()} | {"skipped_rows": "Rows skipped"}
    return [
        f"{own.title}, the headline of this data set: {scores}." + (own.shortfall and f" {MODEL} {own.shortfall}."),
        table.rename(titles).reset_index(names="Metric"),
    ]
