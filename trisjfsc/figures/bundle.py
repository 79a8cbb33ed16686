"""One run as a zip file: a report, the settings, the weights, the metrics and a script that repeats it."""

import json

import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.export import csv_bytes, zip_bytes
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.trial import Trial
from trisjfsc.figures.convergence import convergence_figures
from trisjfsc.figures.report import Block, html_report
from trisjfsc.figures.weights import Window, colour_limit, label_page, weight_figure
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
    labels, limit = label_page(latest.W + latest.M), colour_limit(latest.W, latest.M)
    shared, specific = (
        weight_figure(weights, Window.strongest(weights, labels), trial.feature_names, trial.label_names, limit)
        for weights in (latest.W, latest.M)
    )
    sizes = f"{len(trial.Y_train):,} training rows and {len(trial.Y_test):,} held-out rows. {data.credit}"
    bound = f"The objective is {latest.objective:,.4f}. The optimum is at least {certified.latest.lower_bound:,.4f}."
    colours = "The strongest features. Red raises a label's score, blue lowers it, grey is exactly zero."
    sections: list[tuple[str, list[Block]]] = [
        ("Data", [sizes, *data.notes]),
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
        ("Convergence", [bound, *convergence_figures(runs, settings.solver, 280).values()]),
        ("Shared features W", [f"{colours} W.csv has them all.", shared]),
        ("Specific features M", ["On the same colour scale. M.csv has them all.", specific]),
    ]
    return html_report(f"TriS-JFSC on {data.name}", sections)
