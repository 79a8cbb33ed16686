"""The entry point of the trisjfsc command."""

import signal
import sys


def run() -> int:
    # The imports take seconds, and compiled modules turn a KeyboardInterrupt into other errors.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":  # redirected output would get the system's code page, which may have no λ
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from trisjfsc.cli import main

    try:
        signal.signal(signal.SIGINT, handler)
        return main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(run())
