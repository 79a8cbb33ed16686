import json
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster

from trisjfsc import planted_demo
from trisjfsc.data import from_arrays
from trisjfsc.evaluation.engine.runner import Runner
from trisjfsc.evaluation.engine.store import Store
from trisjfsc.evaluation.engine.workers import workers
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.figures.reproduction import reproduction_report
from trisjfsc.model.solvers import algorithm1
from trisjfsc.reproduction.claims import claims
from trisjfsc.reproduction.protocol import Protocol
from trisjfsc.reproduction.studies import reproduce
from trisjfsc.reproduction.tables import result_tables
from trisjfsc.tuning import search

DATA = planted_demo().take(slice(90))
SMALL = Protocol(methods=("Ridge", "RLC"), studies=("tables",), splits=3, cheap_cells=0)


@pytest.fixture(autouse=True)
def one_draw_of_folds(monkeypatch):
    monkeypatch.setattr(search, "REPEATS", 1)


def scores(folder, data=DATA, protocol=SMALL, **options):
    with workers(options.pop("jobs", 1), options.pop("scheduler", None)) as pool:
        return reproduce(protocol, Runner({"own": data}, Store(folder), workers=pool, **options)).runs.drop(
            columns="seconds"
        )


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*.json")}


def test_a_killed_run_resumes_and_loses_nothing(tmp_path):
    def kill(stage, done, total):
        if "fitting" in stage and done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scores(tmp_path / "cut", progress=kill)
    before = stamps(tmp_path / "cut")
    assert len(before) == 2 + 3
    assert scores(tmp_path / "cut").equals(scores(tmp_path / "whole"))
    assert before.items() < stamps(tmp_path / "cut").items()


@pytest.mark.parametrize(
    ("changes", "searches"), [({}, 1), ({"cheap_cells": 10**5}, 3), ({"tune_each_split": True}, 3)]
)
def test_small_sets_are_tuned_on_each_split(tmp_path, changes, searches):
    scores(tmp_path, protocol=replace(SMALL, methods=("Ridge",), **changes))
    assert sum("best" in path.read_text() for path in stamps(tmp_path)) == searches


def test_other_data_formats_and_damaged_cells_are_not_reused(tmp_path):
    first = scores(tmp_path)
    damaged, newer, *_ = (path for path in stamps(tmp_path) if "best" not in path.read_text())
    damaged.write_text("{")
    newer.write_text(json.dumps({"format": 99, "result": {"average_precision": 7}}))
    assert scores(tmp_path).equals(first)
    other = DATA.with_labels(DATA.Y[::-1])
    assert scores(tmp_path, other).equals(scores(tmp_path / "fresh", other))
    keyed = replace(DATA, groups=(np.arange(90) // 3).astype(object))  # the same fingerprint, but other splits
    assert not scores(tmp_path, keyed).equals(first)


def test_a_cluster_of_one_thread_gives_the_same_results(tmp_path):
    alone = scores(tmp_path / "one")
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert scores(tmp_path / "dask", jobs=None, scheduler=cluster.scheduler_address).equals(alone)


def test_every_method_and_study_reaches_the_report(tmp_path, monkeypatch):
    monkeypatch.setattr(algorithm1, "MAX_STEPS", 2)  # its 170 fits would take minutes, and it has tests of its own
    protocol = Protocol(splits=2, figure_splits=1, cheap_cells=0, shares=(0.0, 0.3))
    # With more features than training rows, the solvers take many times as long.
    narrow = from_arrays(DATA.X[:60, :5], DATA.Y[:60, :3])
    reproduction = reproduce(protocol, Runner({"<own>": narrow}, Store(tmp_path)))
    tables = result_tables(reproduction)
    assert set(tables) == {"table2", "table3", "test-choice", "fig3", "fig4"}
    assert {*tables["table2"]["method"], *tables["table3"]["method"]} == set(METHODS)
    report = reproduction_report(reproduction, tables)
    assert all(claim.statement in report for claim in claims(tables))
    assert "<own>" not in report
    assert "<script src" not in report
