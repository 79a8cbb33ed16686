import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pooch
import pytest

from tests.data.samples import arff
from trisjfsc import DataError, fetch
from trisjfsc.data.catalogue import fetched

CONTENT = arff().encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answers.pop(0)
        if answer != "silent":
            body = b"x" * len(CONTENT) if answer == "another file" else CONTENT
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:20] if answer in ("cut", "stalled") else body)
        if answer in ("silent", "stalled"):
            self.rfile.read()  # until the client gives up


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves a set called tiny on loopback, giving each request the next of its ``answers``."""
    monkeypatch.delenv("TRISJFSC_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=lambda seconds: None))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url, files = f"http://127.0.0.1:{server.server_port}/", {"tiny.arff": hashlib.sha256(CONTENT).hexdigest()}
        monkeypatch.setitem(fetched.PAPER_SETS, "tiny", fetched.PaperSet("Tiny", "Credit.", url, files))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("answers", [[200], [503, 200], ["cut", 500, 200]])
def test_a_set_is_downloaded_once_despite_passing_faults(server, answers):
    server.answers = list(answers)
    assert (fetch("tiny").credit, len(fetch("tiny").Y), server.answers) == ("Credit.", 20, [])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (404, "no longer at its address"),
        (403, "refuses the request"),
        (503, "busy or out of order"),
        ("silent", "sent nothing for"),
        ("stalled", "sent nothing for"),
        ("cut", "broke off"),
        ("another file", "SHA-256"),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, monkeypatch, tmp_path, answer, cause):
    server.answers = [answer] * (1 + fetched.RETRIES)
    if cause == "sent nothing for":
        monkeypatch.setattr(fetched, "TIMEOUT", 0.1)
    with pytest.raises(DataError, match=cause):
        fetch("tiny")
    assert not list((tmp_path / "cache").iterdir())


def test_an_unusable_cache_folder_is_named(server, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(DataError, match=r"cache folder .*cache cannot be written"):
        fetch("tiny")


def test_without_a_server_the_remedy_is_named_and_works(server, monkeypatch, tmp_path):
    (tmp_path / "tiny.arff").write_bytes(CONTENT)
    server.shutdown()
    server.server_close()
    with pytest.raises(DataError, match=r"no network.*TRISJFSC_DATA"):
        fetch("tiny")
    monkeypatch.setenv("TRISJFSC_DATA", str(tmp_path))
    assert fetch("tiny").name == "Tiny"
