import io

import numpy as np
import pandas as pd
import pytest

from tests.pages.board import ask
from tests.pages.visit import address, arrive, download, move, run, table_csv, text, upload, visit
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.figures.frames.lessons import lesson_frame
from trisjfsc.teaching.lessons import LESSONS, bound, compression, missing, norms
from trisjfsc.teaching.lessons.runs import solved
from trisjfsc.ui.learn import content
from trisjfsc.ui.live.channels import BadRequestError


def click(app, key, lesson=None):
    if lesson:  # AppTest forgets the open tab
        app.session_state["lesson"] = LESSONS[lesson].title
    app.button(key=key).click()
    return run(app)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_its_words_and_only_settings_that_the_sidebar_can_take(name):
    words = content.outline(name)["words"]
    assert words.keys() == {
        "name",
        "title",
        "question",
        "introduction",
        "prediction",
        "choices",
        "answer",
        "task",
        "hint",
        "explanation",
    }
    assert words["answer"] in words["choices"]
    for position in LESSONS[name].positions:
        for key, value in LESSONS[name].setup(*position).settings.by_key().items():
            assert value in SETTINGS[key].options, (position, key)


@pytest.mark.parametrize("name", LESSONS)
def test_no_dot_leaves_its_chart_at_the_sliders_ends(name):
    positions = LESSONS[name].positions
    for position in (positions[0], positions[-1]):
        frame = lesson_frame(name, *position)
        assert frame["panels"]
        for chart in (panel["chart"] for panel in frame["panels"] if "chart" in panel):
            for dots, axis in ((dots, axis) for dots in chart.get("dots", []) for axis in "xy"):
                low, high = chart[axis]["range"]
                assert all(low <= value <= high for value in dots[axis])


def test_a_heatmap_draws_the_cells_that_it_counts_or_says_how_many():
    specific = lesson_frame("band", 8.0)["panels"][0]["heatmaps"]["M"]
    assert (specific["count"], np.count_nonzero(specific["M"])) == ("16 cells, in 16 features", 16)
    specific = ask(visit(mu1="25", mu2="5", lambda1="1", lambda2="0.02"))["heatmaps"]["M"]
    assert specific["count"].endswith(f" cells ({np.count_nonzero(specific['M'])} drawn), in 21 features")


@pytest.mark.parametrize("values", [None, {}, {"price": 7}, {"price": 8, "mu1": 8}])
def test_a_frame_needs_a_step_of_each_slider(values):
    with pytest.raises(BadRequestError):
        content.answer("band", {"values": values})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("norms", {"outliers": 0.45, "distance": 20}),
        ("bound", {"trust": 0.01}),
        ("enhancement", {"pull": 0.32, "wrong": 0.15}),
    ],
)
def test_explore_opens_the_lessons_own_run(name, values):
    app = visit("learn", lesson=name, data="digits", k="9", seed="3", **{key: str(at) for key, at in values.items()})
    frame, setup = ask(click(app, "open", name)), LESSONS[name].setup(*values.values())
    own = solved(setup.data, setup.settings)
    assert not own.collapsed
    assert frame["status"]["objective"] == pytest.approx(own.fit.objective, rel=1e-9)
    if name == "norms":
        assert frame["accuracy"]["bars"][0]["value"] == pytest.approx(norms.accuracies(0.45)[0].mean)
    if name == "bound":
        paper = frame["charts"]["objective"]["lines"][1]
        assert paper["y"][-1] == pytest.approx(bound.both_solvers(0.01).paper.latest.objective)


def test_the_missing_tags_page_has_the_lessons_own_audit():
    app = click(visit("learn", lesson="missing", careless="0.4"), "open", "missing")
    assert f"of {missing.search(0.4).lost.sum()} injected" in text(app)


def test_the_numbers_follow_the_sliders():
    app = visit("learn", lesson="compression", inverted="0.3")
    numbers = pd.read_csv(io.BytesIO(download(app, "compression.csv")), index_col="codes")
    numbers = numbers.drop(columns="made_with")
    pd.testing.assert_frame_equal(numbers, compression.precisions(0.3))


def test_a_lesson_opens_a_new_entry_and_back_finds_the_upload_and_settings():
    app = move(upload(visit("learn", seed="3", lesson="bound"), {"own.csv": table_csv()}), mu1=0.016, share=0.07)
    before, entry = app.session_state["workspace"], address(app)
    click(app, "open", "bound")
    assert (app.page, app.session_state["data"], app.toggle(key="overlay").value) == ("explore", "demo", True)
    after = arrive(app, "learn", entry).session_state["workspace"]
    assert (after.data, after.settings) == (before.data, before.settings)


def test_an_unknown_lesson_gets_a_note():
    assert "lesson=nope is not a possible setting" in text(visit("learn", lesson="nope"))


def test_a_reload_keeps_the_sliders_of_the_other_lessons():
    app = move(visit("learn", lesson="band"), price=16.0)
    reloaded = visit("learn", **address(app) | {"lesson": "norms"})
    assert arrive(reloaded, "learn", address(reloaded) | {"lesson": "band"}).session_state["price"] == 16
