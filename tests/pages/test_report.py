"""The Data page's report follows the reading and the review."""

import html
import re
import shlex
from pathlib import Path

from tests.pages.test_kept_review import FILE, accept, downloads, tab
from tests.pages.test_upload import give_role
from tests.pages.visit import address, arrive, download, go_to, run, text
from trisjfsc.cli import main


def made(app):
    assert "own-report.html" not in app.downloads
    app.button(key="make_report").click()
    return download(run(app), "own-report.html").decode()


def test_the_report_is_offered_only_while_it_matches_the_reading_and_the_decisions(tmp_path, monkeypatch):
    content = b"\n".join(FILE.splitlines()[:151])
    app = tab(content)
    app = arrive(app, "data", address(app) | {"show": "report"})
    first = made(app)
    assert "not known yet how many tags are wrong" in text(app)
    assert "T-1" not in first

    accept(go_to(app, "suspects"), 2)
    go_to(app, "data")
    assert "your 2 decisions" in text(app)
    assert "own-report.html" not in app.downloads
    give_role(arrive(app, "data", address(app) | {"show": "columns"}), "z", "ignore")
    arrive(app, "data", address(app) | {"show": "report"})
    second = made(app)
    assert "A review has changed 2 tags" in second
    assert "<td>Set aside on request.</td><td>z</td>" in second

    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_bytes(content)
    Path("decisions.csv").write_bytes(downloads(go_to(app, "suspects"))[0])
    assert main(shlex.split(html.unescape(re.search("<pre>(.*)</pre>", second)[1]))[1:]) == 0
    assert Path("report.html").read_text(encoding="utf-8") == second
