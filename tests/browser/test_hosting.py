"""What docs/how-to/hosting.md promises of a real server."""

import socket
import time
from http.client import HTTPConnection

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import APP, PATIENCE_SECONDS, served
from benchmarks.visitor import visiting
from tests.pages.visit import table_csv
from trisjfsc.ui.live.routes import SCRIPTS_PATH


def status(server, host, method, path):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_SECONDS)
    connection.request(method, path, headers={"Host": f"{host}:{server.port}"})
    return connection.getresponse().status


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize(
    ("method", "path", "usual"),
    [
        ("GET", "/", 200),
        ("GET", "/_stcore/health", 200),
        ("GET", f"/{SCRIPTS_PATH}/sliders.js", 200),
        ("POST", "/live/frame/none", 410),
    ],
)
def test_a_local_server_answers_only_to_its_own_names(server, method, path, usual):
    hosts = ["localhost", "127.0.0.1", "mine.streamlit.app", "other.example", "localhost.other.example"]
    assert [status(server, host, method, path) for host in hosts] == [usual, usual, usual, 400, 400]


def test_a_local_server_opens_no_session_under_another_name(server):
    with socket.create_connection(("127.0.0.1", server.port)) as own, pytest.raises(InvalidStatus):
        connect(f"ws://other.example:{server.port}/_stcore/stream", sock=own, open_timeout=PATIENCE_SECONDS)


def test_workers_end_when_the_last_visitor_has_gone_and_with_a_killed_server():
    def workers():
        """They are the children that give way to the server."""
        return [child for child in process.children() if child.nice() != process.nice()]

    def is_gone(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    with served([*APP, "--server.disconnectedSessionTTL=5"]) as server:
        process = psutil.Process(server.pid)
        for is_killed in (False, True):
            with visiting(server) as visitor:
                visitor.open("learn")
                eventually(workers)
                [worker] = workers()
                if is_killed:
                    process.kill()
            eventually(lambda worker=worker: is_gone(worker))


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux counts the bytes that a process writes")
def test_a_large_upload_is_not_written_to_a_file(server):
    content, process = table_csv(100) + b"\n" * 3_000_000, psutil.Process(server.pid)
    with visiting(server) as visitor:
        visitor.open(query="data=regions")
        before = process.io_counters().write_chars
        visitor.send_file("padded.csv", content)
        assert process.io_counters().write_chars - before < 100_000
