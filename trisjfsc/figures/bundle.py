"""One run as a zip file: a report, the settings, the weights, the metrics and a script that repeats it."""

import json

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.export import csv_bytes, zip_bytes
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.trial import Trial
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import COLOURS, TITLES, Layout
from trisjfsc.figures.plots.curves import lines_figure
from trisjfsc.figures.plots.heatmaps import weight_figure
from trisjfsc.figures.report import Block, html_report
from trisjfsc.metrics import METRICS, evaluate
from trisjfsc.selection.weights import weight_table

SETTINGS_FORMAT = 2  # 1 has no row_weights, and means equal ones


def run_bundle(data: Dataset, trial: Trial, settings: Settings, runs: dict[str, Run], script: str) -> bytes:
    """``runs`` holds the run of the chosen solver, and the certified one that bounds it."""
    latest = runs[settings.solver].latest
    halves = {"validation": trial.held_out("validation"), "test": trial.held_out("test")}
    metrics = pd.DataFrame({subset: evaluate(Y, latest.scores(X)) for subset, (X, Y) in halves.items()})
    metrics = metrics.reset_index(names="metric")
    facts = {"data": data.name, "fingerprint": data.fingerprint, "objective": latest.objective}
    files: dict[str, str | bytes] = {
        "report.html": _report(data, trial, settings, runs, metrics),
        "settings.json": json.dumps({"format": SETTINGS_FORMAT, **facts, **settings.to_dict()}, indent=2),
        "W.csv": csv_bytes(weight_table(latest.W, trial)),
        "M.csv": csv_bytes(weight_table(latest.M, trial)),
        "metrics.csv": csv_bytes(metrics),
        "repeat.py": script,
    }
    return zip_bytes(files)


def _report(data: Dataset, trial: Trial, settings: Settings, runs: dict[str, Run], metrics: pd.DataFrame) -> str:
    latest, certified = runs[settings.solver].latest, runs["certified"]
    weights = {"W": latest.W, "M": latest.M}
    heatmaps = Layout.strongest(weights).heatmaps(weights, trial.feature_names, trial.label_names)
    charts = convergence_charts({settings.solver: runs[settings.solver]}, settings.solver, certified)
    sizes = f"{len(trial.Y_train):,} training rows and {len(trial.Y_test):,} held-out rows. {data.credit}"
    bound = f"The objective is {latest.objective:,.4f}. The optimum is at least {certified.latest.lower_bound:,.4f}."
    sections: list[tuple[str, list[Block]]] = [
        ("Data", [sizes, *(note.text for note in data.notes)]),
        ("Settings", [pd.DataFrame([settings.described()])]),
        (
            "Accuracy",
            [
                "On the two halves of the held-out rows. The app shows the validation half by default.",
                metrics.replace(
                    {key: metric.title for key, metric in METRICS.items()} | {"skipped_rows": "Rows skipped"}
                ),
            ],
        ),
        ("Convergence", [bound, *(lines_figure(chart, 280) for chart in charts.values())]),
        (TITLES["W"], [f"The strongest features. {COLOURS} W.csv has them all.", weight_figure(heatmaps["W"])]),
        (TITLES["M"], ["On the same colour scale. M.csv has them all.", weight_figure(heatmaps["M"])]),
    ]
    return html_report(f"TriS-JFSC on {data.name}", sections)
