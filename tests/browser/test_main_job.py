"""Explore's live board, as a visitor uses it."""

import json
import re
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import trisjfsc
from benchmarks.driving import APP, nudge, served, settle, upload
from tests.pages.visit import table_csv

PICTURES = (".accuracy", ".objective [role=img]", ".heatmap:nth-child(1) .cells", ".heatmap:nth-child(2) .cells")


def board(page, **values):
    """The board, once it shows the finished frame of these values."""
    page.wait_for_function(
        """wanted => {
            const {state, values} = document.querySelector(".board")?.dataset ?? {};
            return state === "settled" && Object.keys(wanted).every(key => JSON.parse(values)[key] === wanted[key]);
        }""",
        arg=values,
    )
    return page.locator(".board")


def pictures(page):
    return [page.locator(f".board {selector}").inner_html() for selector in PICTURES]


def drag_to(page, key, share):
    """Press the slider, and go on to a share of its length without letting go."""
    (slider := page.locator(f"#slider-{key}")).hover()  # fails if it is out of reach
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2, steps=4)


def test_a_held_drag_is_followed_without_a_rerun_and_the_release_is_kept(open_app):
    page = open_app()
    page.set_viewport_size({"width": 1366, "height": 768})
    for selector in ("#slider-lambda2", ".accuracy", ".objective", ".heatmaps"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    before, rows, entries = (
        pictures(page),
        page.locator(".feature").all_text_contents(),
        page.evaluate("history.length"),
    )
    expect(page.locator(".gap")).to_be_hidden()
    drag_to(page, "share", 0.4)
    board(page, share=0.2)
    assert all(now != then for now, then in zip(pictures(page), before, strict=True))
    assert page.locator(".feature").all_text_contents() == rows
    assert "share=0&" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"share=0\.2&"))
    assert board(page).locator(".feature").all_text_contents() != rows
    assert page.evaluate("history.length") == entries

    page.get_by_role("tab", name="Replay").click()
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".replay")).to_contain_text("Iteration 0")
    page.get_by_text("Your data", exact=True).first.click()
    page.get_by_text("Data", exact=True).click()
    expect(page).to_have_url(re.compile(r"/data\?.*share=0\.2&"))
    page.go_back()
    expect(page.get_by_role("tab", name="Replay")).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize("link", ["", "learn?share=0.1"])
def test_filling_in_a_partial_link_adds_nothing_to_the_history(open_app, link):
    page = open_app(link)
    expect(page).to_have_url(re.compile("mu1="))
    assert page.evaluate("navigation.entries().length") == 1


def test_on_an_upload_the_keyboard_gives_the_librarys_and_the_downloads_numbers(open_app, shared_data):
    files = [shared_data / "paper" / name for name in ("emotions.arff", "emotions.xml")]
    page = open_app("?data=upload&file=emotions.arff&file=emotions.xml&mu1=2&mu2=1.25&lambda1=1&lambda2=0.02")
    upload(page, *files)
    expect(page.locator(".board")).to_contain_text("of 72 features")
    for key, steps in {"share": 5, "mu1": -1, "mu2": -1, "lambda1": -1, "lambda2": 2}.items():
        nudge(page, key, steps)
    values = {"mu1": 1.6, "mu2": 1, "lambda1": 0.8, "lambda2": 0.032}
    trial = trisjfsc.make_trial(trisjfsc.load(*files), trisjfsc.Noise("hybrid", 0.05))
    model = trisjfsc.TriSJFSC(**values, scale=False).fit(trial.X_train, trial.Y_train)
    assert float(board(page, **values).get_attribute("data-objective")) == pytest.approx(model.objective_, rel=1e-9)
    expect(page.locator(".bar b").first).to_have_text(f"{trial.score(model, 'validation')['average_precision']:.3f}")
    expect(page).to_have_url(re.compile(r"lambda2=0\.032"))
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="W.csv").first.click()
    W = pd.read_csv(download.value.path(), index_col=0).drop(columns="made_with")
    np.testing.assert_allclose(W, model.shared_coef_, atol=1e-9)


def test_a_cell_is_explained_the_path_moves_the_slider_and_the_advice_works(open_app):
    page = open_app("?mu1=8&mu2=5&lambda1=1&lambda2=0.02&path=lambda1&finer=true")
    expect(page.locator(".cells .passed").first).to_be_attached()
    page.locator(".cells rect").first.click(force=True)
    expect(page.locator(".explanation")).to_contain_text("as a shared feature (W)")
    expect(page.locator(".path")).to_have_attribute("data-finished", "true")
    page.locator(".path .shade").nth(2).click(force=True)
    expect(page.locator(".meaning")).to_contain_text("collapsed")
    page.get_by_role("button", name="Set λ₁ = 1").click()
    expect(board(page, lambda1=1).locator(".meaning")).to_contain_text("uses 21 of 40 features")


