"""A shared server's memory, and how soon its work stops. Run it on an idle machine.

python -m benchmarks.hosting [memory] [stopping] [crowding]
"""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

import numpy as np
import psutil

from app import TITLES
from benchmarks.common import DATA, dataset, print_table, run_sections
from benchmarks.driving import Server, served
from benchmarks.visitor import Visitor, visiting
from trisjfsc.evaluation.sampling import sample_rows

VISITORS, ROWS = 20, 500
PAGES = [page for menu in TITLES.values() for page in menu]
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


def memory() -> None:
    """Each visitor uploads other rows of Emotions, drags a slider, and opens every page; Robustness on one split."""
    emotions = dataset("emotions")

    def use_every_page(visitor: Visitor, seed: int) -> None:
        rows = emotions.take(sample_rows(len(emotions.Y), ROWS, seed))
        visitor.open(query="splits=1")
        visitor.upload(f"rows-{seed}.csv", rows.frame.to_csv(index=False).encode())
        visitor.open()
        for share in (0.0, 0.1, 0.2, 0.3):
            visitor.ask_board(share=share)
        visitor.ask_board("path", slider="share")
        visitor.ask_board("evidence")
        for page in np.roll(PAGES, seed):
            visitor.open(page)

    with served() as server:
        listening = _megabytes(server)
        with visiting(server) as first:
            first.open()
            first.ask_board()
            start = _megabytes(server, with_workers=False)
        started, peak = time.monotonic(), 0.0
        with ExitStack() as tabs, ThreadPoolExecutor(VISITORS) as threads:
            visits = [threads.submit(use_every_page, tabs.enter_context(visiting(server)), n) for n in range(VISITORS)]
            while wait(visits, TICK_SECONDS).not_done:
                peak = max(peak, _megabytes(server))
            for visit in visits:
                visit.result()
        minutes = (time.monotonic() - started) / 60
        time.sleep(RECONNECT_SECONDS + 10)
        row = [f"{size:.0f} MB" for size in (listening, start, peak, _megabytes(server))]
    header = [
        "Before any page",
        "After its first page",
        "Peak, with its workers",
        "When all have left",
        "Minutes for all",
    ]
    print_table(f"{VISITORS} visitors use every page with their own uploads", header, [[*row, f"{minutes:.1f}"]])


def stopping() -> None:
    """Each kind of work is left a second after its progress bar has come."""

    def seconds(page: str, query: str, *, closes_tab: bool) -> str:
        with ExitStack() as tab:
            visitor = tab.enter_context(visiting(server))
            visitor.open("data", f"{query}&seed={int(closes_tab)}")
            _until_quiet(server)
            visitor.begin(page)
            visitor.wait_for_progress()
            time.sleep(1)
            tab.close() if closes_tab else visitor.begin("data")
            return f"{_until_quiet(server):.1f} s"

    with served(TRISJFSC_DATA=str(DATA / "paper")) as server:
        rows = ([name, *(seconds(*at, closes_tab=closes) for closes in (False, True))] for name, at in HEAVY.items())
        print_table("Until the server is idle again", ["Work", "On to another page", "The tab is closed"], rows)


def crowding() -> None:
    def median_wait(seed: int) -> str:
        with visiting(server) as visitor:
            visitor.open("", f"data=emotions&seed={seed}")
            ends = [time.perf_counter() for step in range(31) if visitor.ask_board(share=step / 100)]
        return f"{np.median(np.diff(ends)):.3f} s"

    with served(TRISJFSC_DATA=str(DATA / "paper")) as server, ExitStack() as tabs:
        alone = median_wait(0)
        for seed in range(5):
            other = tabs.enter_context(visiting(server))
            other.begin("suspects", f"data=yeast&noise=label&share=0.1&seed={seed}")
            other.wait_for_progress()
        row = [alone, median_wait(1), f"{_megabytes(server):.0f} MB"]
    header = ["Alone", "Beside five audits of Yeast", "The memory then"]
    print_table("A certified frame of Emotions, as a scripted visitor gets it", header, [row])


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
    run_sections(memory, stopping, crowding)
