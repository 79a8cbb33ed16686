"""Tying a worker's life to that of the process which started it. This module is quick to import."""

import os
import signal
import threading
import time
from contextlib import suppress

import psutil

CHECK_SECONDS = 0.25


def end_with_parent(parent_id: int) -> None:
    """End this process when the parent has ended, even by SIGKILL. Ctrl-C is left to the parent, which gets it too."""

    def watch() -> None:
        # Not by reading standard input: on Windows, a pending read there hangs the import of NumPy and SciPy.
        with suppress(psutil.Error):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(CHECK_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
