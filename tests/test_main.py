import io
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from tests.data.samples import arff
from trisjfsc import __main__, cli

ROOT = Path(__file__).parents[1]


def test_ctrl_c_during_start_up_prints_nothing():
    command = [sys.executable, "-X", "importtime", "-m", "trisjfsc", "--help"]
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on "ignore"
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, earlier)
        next(line for line in process.stderr if "numpy" in line)
        process.send_signal(signal.SIGINT)
        assert [line for line in process.stderr if not line.startswith("import time")] == []
    assert process.returncode == -signal.SIGINT


def test_redirected_output_is_utf_8_on_windows(monkeypatch):
    out, err = (io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True) for _ in range(2))
    monkeypatch.setattr(__main__, "sys", SimpleNamespace(platform="win32", stdout=out, stderr=err))
    monkeypatch.setattr(cli, "main", lambda: out.write("λ") + err.write("μ"))
    __main__.run()
    assert (out.buffer.getvalue(), err.buffer.getvalue()) == ("λ".encode(), "μ".encode())


def test_a_closed_pipe_is_no_error(tmp_path):
    (file := tmp_path / "tiny.arff").write_text(arff())
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "trisjfsc", "inspect", file]
    done = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
