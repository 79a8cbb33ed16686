import json
from dataclasses import replace

import numpy as np
import pytest
from distributed import LocalCluster

from trisjfsc import planted_demo
from trisjfsc.data import from_arrays
from trisjfsc.evaluation import measurement
from trisjfsc.evaluation.engine import runner
from trisjfsc.evaluation.engine.runner import Runner
from trisjfsc.evaluation.engine.store import Store
from trisjfsc.evaluation.engine.workers import workers
from trisjfsc.evaluation.halves import trial_around_half
from trisjfsc.evaluation.paper.claims import claims
from trisjfsc.evaluation.paper.protocol import Protocol
from trisjfsc.evaluation.paper.studies import reproduce, result_tables
from trisjfsc.evaluation.registry import METHODS, MODEL
from trisjfsc.figures.reproduction import reproduction_report
from trisjfsc.model.solvers import algorithm1
from trisjfsc.tuning import search

DATA = planted_demo().take(slice(90))
SMALL = Protocol(methods=("Ridge", "RLC"), studies=("tables",), splits=3, cheap_cells=0)


@pytest.fixture(autouse=True)
def one_draw_of_folds(monkeypatch):
    monkeypatch.setattr(search, "REPEATS", 1)


def reproduced(folder, sets, protocol, jobs=1, scheduler=None, **options):
    contenders = {name: protocol.contender(name) for name in protocol.methods}
    with workers(jobs, scheduler) as pool:
        return reproduce(protocol, Runner(sets, contenders, store=Store(folder), pool=pool, **options))


def scores(folder, data=DATA, protocol=SMALL, **options):
    return reproduced(folder, {"own": data}, protocol, **options).runs.drop(columns="seconds")


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*.json")}


def test_a_killed_run_resumes_and_loses_nothing(tmp_path):
    def kill(step):
        if str(step) == "tables: 3 of 6 jobs":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scores(tmp_path / "cut", progress=kill)
    before = stamps(tmp_path / "cut")
    assert len(before) == 4 + 3
    assert scores(tmp_path / "cut").equals(scores(tmp_path / "whole"))
    assert before.items() < stamps(tmp_path / "cut").items()


@pytest.mark.parametrize(
    ("changes", "searches"), [({}, 2), ({"cheap_cells": 10**5}, 3), ({"tune_each_split": True}, 3)]
)
def test_small_sets_are_tuned_on_each_split(tmp_path, changes, searches):
    scores(tmp_path, protocol=replace(SMALL, methods=("Ridge",), **changes))
    assert sum("best" in path.read_text() for path in stamps(tmp_path)) == searches


@pytest.mark.parametrize("changes", [{}, {"cheap_cells": 10**5}, {"tune_each_noise": True}])
def test_no_test_row_of_a_split_takes_part_in_its_search(tmp_path, monkeypatch, changes):
    """Each search answers with a penalty of its own, by which each fit is traced to the rows that chose it."""
    searched, fitted, measure = [], [], measurement.measure

    def traced_search(contender, trial):
        searched.append(set(trial.train_rows))
        return {"alpha": len(searched)}

    def traced_fit(contender, trial, *others, **options):
        fitted.append((searched[contender.candidates(1)[0]["alpha"] - 1], trial))
        return measure(contender, trial, *others, **options)

    monkeypatch.setattr(runner, "best_candidate", traced_search)
    monkeypatch.setattr(runner, "measure", traced_fit)
    protocol = replace(SMALL, methods=("Ridge",), studies=("tables", "robustness"), splits=5, shares=(0, 0.3))
    scores(tmp_path, protocol=replace(protocol, **changes))
    assert len(fitted) == 5 + 3 * 3
    assert len({tuple(trial.test_rows) for _, trial in fitted}) == 5
    for rows, trial in fitted:
        assert rows <= set(trial.train_rows) - set(trial.test_rows)
        assert (len(rows) >= 45, len(trial.test_rows)) == (True, 30)


@pytest.mark.parametrize("size", [3, 30])
def test_splits_around_a_half_keep_rows_of_one_key_together(size):
    keys = np.arange(90) // size
    for seed in range(4):
        trial = trial_around_half(replace(DATA, groups=keys.astype(object)), seed)
        assert len(trial.test_rows) == 30
        assert not set(keys[trial.train_rows]) & set(keys[trial.test_rows])


def test_the_model_has_the_papers_objective():
    assert {Protocol().contender(name).method.row_weights for name in METHODS if name.startswith(MODEL)} == {"equal"}


def test_jobs_of_other_code_are_kept_and_not_reused(tmp_path, monkeypatch):
    scores(tmp_path)
    before = stamps(tmp_path)
    monkeypatch.setattr(runner, "library_digest", lambda: "after an edit")
    scores(tmp_path)
    assert before.items() < stamps(tmp_path).items()
    assert len(stamps(tmp_path)) == 2 * len(before)


def test_a_worker_with_other_code_stores_nothing(tmp_path, monkeypatch):
    def edit(step):
        monkeypatch.setattr(runner, "library_digest", lambda: "after an edit")

    failures = reproduced(tmp_path, {"own": DATA}, SMALL, progress=edit).failures
    assert list(failures["error"].str.contains("other code")) == [True, True]
    assert not stamps(tmp_path)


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
    reproduction = reproduced(tmp_path, {"<own>": narrow}, protocol)
    tables = result_tables(reproduction)
    assert set(tables) == {"table2", "table3", "test-choice", "fig3", "fig4"}
    assert {*tables["table2"]["method"], *tables["table3"]["method"]} == set(METHODS)
    report = reproduction_report(reproduction, tables)
    assert all(claim.statement in report for claim in claims(tables))
    assert "<own>" not in report
    assert "<script src" not in report
