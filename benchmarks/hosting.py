"""A shared server's waits and memory, and how soon its work stops. Run it on an idle machine.

python -m benchmarks.hosting [classroom] [memory] [stopping] [long_tail] [long_tail_pages]

TRISJFSC_BENCHMARK_VISITORS gives the class another size than twenty.
"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import numpy as np
import psutil

from benchmarks.common import DATA, dataset, print_table, run_sections
from benchmarks.driving import Server, chromium, served, upload
from benchmarks.generated_data import long_tail as long_tail_file
from benchmarks.serving import bare_seconds
from benchmarks.visitor import Visitor, visiting
from trisjfsc.evaluation.sampling import sample_rows
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS

VISITORS, ROWS = int(os.environ.get("TRISJFSC_BENCHMARK_VISITORS", "20")), 500
STEPS, REACH = 15, 5  # of a drag at least; and the most by which a slider leaves its start
RECONNECT_SECONDS = 120  # for which Streamlit keeps the session of a closed tab
QUIET_LOAD, TICK_SECONDS = 0.25, 0.1
HEAVY = {
    "Audit, Yeast": ("suspects", "data=yeast"),
    "AutoTriSJFSC, Scene": ("model", "data=scene"),
    "Decoys, Scene": ("features", "data=scene"),
    "Baselines, Scene": ("compare", "data=scene&comparison=methods"),
    "Robustness, Yeast": ("robustness", "data=yeast"),
    "Compression, CAL500": ("compression", "data=cal500"),
}


def _explore(visitor: Visitor) -> None:
    visitor.open()
    for share in (0.0, 0.1, 0.2, 0.3):
        visitor.ask_board(share=share)
    visitor.ask_board("path", slider="share")
    visitor.ask_board("evidence")


def _playground(visitor: Visitor) -> None:
    visitor.open("playground")
    for lane, task in (("frame", "frame"), ("extra", "audit")):
        visitor.ask("playground", lane, task=task, sketch=visitor.script("playground")["start"]["sketch"])


def _suspects(visitor: Visitor) -> None:
    visitor.open("suspects")
    visitor.ask("queue", "frame", task="show")


def _report(visitor: Visitor) -> None:
    visitor.open("data", "show=report")
    visitor.press("make_report")


JOBS: dict[str, Callable[[Visitor], None]] = {
    "Explore": _explore,
    "Playground": _playground,
    "Learn": partial(Visitor.open, page="learn"),
    "Data": partial(Visitor.open, page="data"),
    "Features": partial(Visitor.open, page="features"),
    "Suspect rows": _suspects,
    "Model": partial(Visitor.open, page="model"),
    "The report": _report,
    "Robustness, one split": partial(Visitor.open, page="robustness", query="splits=1"),
    "Compare": partial(Visitor.open, page="compare"),
    "Label compression": partial(Visitor.open, page="compression"),
}


def classroom() -> None:
    """Each visitor drags without a pause, on a split of their own and to settings that nobody has solved."""

    def drag(visitor: Visitor, seed: list[int], is_over: Callable[[], bool]) -> list[float]:
        rng, start = np.random.default_rng(seed), visitor.script("board")["values"]
        waits, layout = list[float](), None
        steps = {key: SETTINGS[key].options for key in ("share", *PARAMETERS)}
        places = {key: options.index(start[key]) for key, options in steps.items()}
        near = {key: steps[key][max(place - REACH, 0) : place + REACH] for key, place in places.items()}
        values = {key: float(rng.choice(options)) for key, options in near.items()}
        while len(waits) < STEPS or not is_over():
            key = list(near)[len(waits) % len(near)]
            values[key] = float(rng.choice([each for each in near[key] if each != values[key]]))
            started = time.perf_counter()
            layout = visitor.ask_board("frame", layout=layout, **values)["layout"]  # as in a drag, the first is held
            waits.append(time.perf_counter() - started)
        return waits

    def row(title: str, draggers: list[Visitor], other: Callable[[Visitor], None] | None = None) -> list[str]:
        with _peak_megabytes(server) as peak, visiting(server) as visitor:
            started, job = time.monotonic(), threads.submit(other or (lambda _: None), visitor)
            drags = [threads.submit(drag, each, [n, len(title)], job.done) for n, each in enumerate(draggers)]
            waits = np.concatenate([each.result() for each in drags])
            job.result()
        times = (f"{each:.2f} s, {each / bare:.2f}" for each in np.quantile(waits, [0.5, 0.95, 1]))
        return [title, *times, f"{peak[0]:.0f} MB", f"{time.monotonic() - started:.0f} s"]

    bare = bare_seconds()
    with TemporaryDirectory() as empty, served(TRISJFSC_VECTORS=empty) as server, ExitStack() as tabs:
        threads = tabs.enter_context(ThreadPoolExecutor(VISITORS + 1))
        visitors = [tabs.enter_context(visiting(server)) for _ in range(VISITORS)]
        for seed, visitor in enumerate(visitors):
            visitor.open("", f"data=emotions&seed={seed}")
            visitor.ask_board()
        _until_quiet(server)
        cases = (
            ("One alone", visitors[:1], None),
            (f"{VISITORS} at once", visitors, None),
            (f"{VISITORS - 1}, while one embeds pictures", visitors[1:], _embed_pictures),
        )
        title = f"From a step on Emotions to its certified frame, and its share of the bare page's {bare:.2f} s"
        header = ["Visitors", "Median", "95th percentile", "Worst", "Peak, with the workers", "Lasted"]
        print_table(title, header, (row(*case) for case in cases))


def _embed_pictures(visitor: Visitor) -> None:
    """From the upload until every picture is embedded, and Explore has its frame and its maps."""
    visitor.open()
    visitor.upload("scenes.zip", (DATA / "pictures" / "scenes.zip").read_bytes())
    while any(button.id.endswith("stop_embedding") for button in visitor.drawn("button")):
        time.sleep(2)
        visitor.press()
    visitor.ask_board()
    visitor.ask_board("pictures", look="sunset")


def memory() -> None:
    """Each visitor uploads other rows of Emotions, and does each of the `JOBS`, starting with another."""
    emotions = dataset("emotions")

    def use_every_page(visitor: Visitor, seed: int) -> None:
        rows = emotions.take(sample_rows(len(emotions.Y), ROWS, seed))
        visitor.open()
        visitor.upload(f"rows-{seed}.csv", rows.frame.to_csv(index=False).encode())
        for job in np.roll(list(JOBS), seed):
            JOBS[job](visitor)

    with served() as server:
        listening = _megabytes(server)
        with visiting(server) as first:
            first.open()
            first.ask_board()
            start = _megabytes(server, with_workers=False)
        started = time.monotonic()
        with _peak_megabytes(server) as peak, ExitStack() as tabs, ThreadPoolExecutor(VISITORS) as threads:
            list(threads.map(use_every_page, [tabs.enter_context(visiting(server)) for _ in range(VISITORS)], count()))
        minutes = (time.monotonic() - started) / 60
        time.sleep(RECONNECT_SECONDS + 10)
        row = [f"{size:.0f} MB" for size in (listening, start, peak[0], _megabytes(server))]
    header = ["Before any page", "After its first", "Peak, with its workers", "When all have left", "Minutes for all"]
    print_table(f"{VISITORS} visitors use every page with their own uploads", header, [[*row, f"{minutes:.1f}"]])


def stopping() -> None:
    """Each kind of work is left a second after its progress bar has come."""

    def seconds(page: str, query: str, *, closes_tab: bool) -> str:
        with ExitStack() as tab:
            visitor = tab.enter_context(visiting(server))
            visitor.open("data", f"{query}&seed={int(closes_tab)}")
            _until_quiet(server)
            visitor.begin(page, query)
            visitor.wait_for_progress()
            time.sleep(1)
            tab.close() if closes_tab else visitor.begin("data")
            return f"{_until_quiet(server):.1f} s"

    with served() as server:
        rows = ([name, *(seconds(*at, closes_tab=closes) for closes in (False, True))] for name, at in HEAVY.items())
        print_table("Until the server is idle again", ["Work", "On to another page", "The tab is closed"], rows)


def long_tail() -> None:
    """3,000 tags on 600 rows, in Chromium. The upload follows as soon as the demo's page has its box."""

    def first_picture(query: str, *files: Path) -> tuple[float, float, float]:
        with _peak_megabytes(server) as peak, context.new_page() as page:
            started = time.perf_counter()
            page.goto(f"{server.url}/?{query}")
            if files:
                upload(page, *files)
            page.locator(".heatmaps:not(.stale)", has_text="tag0" if files else "").locator(
                ".cells rect"
            ).first.wait_for()
            return time.perf_counter() - started, peak[1], peak[0]

    with TemporaryDirectory() as folder, chromium() as browser, served() as server:
        (file := Path(folder, "tags.csv")).write_bytes(long_tail_file())
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.set_default_timeout(120_000)
        first_picture("data=regions")  # the browser fetches Streamlit, and the server imports the pages
        _until_quiet(server)
        found = {"The demo": first_picture("data=kiosk"), "The long tail": first_picture("seed=1", file)}
    rows = (
        [name, f"{wait:.1f} s", f"{wait / found['The demo'][0]:.1f}", *(f"{each:.0f} MB" for each in peaks)]
        for name, (wait, *peaks) in found.items()
    )
    print_table("The first picture", ["Data", "Wait", "Over the demo's", "The server's peak", "With its workers"], rows)


