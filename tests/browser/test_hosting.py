"""What docs/hosting.md promises of a real server."""

import psutil
import pytest

from benchmarks.visitor import visiting
from tests.pages.visit import table_csv


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux counts the bytes that a process writes")
def test_a_large_upload_is_not_written_to_a_file(server):
    content, process = table_csv(100) + b"\n" * 3_000_000, psutil.Process(server.pid)
    with visiting(server) as visitor:
        visitor.open(query="data=regions")
        before = process.io_counters().write_chars
        visitor.upload("padded.csv", content)
        assert process.io_counters().write_chars - before < 100_000
