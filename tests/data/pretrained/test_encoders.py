"""Leave to download, and what is said when an encoder cannot be had. The hub here is a server on loopback."""

import hashlib
import io
import json
import shlex
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.data.pretrained.samples import notes, notes_csv
from tests.needs import missing
from trisjfsc import DataError, DownloadNeeded, download_encoder, load
from trisjfsc.cli import main
from trisjfsc.data.pretrained import encoders

CHOICES = {"labels": -2, "roles": {"note": "embeddings"}}
COMMIT = "a" * 40


@pytest.fixture
def hub(tmp_path, monkeypatch):
    try:
        from huggingface_hub import constants, hf_api
    except ImportError:
        missing("the extra trisjfsc[pretrained] is not installed")
    files = {"config.json": b'{"hidden_size": 4}', "model.safetensors": bytes(3_000_000), "model.bin": b"", "a.py": b""}
    fetched = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            listing = json.dumps({"id": "own/tiny", "siblings": [{"rfilename": name} for name in files]}).encode()
            content = listing if self.path.startswith("/api") else files[self.path.rpartition("/")[2]]
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            return content

        def do_GET(self):
            fetched.extend([self.path.rpartition("/")[2]] if "/resolve/" in self.path else [])
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        monkeypatch.setenv("TRISJFSC_TEXT_ENCODER", "own/tiny")
        server.files, server.fetched = files, fetched
        yield server
        server.shutdown()


def test_nothing_is_downloaded_without_leave_and_then_neither_code_nor_pickles(hub):
    with pytest.raises(DownloadNeeded, match=r"own/tiny: a download of 3 MB.*download_encoder\('text'\)"):
        load(notes(), **CHOICES)
    assert hub.fetched == []
    steps = []
    download_encoder("text", steps.append)
    download_encoder("text")
    assert (hub.fetched, steps[-1], str(steps[-1])) == (["config.json", "model.safetensors"], 1, "3 of 3 MB.")
    assert str(encoders.allowed_encoder(encoders.TEXTS)[0]) == f"own/tiny@{COMMIT}"


@pytest.mark.parametrize(("answer", "said"), [(None, "run: trisjfsc download text"), ("n", "[y/N]"), ("y", "be run")])
def test_a_command_asks(hub, answer, said, tmp_path, monkeypatch, capsys):
    (file := tmp_path / "notes.csv").write_bytes(notes_csv())
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    for stream in ("stdin", "stderr"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: answer is not None)
    assert main(["inspect", str(file), "--labels", "-2", "--roles", "note=embeddings"]) == 1  # the weights are zeros
    assert said in capsys.readouterr().err
    assert bool(hub.fetched) == (answer == "y")


def test_the_command_downloads(hub, capsys):
    assert main(["download", "text"]) == 0
    assert f"own/tiny@{COMMIT} is in" in capsys.readouterr().out


def test_pickled_weights_are_refused(hub, tmp_path, monkeypatch):
    del hub.files["model.safetensors"]
    with pytest.raises(DataError, match="pickles are never opened"):
        download_encoder("text")
    (tmp_path / "config.json").write_bytes(hub.files["config.json"])
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    monkeypatch.setenv("TRISJFSC_TEXT_ENCODER", str(tmp_path))
    with pytest.raises(DataError, match="Pickled weights are never opened"):
        load(notes(), **CHOICES)


def test_an_encoder_s_own_code_is_not_run(hub, tmp_path, monkeypatch):
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"hidden_size": 4, "model_type": "own", "auto_map": classes}))
    (tmp_path / "model.safetensors").write_bytes(b"")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setenv("TRISJFSC_TEXT_ENCODER", str(tmp_path))
    with pytest.raises(DataError, match="code of its own, which is never run"):
        load(notes(), **CHOICES)
    assert not (tmp_path / "ran").exists()


def test_without_a_connection_it_says_what_to_do(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(DataError, match=r"Check the connection.*TRISJFSC_TEXT_ENCODER"):
        load(notes(), **CHOICES)


def test_without_the_extra_it_says_what_to_do_and_words_work(monkeypatch, pytestconfig):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    with pytest.raises(DataError, match="start again: ") as refused:
        load(notes(), **CHOICES)
    extra = tomllib.loads(pytestconfig.inipath.read_text())["project"]["optional-dependencies"]["pretrained"]
    assert shlex.split(refused.value.text.partition("again: ")[2]) == [sys.executable, "-m", "pip", "install", *extra]
    assert load(notes(), labels=-2).roles["note"] == "words"
