"""The Data page's report follows the reading and the review."""

from tests.pages.test_kept_review import FILE, accept, tab
from tests.pages.test_upload import give_role
from tests.pages.visit import address, arrive, download, go_to, run, text


def made(app):
    assert "own-report.html" not in app.downloads
    app.button(key="make_report").click()
    return download(run(app), "own-report.html").decode()


def test_the_report_is_offered_only_while_it_matches_the_reading_and_the_decisions():
    app = tab(b"\n".join(FILE.splitlines()[:151]))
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
    assert "--roles z=ignore --decisions decisions.csv" in second
