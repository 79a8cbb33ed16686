"""The one report: what it claims, what it keeps to itself, and that it can be made again."""

import html
import re
import shlex
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import trisjfsc
from trisjfsc.cli import main
from trisjfsc.data import Source
from trisjfsc.data.origin import Origin
from trisjfsc.figures.data_report.page import written
from trisjfsc.figures.data_report.prediction import graded
from trisjfsc.figures.data_report.study import Options, Study, _with_names
from trisjfsc.prediction.card import Card, Outcomes

HOSTILE = '<img src=x onerror="alert(1)">'
TAGS = {"html", "meta", "title", "style", "main", "header", "section", "nav", "h1", "h2", "h3", "p", "a", "b", "i"}
TAGS |= {"ol", "ul", "li", "div", "span", "small", "pre", "figure", "figcaption", "details", "summary"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td", "svg", "g", "text", "rect", "path"}


def read(table, name="own.csv", before="", **choices):
    return trisjfsc.load(Source(name, (before + table.to_csv(index=False)).encode()), **choices)


def section(report, anchor):
    markup = report.html.split(f'<section id="{anchor}">')[1].split('<section id="')[0]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def with_options(study, **options):
    return written(replace(study, options=Options(**options)))


def numbers(n_rows, n_labels, seed=0):
    """Three columns, and labels that have nothing to do with them."""
    rng = np.random.default_rng(seed)
    labels = {f"y{at}": (rng.random(n_rows) < 0.3).astype(int) for at in range(n_labels)}
    return pd.DataFrame(dict(zip("uvw", rng.normal(size=(n_rows, 3)).round(3).T, strict=True)) | labels)


@pytest.fixture(scope="module")
def orders():
    """'late' follows 'weight', and 'returned' nothing but its leak."""
    rng = np.random.default_rng(0)
    weight, returned = rng.normal(size=200).round(2), rng.random(200) < 0.3
    late = (weight + 0.3 * rng.normal(size=200) > 0).astype(int)
    refund = returned * rng.integers(5, 90, 200)
    return pd.DataFrame({"weight": weight, "refund": refund, "late": late, "returned": returned.astype(int)})


@pytest.fixture(scope="module")
def report(orders):
    return trisjfsc.make_report(read(orders, labels=-2))


@pytest.fixture(scope="module")
def tickets():
    """Each cell that belongs to one row, or to one customer, is marked with SECRET."""
    rng, n = np.random.default_rng(1), 160
    urgent, shop = rng.random(n) < 0.4, rng.choice([f"{HOSTILE} east", "west"], n).astype(object)
    broken = (shop != "west") & (rng.random(n) < 0.7) | (rng.random(n) < 0.1)
    shop[np.flatnonzero(broken)[0]] = "SECRETshop"
    size = rng.normal(size=n).round(2).astype(object)
    size[3] = "SECRETcell"
    hurried = urgent & (rng.random(n) < 0.7)
    table = {
        "ticket_id": [f"SECRETid{row}" for row in range(n)],
        "customer": [f"SECRETwho{row // 2}" for row in range(n)],
        "text": [f"please {'hurry' if each else 'see'} &lt;b&gt; SECRETword{row}" for row, each in enumerate(hurried)],
        "remark": [f"a long remark on SECRETremark{row}" for row in range(n)],
        f"{HOSTILE} shop": shop,
        "size": size,
        "urgent": urgent.astype(int),
        f"{HOSTILE}broken": broken.astype(int),
    }
    roles = {"text": "words", "customer": "group", "size": "number"}
    data = read(pd.DataFrame(table), f"<{HOSTILE[1:]}.csv", "Export for SECRETtitle\n\n", labels=-2, roles=roles)
    return Study.of(data, Options(), None, None)


def test_the_five_points_lead_with_the_planted_driver_and_name_the_leak(report, orders):
    headlines = [point.headline for point in report.points]
    assert len(headlines) == 5
    assert headlines[0] == "'late' goes with higher 'weight'."
    assert "'refund' all but gives away 'returned'." in headlines
    assert "goes with higher 'refund'" not in html.unescape(report.html)
    assert f"late {orders['late'].mean():.0%} {orders['late'].sum()}" in section(report, "labels")
    assert "Set aside. It may be a leak. refund" in section(report, "read")


def test_a_leak_flatters_the_predictions_only_on_request_and_then_with_a_warning(report, orders):
    assert re.search("late Well .* returned Not reliably", section(report, "prediction"))
    assert "It did not use 'refund'" in section(report, "prediction")
    trusting = trisjfsc.make_report(read(orders, labels=-2), count_leaks=True)
    assert "returned Well" in section(trusting, "prediction")
    assert "promise too much" in section(trusting, "prediction")
    assert "promises too much" in str(trusting)


def test_wrong_tags_are_counted_only_after_checks_and_the_labels_follow_them(report, orders):
    assert "not known yet" in section(report, "tags")
    assert not re.search(r"%|[Aa]bout \d", section(report, "tags"))
    data = read(orders, labels=-2)
    decided, rows = np.full(data.Y.shape, np.nan), np.flatnonzero(data.Y[:, 0] == 1)[:12]
    decided[rows, 0] = [0] * 3 + [1] * 9
    reviewed = trisjfsc.make_report(data, decisions=decided)
    assert "Of 12 checked tags, 3 proved wrong. About" in str(reviewed)
    assert f"% {orders['late'].sum() - 3} " in section(reviewed, "labels")
    assert "--decisions decisions.csv" in section(reviewed, "repeat")


def test_the_stated_command_makes_the_same_file_and_spares_others(report, orders, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    orders.to_csv("own.csv", index=False)
    command = shlex.split(html.unescape(re.search("<pre>(.*)</pre>", report.html)[1]))
    assert main(command[1:]) == 0
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.html
    assert str(report) in capsys.readouterr().out
    report.save("report.html")
    (tmp_path / "mine.html").write_text("<p>mine")
    assert main([*command[1:], "-o", "mine.html"]) == 1
    assert "is not a report on a data set" in capsys.readouterr().err


def test_no_cell_of_a_single_row_is_shown_unless_examples_are_asked_for(tickets):
    assert [driver.title for driver in tickets.drivers.strongest if "shop" in driver.title]
    assert "secret" not in written(tickets).html.lower()
    shown = with_options(tickets, examples=True).html
    assert {"SECRETid", "SECRETword", "SECRETcell"} <= set(re.findall("SECRET[a-z]+", shown))


@pytest.mark.parametrize("examples", [False, True])
def test_users_text_stays_text_and_nothing_is_fetched(tickets, examples):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page := with_options(tickets, examples=examples).html)
    assert {tag for tag, _ in found} <= TAGS
    assert not [each for _, each in found if {"src", "onerror"} & each.keys() or each.get("href", "#")[0] != "#"]
    assert html.escape(HOSTILE) in page
    assert not re.search(r"url\(|@import", page)


@pytest.mark.parametrize("seed", [0, 1])  # up to one such table in ten gets a driver, as the false share allows
def test_nothing_is_claimed_of_random_labels(seed):
    report = trisjfsc.make_report(read(numbers(150, 3, seed), labels=-3))
    assert [point.headline for point in report.points][:3] == [
        "Nothing was found that goes with a label.",
        "No label could be predicted.",
        "Nothing is known about wrong tags.",
    ]
    assert not re.search("<svg|come together|To check first", report.html)


def test_a_key_point_with_modest_evidence_says_so(tickets):
    labels = [replace(each, drivers=[replace(one, q=0.05) for one in each.drivers]) for each in tickets.drivers.labels]
    assert "could still be chance" not in written(tickets).points[0].detail
    assert "could still be chance" in str(written(replace(tickets, drivers=replace(tickets.drivers, labels=labels))))


AWKWARD = {
    "three rows": (numbers(3, 2).assign(y0=[0, 1, 1]), {"labels": -2}, "too few to tell"),
    "one label": (numbers(60, 0).assign(y=lambda t: (t["u"] + t["v"] > 0) * 1), {"labels": -1}, "'y' can be predicted"),
    "no label varies": (numbers(30, 0).assign(a=0, b=1), {"labels": -2}, "nothing to compare"),
    "few groups": (
        numbers(30, 2).assign(shop=list("abc") * 10),
        {"labels": ["y0", "y1"], "roles": {"shop": "group"}},
        "belong to only 3 groups",
    ),
    "only a leak": (numbers(80, 1)[["y0"]].assign(paid=lambda t: 7 * t["y0"]), {"labels": ["y0"]}, "may be a leak"),
    "hundreds of labels": (numbers(9, 200), {"labels": -200}, "170 more"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_any_table_that_loads_gets_five_points(name):
    table, choices, expected = AWKWARD[name]
    shares = []
    report = trisjfsc.make_report(read(table, **choices), progress=shares.append)
    assert len(report.points) == 5
    assert expected in html.unescape(report.html)
    assert not re.search(r"\bnan\b", report.html)
    assert shares == sorted(shares)
    assert "predicted" in "".join(map(str, shares))


def test_data_without_files_is_repeated_in_python(tickets):
    assert "data = trisjfsc.kiosk_demo()" in section(written(tickets, Origin("kiosk")), "repeat")
    some = replace(tickets, given=tickets.given.take(slice(1, None)), decided=tickets.decided[1:], audit="None.")
    assert "on the same data" in section(written(some), "repeat")


def test_the_grade_goes_by_kappa_so_that_tagging_every_row_earns_nothing():
    rng = np.random.default_rng(0)
    Y = (rng.random((2000, 2)) < [0.9, 0.3]) * 1.0
    scores = Y * [1, 3] + rng.normal(size=Y.shape)
    margins = scores + np.array([3, -1.5])
    found = Outcomes(Y=Y, groups=np.arange(2000), margins=margins, scores=scores, logistic=margins)
    card = Card.of(["common", "clear"], np.full(2, 0.5), found, 2000)
    table = graded(card).sort_index()
    assert table["F1"][0] > 0.9
    assert table["grade"].tolist() == ["Not reliably", "Well"]
    assert table["kappa"].tolist() == pytest.approx([cohen_kappa_score(Y[:, j], margins[:, j] >= 0) for j in range(2)])


def test_the_entries_of_a_vector_are_not_named_as_drivers(tickets, monkeypatch):
    is_entry = np.array([name == "text: hurry" for name in tickets.data.feature_names])
    monkeypatch.setattr(trisjfsc.Dataset, "is_embedding", is_entry)
    drivers, by_content = _with_names(tickets.drivers, tickets.data)
    assert by_content == ["urgent"]
    assert "hurry" in written(tickets).html
    assert "hurry" not in written(replace(tickets, drivers=drivers, by_content=by_content)).html
