"""How stored/ was made. Only the released code may make it: a later commit would merely agree with itself.

Copy this folder into a checkout of commit 438e396, and there run `python -m tests.release.record`.
links.json holds what that commit's app wrote into the address, and version-1.trisjfsc came with it.
"""

import json
import tempfile
from importlib import import_module
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

import trisjfsc
from tests.release import examples
from tests.release.examples import LABELS, NEW_ROWS, STORED, TABLE
from tests.release.runs import CELL_RUNS, downloaded_run, reproduce
from trisjfsc.cli import main

PACKAGES = ["trisjfsc", "trisjfsc.data", "trisjfsc.model", "trisjfsc.baselines", "trisjfsc.compression"]
IN_METRICS = ["METRICS", "Metric", "average_precision", "evaluate", "per_label"]


def write(name, entries):
    """JSON with one entry a line."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (STORED / name).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def table(n_rows, seed):
    """An ID, two numbers and a category, with missing cells; then labels, of which one follows no straight line."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(2, n_rows)).round(2)
    colour = rng.choice(["red", "green", "blue"], n_rows)
    rows = pd.DataFrame({"id": [f"R{seed}-{row:03}" for row in range(n_rows)], "x": x, "y": y, "colour": colour})
    rows.loc[2::17, "y"], rows.loc[4::19, "colour"] = np.nan, None
    return rows.assign(a=1 * (x + y > 0), b=1 * ((colour == "red") | (x > 1)), c=1 * (abs(x) < 0.7))


def record_tables():
    table(90, seed=0).to_csv(TABLE, index=False)
    table(8, seed=1)[["colour", "y", "x", "id"]].to_csv(NEW_ROWS, index=False)


def record_interface():
    paths = [f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__]
    paths += [f"trisjfsc.metrics.{name}" for name in IN_METRICS]
    values = {path: examples.public(path) for path in paths}
    write(
        "names.json",
        {
            path: {"arguments": examples.arguments(value)} if callable(value) else examples.outline(value)
            for path, value in values.items()
        },
    )
    write(
        "attributes.json",
        {
            kind: {name: examples.outline(getattr(example, name)) for name in dir(example) if _is_ours(example, name)}
            for kind, example in examples.objects().items()
        },
    )


def _is_ours(example, name):
    inherited = name.endswith(("_request", "_routing", "_params", "_output")) or hasattr(Exception, name)
    return not (name.startswith("_") or inherited)


def record_numbers():
    write("numbers.json", {name: values.round(6).tolist() for name, values in examples.numbers().items()})
    write("auto.json", {name: round(value, 4) for name, value in examples.auto_precisions().items()})
    fits = {name: examples.fitted(name) for name in examples.ESTIMATORS if name != "AutoTriSJFSC"}
    write(
        "scores.json",
        {
            name: {
                "threshold": fit.threshold,
                "objective": getattr(fit, "objective_", None),
                "scores": fit.decision_function(examples.X_NEW).round(6).tolist(),
            }
            for name, fit in fits.items()
        },
    )


def record_models():
    data = trisjfsc.load(TABLE, labels=LABELS)
    straight = data.with_labels(np.nan_to_num(data.X[:, :3]) + np.random.default_rng(1).normal(size=(90, 3)) > 0)
    models = {
        "trisjfsc": trisjfsc.Model.fit(data, trisjfsc.TriSJFSC()),
        "auto-kernel": trisjfsc.Model.fit(data, trisjfsc.AutoTriSJFSC()),
        "auto-linear": trisjfsc.Model.fit(straight, trisjfsc.AutoTriSJFSC()),
    }
    for name, model in models.items():
        assert name == "trisjfsc" or name == f"auto-{model.estimator.choices_['refit']}", name
        trisjfsc.save_model(model, STORED / f"{name}.trisjfsc")
        main(["predict", str(STORED / f"{name}.trisjfsc"), str(NEW_ROWS), "-o", str(STORED / f"{name}.csv")])


def record_reproduction(folder):
    columns = {}
    for run, options in CELL_RUNS.items():
        for earlier in folder.glob("*.csv"):
            earlier.unlink()
        reproduce(folder, options)
        columns[run] = {path.name: list(pd.read_csv(path)) for path in sorted(folder.glob("*.csv"))}
    write("columns.json", columns)
    with ZipFile(STORED / "cells.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted((folder / "cells").iterdir()):
            archive.write(path, f"cells/{path.name}")


def record_run():
    with ZipFile(BytesIO(downloaded_run())) as archive:
        for name in ("settings.json", "metrics.csv"):
            (STORED / name).write_bytes(archive.read(name))
        (STORED / "repeat.py.txt").write_bytes(archive.read("repeat.py"))  # not .py, which the formatter would rewrite


if __name__ == "__main__":
    record_tables()
    record_interface()
    record_numbers()
    record_models()
    with tempfile.TemporaryDirectory() as temporary:
        record_reproduction(Path(temporary))
    record_run()
