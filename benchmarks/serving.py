"""The live board's waits in Chromium, beside a bare Streamlit page. Run it on an idle machine.

python -m benchmarks.serving [latency] [processor] [arrival]
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import BrowserContext, Page

from benchmarks.common import DATA, dataset, print_table, run_sections
from benchmarks.driving import APP, Server, chromium, nudge, served, settle, upload
from trisjfsc import kiosk_demo, make_trial
from trisjfsc.evaluation.settings import SETTINGS, Settings
from trisjfsc.model import Problem, solve

ROOT = Path(__file__).resolve().parents[1]
BARE_CHARTS = ("objective", "gap", "terms", "W", "M")
# Each slider in turn, to settings that no earlier move or path has solved.
MOVES = [("share", 1), ("mu1", -1), ("mu2", -1), ("lambda1", 1), ("lambda2", 1)] * 3

# From the next key release until the page has run, and a frame is painted with all five charts changed.
_BARE_STOPWATCH = """keys => {
    const drawn = key => JSON.stringify(document.querySelector(`.st-key-${key} .js-plotly-plot`)
        ?._fullData?.map(trace => [trace.y, trace.z]));
    const before = keys.map(drawn), app = document.querySelector('[data-testid="stApp"]');
    const changed = (key, place) => ![undefined, before[place]].includes(drawn(key));
    window.waited = new Promise(resolve => addEventListener("keyup", () => {
        const start = performance.now(), timer = setInterval(() => {
            if (app.dataset.testScriptState !== "notRunning" || !keys.every(changed)) return;
            clearInterval(timer);
            requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
        }, 15);
    }, {once: true, capture: true}));
}"""
# One step of a held slider: the seconds until the first frame, and the certified one, have been painted.
HELD_STEP = """async ([key, steps]) => {
    const board = document.querySelector(".board"), input = document.querySelector(`#slider-${key}`);
    const before = board.dataset.values;
    const painted = holds => new Promise(resolve => {
        const watcher = new MutationObserver(() => {
            if (!holds()) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
        });
        watcher.observe(board, {attributes: true});
    });
    const isNew = () => board.dataset.values !== before;
    const waits = [painted(isNew), painted(() => isNew() && board.dataset.state === "settled")];
    input.dispatchEvent(new PointerEvent("pointerdown"));
    const start = performance.now();
    input.stepUp(steps);
    input.dispatchEvent(new Event("input"));
    return Promise.all(waits);
}"""


@dataclass(frozen=True)
class Client:
    """Asks for frames as a visitor's board does."""

    port: int
    path: str
    values: dict[str, float]

    def drag(self) -> list[tuple[float, dict[str, float]]]:
        """For each of `MOVES`, the seconds until its certified frame has come, and the sliders' values."""
        connection, values, waits = HTTPConnection("127.0.0.1", self.port), dict(self.values), []
        layout = None  # as in a drag, the first frame's is held
        for key, steps in MOVES:
            options = SETTINGS[key].options
            values = values | {key: options[options.index(values[key]) + steps]}
            started, frame = time.perf_counter(), {"finished": False}
            while not frame["finished"]:
                body = json.dumps({"task": "frame", "values": values, "layout": layout}).encode()
                connection.request("POST", self.path, body)
                frame = json.load(connection.getresponse())
            layout = frame["layout"]
            waits.append((time.perf_counter() - started, values))
        return waits


def latency() -> None:
    def row(name: str) -> list[object]:
        is_file = (DATA / "wild" / name).is_file()
        page = _opened(context, f"{server.url}/?data={'kiosk' if is_file else name}")
        if is_file:
            _upload(page, DATA / "wild" / name)
            wait_for_extras(page)
        first, certified = np.transpose([page.evaluate(HELD_STEP, move) for move in MOVES])
        page.close()
        medians = map(np.median, (first, certified, certified[[key == "share" for key, _ in MOVES]]))
        return [name, *(f"{each:.3f} s, {each / bare:.3f}" for each in medians)]

    bare = bare_seconds()
    with _app() as (server, context):
        _opened(context, f"{server.url}/?data=regions").wait_for_timeout(6000)  # the server starts its worker
        title = f"From input to paint: medians of {len(MOVES)} steps, and their share of the bare page's {bare:.2f} s"
        sets = ["kiosk", "emotions", "yeast", "scene", "birds", "cooking-train.jsonl"]
        print_table(title, ["Set", "First frame", "Certified", "Certified, of the noise's steps"], map(row, sets))


