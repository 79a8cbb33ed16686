import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from tests.data.samples import arff
from trisjfsc import DataError, fetch
from trisjfsc.data.catalogue.fetched import PAPER_SETS, PaperSet


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A set called tiny, on a server on loopback."""
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "tiny.arff").write_text(arff())
    monkeypatch.delenv("TRISJFSC_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        files = {"tiny.arff": hashlib.sha256(arff().encode()).hexdigest()}
        monkeypatch.setitem(
            PAPER_SETS, "tiny", PaperSet("Tiny", "Credit.", f"http://127.0.0.1:{server.server_port}/", files)
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, server
        server.shutdown()


def test_a_set_is_downloaded_once(site):
    assert (fetch("tiny").credit, len(fetch("tiny").Y)) == ("Credit.", 20)
    (site[0] / "tiny.arff").unlink()
    assert len(fetch("tiny").Y) == 20


def test_another_file_is_refused(site):
    (site[0] / "tiny.arff").write_text(arff() + "\n")
    with pytest.raises(DataError, match="SHA-256"):
        fetch("tiny")


def test_without_a_server_the_remedy_is_named_and_works(site, monkeypatch):
    folder, server = site
    server.shutdown()
    server.server_close()
    with pytest.raises(DataError, match=r"no network.*TRISJFSC_DATA"):
        fetch("tiny")
    monkeypatch.setenv("TRISJFSC_DATA", str(folder))
    assert fetch("tiny").name == "Tiny"
