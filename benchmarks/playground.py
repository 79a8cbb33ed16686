"""The Playground's waits in Chromium, beside a bare Streamlit page; its server's work; and its scenes' scores.

python -m benchmarks.playground [latency] [rivals] [processor] [scenes]
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.common import print_table, run_sections
from benchmarks.driving import PATIENCE_SECONDS, Server, chromium, on_board, served, settle
from benchmarks.serving import bare_seconds
from trisjfsc.teaching.playground import scenes as playground_scenes
from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.outcome import outcome_of
from trisjfsc.teaching.playground.scenes import OPENING, SCENES, clean_sketch
from trisjfsc.teaching.playground.sketch import MOST_POINTS, MOST_USELESS, RIVALS, Sketch, knob_steps
from trisjfsc.ui.playground.desk import Desk

REPEATS = 7
AIMING = 200  # ms on the target before a click, in which the page fits ahead. No hand takes 0, but a script does.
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
        first = 2 * REPEATS * list(ACTIONS).index(action)
        aimed, _ = _median_waits(page, server, SKETCHES[sketch], action, range(first, first + REPEATS), AIMING)
        rest = _median_waits(page, server, SKETCHES[sketch], action, range(first + REPEATS, first + 2 * REPEATS), 0)
        return [sketch, action, *(f"{each:.3f} s, {each / bare:.3f}" for each in (aimed, *rest))]

    bare = bare_seconds()
    with _opened() as (page, server):
        title = f"From input to paint: medians of {REPEATS} actions, and their share of the bare page's {bare:.2f} s"
        header = ["Sketch", "Action", f"After aiming for {AIMING} ms", "Without aiming", "And with the audit"]
        print_table(title, header, (row(sketch, action) for sketch in SKETCHES for action in ACTIONS))


def rivals() -> None:
    """A flip in every scene, against every rival."""

    def cell(scene: str, rival: str) -> str:
        knob, first = RIVALS[rival], 6 * list(RIVALS).index(rival)
        sketch = replace(SCENES[scene].sketch, rival=rival, knob=knob.start if knob else 0)
        aims = {AIMING: range(first, first + 3), 0: range(first + 3, first + 6)}
        return " / ".join(f"{_median_waits(page, server, sketch, 'Flip', aims[ms], ms)[0] / bare:.2f}" for ms in aims)

    bare = bare_seconds()
    with _opened() as (page, server):
        title = f"From a click to its paint, over the bare page's {bare:.2f} s: after aiming for {AIMING} ms / without"
        print_table(title, ["Scene", *RIVALS], ([scene, *(cell(scene, each) for each in RIVALS)] for scene in SCENES))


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


@contextmanager
def _opened() -> Iterator[tuple[Page, Server]]:
    with chromium() as browser, served() as server:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.goto(f"{server.url}/playground")
        page.wait_for_timeout(8000)  # the server starts its worker
        yield page, server


def _median_waits(page: Page, server: Server, sketch: Sketch, action: str, points: range, aiming: int) -> Any:
    """Until the regions are painted, and the audit. The points get other numbers, so the server knows no sketch."""
    fresh = tuple(each._replace(number=(each.number + points[0] + 1) % MOST_POINTS) for each in sketch.points)
    page.goto(f"{server.url}/playground?sketch={write_key(replace(sketch, points=fresh))}")
    settle(page)
    waits = [ACTIONS[action](page, *fresh[at % len(fresh)][:2], aiming) for at in points]
    return np.median(waits, axis=0)


def _timed(page: Page, event: str, act: Callable[[], object]) -> Any:
    settle(page)
    page.evaluate(_STOPWATCH, event)
    act()
    return page.evaluate("window.waited")


def _timed_click(page: Page, event: str, place: tuple[float, float], aiming: int) -> Any:
    def click() -> None:
        if aiming:
            page.mouse.move(*place)
            page.wait_for_timeout(aiming)
        page.mouse.click(*place)

    return _timed(page, event, click)


def _clicking(tool: str, event: str) -> Callable[[Page, int, int, int], Any]:
    def click(page: Page, x: int, y: int, aiming: int) -> Any:
        page.get_by_role("button", name=tool, exact=True).click()
        return _timed_click(page, event, on_board(page, x, y), aiming)

    return click


def _spoil(page: Page, x: int, y: int, aiming: int) -> Any:
    page.mouse.move(0, 0)
    box: Any = page.get_by_role("button", name="at random").bounding_box()
    return _timed_click(page, "click", (box["x"] + 9, box["y"] + 9), aiming)


def _drag(page: Page, x: int, y: int, _: int) -> Any:
    page.mouse.move(*on_board(page, x, y))
    page.mouse.down()
    waits = _timed(page, "pointermove", lambda: page.mouse.move(*on_board(page, x + 7, y + 7)))
    page.mouse.up()
    return waits


ACTIONS: dict[str, Callable[[Page, int, int, int], Any]] = {
    "Flip": _clicking("Flip or drag", "pointerup"),
    "Drag": _drag,
    "Erase": _clicking("Erase", "pointerdown"),
    "Throw": _clicking("Throw", "pointerup"),
    "Slider": lambda page, *_: _timed(page, "input", lambda: page.press("#sketch-lambda2", "ArrowLeft")),
    "Spoil at random": _spoil,
}

if __name__ == "__main__":
    run_sections(latency, rivals, processor, scenes)
