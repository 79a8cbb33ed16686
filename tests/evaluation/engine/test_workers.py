import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

import trisjfsc
from tests.pages.visit import table_csv
from trisjfsc.cli import main
from trisjfsc.evaluation.engine.workers import RunStopped, workers

METHODS = """
import os, threading

def wait(X, Y):
    print("waiting", flush=True)
    threading.Event().wait(120)

def crash(X, Y):
    os._exit(9)
"""
WORDS = "benchmark own.csv --labels -2 --top 1 --splits 1 --jobs 2 --method"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("own.csv").write_bytes(table_csv())
    Path("unruly.py").write_text(METHODS)


@pytest.fixture
def cluster():
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as running:
        yield running


def test_workers_end_with_a_killed_parent(folder):
    command = [sys.executable, "-c", "from trisjfsc.cli import main; main()", *WORDS.split(), "unruly:wait"]
    environment = os.environ | {"PYTHONPATH": str(Path(trisjfsc.__file__).parents[1])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as parent:
        assert parent.stdout.readline() == b"waiting\n"
        parent.kill()
        parent.communicate(timeout=60)  # the pipe closes only when every worker has ended


def test_a_crashed_worker_gives_the_way_to_resume(folder, capsys):
    assert main([*WORDS.split(), "unruly:crash"]) == 1
    message = capsys.readouterr().err
    assert "crash on own" in message
    assert "Run the same again to resume" in message


def test_a_job_that_dask_gives_up_on_is_named_after_the_others_are_done(cluster):
    done = []
    with workers(scheduler=cluster.scheduler_address) as pool, pytest.raises(RunStopped, match="gave up on 0"):
        done.extend(pool.completed(lambda job, trial: trial / job, ((job, 6) for job in range(4))))
    assert sorted(done) == [(1, 6), (2, 3), (3, 2)]


def test_jobs_limits_a_cluster_and_its_closing_stops_the_run(cluster, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    tasks = ((job, None) for job in range(9))
    with workers(1, cluster.scheduler_address) as pool:
        results = pool.completed(lambda job, trial: job, tasks)
        assert (next(results), next(tasks)) == ((0, 0), (1, None))  # no second task was drawn
        cluster.close()
        with pytest.raises(RunStopped, match="closed"):
            list(results)
    assert "Traceback" not in caplog.text