def processor() -> None:
    def row(name: str) -> list[object]:
        client, page = _client(server, context, f"data={name}")
        before = _processor_seconds(server)
        positions = [values for _, values in client.drag()]
        move = (_processor_seconds(server) - before) / len(MOVES)
        before = _processor_seconds(server)
        nudge(page, "mu1", 1)
        wait_for_extras(page)
        release = _processor_seconds(server) - before
        page.close()
        alone = np.mean([_solve_seconds(name, values) for values in positions])
        return [name, f"{1e3 * move:.0f}", f"{1e3 * alone:.0f}", f"{move / alone:.2f}", f"{1e3 * release:.0f}"]

    header = ["Set", "A move, ms", "Its solve alone, ms", "Ratio", "A release, with its curves, ms"]
    with _app() as (server, context):
        print_table("The server's processor time", header, map(row, ["kiosk", "emotions"]))


def arrival() -> None:
    def seconds(query: str, *files: Path) -> float:
        """From opening the address until the heatmaps have cells. An upload follows as soon as its box is there."""
        page, started = context.new_page(), time.perf_counter()
        page.goto(f"{server.url}/?{query}")
        if files:
            _upload(page, *files)
        page.locator(".heatmaps:not(.stale) .cells rect").first.wait_for()
        waited = time.perf_counter() - started
        page.close()
        return waited

    with _app() as (server, context):
        seconds("data=regions")  # the browser fetches Streamlit, and the server imports the pages
        waits = {"demo": seconds("data=kiosk"), "langlog": seconds("data=langlog")}
        for name in ("enron", "medical"):
            waits[name] = seconds("", *(DATA / "wild" / f"{name}.{kind}" for kind in ("arff", "xml")))
    rows = ([name, f"{wait:.1f}", f"{wait / waits['demo']:.1f}"] for name, wait in waits.items())
    print_table("The first picture", ["Set", "Seconds", "Over the demo's"], rows)


@cache
def bare_seconds() -> float:
    """The median wait for a slider move on the bare page."""
    command = [*APP[:-1], str(ROOT / "benchmarks" / "bare_page.py"), "--runner.postScriptGC=false"]
    with chromium() as browser, served(command, ROOT) as server:
        page, waits = browser.new_page(viewport={"width": 1440, "height": 900}), []
        page.goto(server.url)
        page.locator(".st-key-M .main-svg").first.wait_for(timeout=120_000)
        for _ in range(8):
            settle(page)
            page.evaluate(_BARE_STOPWATCH, BARE_CHARTS)
            nudge(page, "frame", 1)
            waits.append(page.evaluate("window.waited"))
    return float(np.median(waits))


@contextmanager
def _app() -> Iterator[tuple[Server, BrowserContext]]:
    with chromium() as browser, served(TRISJFSC_DATA=str(DATA / "paper")) as server:
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.set_default_timeout(120_000)
        yield server, context


def _opened(context: BrowserContext, url: str, page: Page | None = None) -> Page:
    page = page or context.new_page()
    page.goto(url)
    wait_for_extras(page)
    return page


def _upload(page: Page, *files: Path) -> None:
    """Until the demo's heatmaps have given way to the files'."""
    upload(page, *files)
    page.locator("#settings-line", has_text=files[0].name).wait_for(state="attached")
    page.locator(".feature", has_text="passers-by").first.wait_for(state="detached")


def wait_for_extras(page: Page) -> None:
    """Until the curves against noise and the decoy test are done, or wait for a request."""
    settle(page)
    page.wait_for_function(
        """() => document.querySelector(".noise .overlay:not([hidden])")
            || document.querySelector('.noise[data-finished="true"]')
            && document.querySelector(".caution")?.innerText.includes("decoys")"""
    )


def _client(server: Server, context: BrowserContext, query: str) -> tuple[Client, Page]:
    page = context.new_page()
    with page.expect_request("**/live/frame/*") as asked:
        _opened(context, f"{server.url}/?{query}", page)
    question: Any = asked.value.post_data_json
    return Client(server.port, asked.value.url.removeprefix(server.url), question["values"]), page


def _processor_seconds(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


def _solve_seconds(name: str, values: dict[str, float]) -> float:
    """The least of three unwatched solves, given the graph."""
    settings = Settings.from_keys(values)
    trial = make_trial(kiosk_demo() if name == "kiosk" else dataset(name), settings.noise)
    problem = Problem(trial.X_train, trial.Y_train)
    return min(solve(problem, settings.parameters).seconds for _ in range(3))


if __name__ == "__main__":
    run_sections(latency, processor, arrival)
