"""The app's waits in Chromium: for one visitor, and for a class. `benchmarks.speed` runs these."""

import json
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.common import DATA, dataset, print_table
from benchmarks.driving import APP, chromium, nudge, served, settle, upload
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.export import dataset_csv

CHARTS = ("objective", "gap", "terms", "W", "M")
MOVES, VISITORS, ROUNDS = 8, 20, 3
PAPER_FOLDER = str(DATA / "paper")

# From the next key release until the page has run, and a frame is painted with all five charts changed.
_STOPWATCH = """keys => {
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
_FIGURES = """keys => Object.fromEntries(keys.map(key => {
    const {data, layout} = document.querySelector(`.st-key-${key} .js-plotly-plot`);
    return [key, JSON.parse(JSON.stringify({data, layout: {...layout, template: undefined, width: undefined}},
        (name, value) => name.startsWith("_") ? undefined : value))];
}))"""


def latency() -> None:
    with chromium() as browser, TemporaryDirectory() as folder:
        with served(TRISJFSC_DATA=PAPER_FOLDER) as server:
            page = _opened(browser, f"{server.url}/?data=emotions&mu1=1&mu2=0.8&lambda1=1&lambda2=0.05")
            frames, waits = [page.evaluate(_FIGURES, CHARTS)], {"Explore": list[float]()}
            for move in range(MOVES):
                waits["Explore"].append(_timed_move(page, ("mu1", "mu2")[move % 2]))
                frames.append(page.evaluate(_FIGURES, CHARTS))
            page.close()
        charts = Path(folder) / "charts.json"
        charts.write_text(json.dumps(frames), encoding="utf-8")
        bare = [*APP[:-1], str(Path(__file__).with_name("bare_page.py")), "--server.address=127.0.0.1"]
        with served([*bare, "--runner.postScriptGC=false"], CHARTS=str(charts)) as server:
            page = _opened(browser, server.url)
            waits["A bare page"] = [_timed_move(page, "mu1") for _ in range(MOVES)]
    rows = ([name, f"{np.median(seconds):.2f}", f"{max(seconds):.2f}"] for name, seconds in waits.items())
    print_table(f"{MOVES} slider moves to new settings, on Emotions", ["Page", "Median, s", "Worst, s"], rows)


def classroom() -> None:
    with chromium() as browser, TemporaryDirectory() as folder, served(TRISJFSC_DATA=PAPER_FOLDER) as server:
        process = psutil.Process(server.pid)
        pages = [_visitor(browser, server.url, Path(folder), number) for number in range(VISITORS)]
        waits, memory, worked = [], [], sum(process.cpu_times()[:2])
        for _ in range(ROUNDS):
            for page in pages:
                page.evaluate(_STOPWATCH, ["objective"])
                page.locator(".st-key-share").get_by_role("slider").focus()
            for page in pages:
                page.keyboard.press("ArrowRight")
            waits += [page.evaluate("window.waited") for page in pages]
            memory.append(process.memory_info().rss / 1e6)
        worked = sum(process.cpu_times()[:2]) - worked
        seen = [set(re.findall(r"visitor(\d+)", page.inner_text("body"))) for page in pages]
        errors = sum(page.get_by_test_id("stException").count() for page in pages)
        for page in pages:
            page.context.close()
        rows = {
            "Wait, median / worst": f"{np.median(waits):.1f} s / {max(waits):.1f} s",
            "Server's processor time for a move": f"{worked / len(waits):.2f} s",
            "Errors": errors,
            "Visitors who saw their own data, and no other": sum(names == {str(n)} for n, names in enumerate(seen)),
            "Server's memory after each round": f"{', '.join(f'{size:.0f}' for size in memory)} MB",
            "Server's load during a long solve, and after its visitor left": _abandon(browser, server.url, process),
        }
    print_table(f"{VISITORS} visitors move the noise slider at once, {ROUNDS} times", ["", ""], rows.items())


def _opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    settle(page)
    return page


def _timed_move(page: Page, key: str) -> float:
    page.evaluate(_STOPWATCH, CHARTS)
    nudge(page, key, 1)
    seconds = page.evaluate("window.waited")
    settle(page)
    return seconds


def _visitor(browser: Browser, url: str, folder: Path, number: int) -> Page:
    """A visitor who has uploaded other rows of Emotions than the rest, under label names of their own."""
    data = dataset("emotions").take(np.random.default_rng(number).permutation(593)[:550])
    names = [f"visitor{number} {name}" for name in "abcdef"]
    file = folder / f"visitor{number}.csv"
    file.write_bytes(dataset_csv(from_arrays(data.X, data.Y, label_names=names)))
    page = _opened(browser, url)
    upload(page, file)
    page.get_by_text(f"{file.name}: 550 rows").wait_for()
    settle(page)
    return page


def _abandon(browser: Browser, url: str, process: psutil.Process) -> str:
    page = browser.new_page()
    page.goto(f"{url}/?data=langlog&solver=paper")
    page.get_by_text("the paper's solver").first.wait_for(timeout=120_000)
    during = process.cpu_percent(1)
    page.context.close()
    time.sleep(3)
    return f"{during:.0f}% and {process.cpu_percent(2):.0f}% of a core"