def test_the_map_moves_both_sliders_stays_open_and_noise_is_marked_and_answered(open_app):
    page = open_app("?data=kiosk&mu1=10&mu2=6.3&lambda1=1&lambda2=0.02")
    page.locator(".mapped > summary").click()
    page.get_by_label("The map's parameter").select_option("mu2")
    expect(page).to_have_url(re.compile("(?=.*map=true).*map_of=mu2"))
    page.reload()
    expect(page.locator(".map")).to_have_attribute("data-finished", "true")
    page.locator(".map .tile").nth(39).click(force=True)  # the top of the fourth column
    expect(page).to_have_url(re.compile(r"share=0\.3&.*mu2=25&"))
    expect(page.locator(".heatmap .taken").first).to_be_visible()
    expect(page.locator(".advice")).to_contain_text("poor at 30% noise")
    page.locator(".advice button").click()
    expect(page.locator(".meaning")).to_contain_text("of 30 features")
    expect(page.locator(".heatmap .added").first).to_be_visible()


def test_a_slow_solve_shows_its_iterates_and_is_overtaken(open_app):
    page = open_app("?data=digits&solver=paper&mu1=5&mu2=4&lambda1=1&lambda2=0.02")
    replies = []
    page.on("response", lambda reply: "/live/frame/" in reply.url and replies.append(reply))
    # The second step comes as soon as an iterate of the first is drawn.
    page.evaluate("""() => new Promise(resolve => {
        const input = document.querySelector("#slider-mu1");
        const step = () => { input.stepUp(); input.dispatchEvent(new Event("input")); };
        const watcher = new MutationObserver(() => {
            if (!document.querySelector(".board .status .busy")) return;
            watcher.disconnect();
            resolve(step());
        });
        watcher.observe(document.querySelector(".board .status"), {subtree: true, attributes: true});
        input.dispatchEvent(new PointerEvent("pointerdown"));
        step();
        setTimeout(resolve, 60000);
    })""")
    expect(page.locator('.board[data-state="settled"]')).to_have_attribute("data-values", re.compile('"mu1":8'))
    seen = {(reply.request.post_data_json["values"]["mu1"], reply.json()["finished"]) for reply in replies}
    assert seen == {(6.3, False), (8, False), (8, True)}


def test_two_visitors_get_their_own_frames_and_a_handle_lapses(open_app, tmp_path):
    first, second = open_app(), open_app()
    (tmp_path / "own.csv").write_bytes(table_csv(names=("<b>x</b>", "y", "z", "a", "b")))
    upload(first, tmp_path / "own.csv")
    expect(first.locator(".feature", has_text="<b>x</b>").first).to_be_visible()
    with first.expect_request("**/live/frame/*") as asked:
        nudge(first, "share", 1)
    nudge(second, "share", 2)
    assert "<b>x" in board(first, share=0.01).inner_text()
    assert "<b>x" not in board(second, share=0.02).inner_text()

    def status(url, body):
        reply = second.request.post(url, data=body)
        assert list(reply.json()) == ["error"]
        return reply.status

    url, body = asked.value.url, asked.value.post_data
    off_the_grid = json.dumps(json.loads(body) | {"values": {"mu1": 0.123}})
    assert [status(url, each) for each in (b"{", b"[" * 9000, b" " * 40_000, off_the_grid)] == [400] * 4
    assert status(url + "x", body) == 410
    with first.expect_response("**/live/frame/*"):
        first.get_by_text("Both solvers").click()
    settle(first)
    assert status(url, body) == 410


def test_under_a_base_path_the_board_outlives_its_server(browser):
    command = [*APP, "--server.baseUrlPath=class/one"]
    with browser.new_context() as context:
        page = context.new_page()
        with served(command) as server:
            page.goto(f"{server.url}/class/one/?data=regions&share=0.1")
            expect(page).to_have_url(re.compile("mu1="), timeout=90_000)
            board(page, share=0.1)
        nudge(page, "share", 1)
        expect(page.locator(".board")).to_contain_text("connection to the server is lost")
        with served(command, port=server.port):
            expect(page.locator(".board")).not_to_contain_text("connection to the server is lost")
            nudge(page, "mu1", 1)
            expect(board(page, share=0.11).locator(".status")).to_contain_text("Certified")


def test_on_a_phone_a_slider_stays_beside_the_board(open_app):
    page = open_app()
    expect(page.locator(".dock")).to_be_hidden()
    page.set_viewport_size({"width": 390, "height": 844})
    page.get_by_label("The slider to show").select_option("Trust in given labels λ₁")
    page.locator("#slider-docked-lambda1").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"lambda1=1\.25&"))
    expect(page.locator(".board")).to_have_attribute("data-values", re.compile(r'"lambda1":1\.25'))
    page.locator("#slider-docked-lambda1").press("Home")
    expect(page.locator(".advice button")).to_be_in_viewport(ratio=1)
    page.locator(".finer").scroll_into_view_if_needed()
    page.locator(".advice button").click()
    expect(page).to_have_url(re.compile("lambda1=1&"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_the_script_of_a_run_finds_an_upload_of_any_name(open_app, tmp_path):
    file = tmp_path / 'it\'s "own" \\\\ 100%22;\r\né😀.csv'
    file.write_bytes(table_csv(90, names=("x", "y", "z", "a [label]", '"b ""é"" \\ [label]"')))
    page = open_app("?view=download")
    upload(page, file)
    expect(page.get_by_test_id("stMain").get_by_text("90 rows, 3 features").first).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this run").click()
    ZipFile(download.value.path()).extractall(tmp_path)
    written = json.loads((tmp_path / "settings.json").read_text())
    printed = json.loads(subprocess.check_output([sys.executable, "repeat.py"], cwd=tmp_path))
    assert (written["data"], written["objective"]) == (file.name, pytest.approx(printed["objective"]))