def long_tail_pages() -> None:
    """Each of the `JOBS` on the demo, and on 3,000 tags on 600 rows."""

    def cell(visitor: Visitor, job: str) -> str:
        with _peak_megabytes(server) as peak:
            started = time.monotonic()
            JOBS[job](visitor)
        return f"{time.monotonic() - started:.1f} s, {peak[0]:.0f} MB"

    with served() as server, visiting(server) as demo, visiting(server) as tail:
        demo.open()
        tail.open()
        tail.upload("tags.csv", long_tail_file())
        rows = ([job, cell(demo, job), cell(tail, job)] for job in JOBS)
        print_table("The wait, and the peak with the workers", ["Page", "The demo", "The long tail"], rows)


@contextmanager
def _peak_megabytes(server: Server) -> Iterator[list[float]]:
    """Its entries follow the peak of `_megabytes` within the block: with the workers, and without."""
    peak, ended = [_megabytes(server), _megabytes(server, with_workers=False)], Event()

    def watch() -> None:
        while not ended.wait(TICK_SECONDS):
            peak[:] = np.maximum(peak, [_megabytes(server), _megabytes(server, with_workers=False)])

    with ThreadPoolExecutor(1) as thread:
        thread.submit(watch)
        try:
            yield peak
        finally:
            ended.set()


def _processes(server: Server) -> list[psutil.Process]:
    main = psutil.Process(server.pid)
    return [main, *main.children(recursive=True)]


def _megabytes(server: Server, *, with_workers: bool = True) -> float:
    total = 0
    for process in _processes(server)[: None if with_workers else 1]:
        with suppress(psutil.Error):  # a worker may end meanwhile
            total += process.memory_info().rss
    return total / 1e6


def _until_quiet(server: Server) -> float:
    """The seconds until a tick in which the server and its working processes hardly ran."""
    started = time.monotonic()
    while True:
        processes, quiet_since = _processes(server), time.monotonic()
        with suppress(psutil.Error):
            before = sum(sum(process.cpu_times()[:2]) for process in processes)
            time.sleep(TICK_SECONDS)
            if sum(sum(process.cpu_times()[:2]) for process in processes) - before < QUIET_LOAD * TICK_SECONDS:
                return quiet_since - started


if __name__ == "__main__":
    run_sections(classroom, memory, stopping, long_tail, long_tail_pages)
