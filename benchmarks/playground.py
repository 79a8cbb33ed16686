"""The Playground's waits in Chromium, beside a bare Streamlit page; its server's work; and its scenes' scores.

python -m benchmarks.playground [latency] [processor] [scenes]
"""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.common import print_table, run_sections
from benchmarks.driving import PATIENCE_SECONDS, chromium, on_board, served, settle
from benchmarks.serving import bare_seconds
from trisjfsc.teaching.playground import scenes as playground_scenes
from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.outcome import outcome_of
from trisjfsc.teaching.playground.scenes import OPENING, SCENES, clean_sketch
from trisjfsc.teaching.playground.sketch import MOST_POINTS, MOST_USELESS, RIVALS, Sketch, knob_steps
from trisjfsc.ui.playground.desk import Desk

REPEATS = 9
SEEDS = range(10, 30)  # of the points' places; the scenes were set up on others
SKETCHES = {
    "Opening scene": SCENES[OPENING].sketch,
    "Largest sketch": replace(clean_sketch("lines", 0, MOST_POINTS), n_labels=3, n_useless=MOST_USELESS),
}

# From the next event of this kind until both methods' regions, and then the audit, have been painted.
_STOPWATCH = """kind => {
    const root = document.querySelector(".playground");
    const painted = (start, stages) => new Promise(resolve => {
        const watcher = new MutationObserver(() => {
            if (!stages.includes(root.dataset.stage)) return;
            watcher.disconnect();
            setTimeout(() => resolve((performance.now() - start) / 1000));
        });
        watcher.observe(root, {attributeFilter: ["data-stage"]});
    });
    window.waited = new Promise(resolve => addEventListener(kind, ({timeStamp}) => {
        resolve(Promise.all([painted(timeStamp, ["auditing", "done"]), painted(timeStamp, ["done"])]));
    }, {once: true, capture: true}));
}"""


def latency() -> None:
    """Run it on an idle machine."""

    def row(sketch: str, action: str) -> list[object]:
        page.goto(f"{server.url}/playground?sketch={write_key(SKETCHES[sketch])}")
        settle(page)
        # No sketch comes twice, so no answer is remembered.
        first = REPEATS * list(ACTIONS).index(action)
        waits = [ACTIONS[action](page, *point[:2]) for point in SKETCHES[sketch].points[first : first + REPEATS]]
        return [sketch, action, *(f"{each:.3f} s, {each / bare:.3f}" for each in np.median(waits, axis=0))]

    bare = bare_seconds()
    with chromium() as browser, served() as server:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        title = f"From input to paint: medians of {REPEATS} actions, and their share of the bare page's {bare:.2f} s"
        rows = (row(sketch, action) for sketch in SKETCHES for action in ACTIONS)
        print_table(title, ["Sketch", "Action", "Regions, vote and accuracy", "With the audit"], rows)


def processor() -> None:
    def milliseconds(sketch: Sketch, task: str, rival: str = "Ridge") -> str:
        knob, seconds = RIVALS[rival], []
        for _ in range(REPEATS):
            place, points = next(unused), list(sketch.points)
            points[place % len(points)] = points[place % len(points)]._replace(x=place)
            moved = replace(sketch, points=tuple(points), rival=rival, knob=knob.start if knob else 0)
            start = time.process_time()
            json.dumps(Desk()({"task": task, "sketch": moved.to_dict()}))
            seconds.append(time.process_time() - start)
        return f"{1e3 * np.median(seconds):.0f}"

    unused = iter(range(MOST_POINTS))
    rows = (
        [name, *(milliseconds(sketch, "frame", rival) for rival in RIVALS), milliseconds(sketch, "audit")]
        for name, sketch in SKETCHES.items()
    )
    print_table("The server's processor time after a point has moved, in ms", ["Sketch", *RIVALS, "Audit"], rows)


def scenes() -> None:
    def scores(sketch: Sketch) -> list[float]:
        best = max(outcome_of(replace(sketch, knob=step)).rival.accuracy for step in knob_steps(sketch.rival))
        return [outcome_of(sketch).model.accuracy, outcome_of(sketch).rival.accuracy, best]

    def row(name: str) -> list[object]:
        others = np.array([scores(each[name].sketch) for each in redrawn])
        cells = (
            f"{own:.1%} ({mean:.1%})" for own, mean in zip(scores(SCENES[name].sketch), others.mean(0), strict=True)
        )
        return [SCENES[name].title, *cells, (others[:, 0] > others[:, 1]).sum()]

    redrawn = list(map(playground_scenes.scenes, SEEDS))
    header = ["Scene", "TriS-JFSC", "Rival", "Rival at its best on the clean points", f"Wins of {len(SEEDS)}"]
    print_table(f"Clean points predicted rightly (and the mean of {len(SEEDS)} other draws)", header, map(row, SCENES))


def _timed(page: Page, event: str, act: Callable[[], object]) -> Any:
    settle(page)
    page.evaluate(_STOPWATCH, event)
    act()
    return page.evaluate("window.waited")


def _clicking(tool: str, event: str) -> Callable[[Page, int, int], Any]:
    def click(page: Page, x: int, y: int) -> Any:
        page.get_by_role("button", name=tool, exact=True).click()
        return _timed(page, event, lambda: page.mouse.click(*on_board(page, x, y)))

    return click


def _drag(page: Page, x: int, y: int) -> Any:
    page.mouse.move(*on_board(page, x, y))
    page.mouse.down()
    waits = _timed(page, "pointermove", lambda: page.mouse.move(*on_board(page, x + 7, y + 7)))
    page.mouse.up()
    return waits


ACTIONS: dict[str, Callable[[Page, int, int], Any]] = {
    "Flip": _clicking("Flip or drag", "pointerup"),
    "Drag": _drag,
    "Erase": _clicking("Erase", "pointerdown"),
    "Throw": _clicking("Throw", "pointerup"),
    "Slider": lambda page, *_: _timed(page, "input", lambda: page.press("#sketch-lambda2", "ArrowLeft")),
    "Spoil at random": lambda page, *_: _timed(page, "click", page.get_by_role("button", name="at random").click),
}

if __name__ == "__main__":
    run_sections(latency, processor, scenes)
