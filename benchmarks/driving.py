"""Starting a server on loopback, and using the app in Chromium. The browser tests share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

APP = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).resolve().parents[1] / "app.py")]
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PATIENCE_SECONDS = 120

# After a control has reported, the page still looks finished until the server answers. So the socket is watched too.
_WATCH_SOCKET = """() => {
    if (!window.lastMessage) {
        const send = WebSocket.prototype.send, heard = () => { window.lastMessage = performance.now(); };
        WebSocket.prototype.send = function (message) {
            window.lastMessage = Infinity;
            this.addEventListener("message", heard);
            send.call(this, message);
        };
    }
    window.lastMessage = Math.max(window.lastMessage ?? 0, performance.now());
}"""
_SETTLED = """quiet => {
    const state = document.querySelector('[data-testid="stApp"]')?.dataset.testScriptState;
    const charts = [...document.querySelectorAll('[data-testid="stPlotlyChart"]')];
    return state === "notRunning" && performance.now() - (window.lastMessage ?? 0) > quiet
        && document.querySelector('[data-testid="stElementContainer"]')
        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"], [data-testid$="IconSpinner"]')
        && [...document.querySelectorAll('[class*="st-key-live_"]')].every(at => at.querySelector(".sliders, .live"))
        && !document.querySelector('.sliders[data-pending], .live[data-state="solving"]')
        && charts.every(chart => chart.querySelector(".main-svg"));
}"""
_QUIET_MILLISECONDS = 150  # one run may follow another, as after an upload or several key presses


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    pid: int


@contextmanager
def served(
    command: Sequence[str] = APP, folder: Path | None = None, port: int = 0, **environment: str
) -> Iterator[Server]:
    """Run a Streamlit server on this loopback port, or a free one."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen(
        [*command, *options], cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", port, process.pid)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=[LOOPBACK_ONLY]) as browser,
    ):
        yield browser


def settle(page: Page) -> None:
    """Wait until the page has finished running, and its charts are drawn."""
    page.evaluate(_WATCH_SOCKET)
    page.wait_for_function(_SETTLED, arg=_QUIET_MILLISECONDS, polling=50, timeout=1000 * PATIENCE_SECONDS)


def nudge(page: Page, key: str, steps: int) -> None:
    """Move the slider with this key, by keyboard."""
    thumb = page.locator(f"#slider-{key}").or_(page.locator(f".st-key-{key}").get_by_role("slider"))
    for _ in range(abs(steps)):
        thumb.press("ArrowRight" if steps > 0 else "ArrowLeft")


def on_board(page: Page, x: int, y: int) -> tuple[float, float]:
    """Where a place of the Playground's first board, in its steps, lies in the window."""
    across, down = page.locator(".playground .edge").first.evaluate(
        """(edge, [x, y]) => {
            const at = new DOMPoint(x, edge.height.baseVal.value - y).matrixTransform(edge.getScreenCTM());
            return [at.x, at.y];
        }""",
        [x, y],
    )
    return across, down


def upload(page: Page, *files: Path) -> None:
    page.locator(".st-key-files input[type=file]").set_input_files(list(files))


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
