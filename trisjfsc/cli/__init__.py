"""The trisjfsc command. Each of its commands is a module with a ``SUMMARY``, ``add_arguments`` and ``run``."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack

from trisjfsc.cli import audit, benchmark, download, fit, inspect, predict, report, reproduce, select
from trisjfsc.cli.reading import worded
from trisjfsc.data import DataError
from trisjfsc.evaluation.engine.workers import RunStopped

COMMANDS = (inspect, report, fit, predict, select, audit, reproduce, benchmark, download)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or re.match(r"--\w+\.\w+", words[0]):
        from trisjfsc.ui.launch import serve  # the other commands work without loading Streamlit

        serve(words)
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' names need not fit the terminal's encoding
    try:
        with warnings.catch_warnings(), ExitStack() as at_end:
            at_end.callback(sys.stdout.flush)
            options = _parser().parse_args(words)
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            download.asking_to_download(lambda: options.run(options))
    except BrokenPipeError:  # the reader has enough, as head does. Python would flush again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DataError, OSError, RunStopped) as error:
        print(f"trisjfsc: {worded(error) if isinstance(error, DataError) else error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "trisjfsc",
        description="Without a command, start the app. Options such as --server.port 8600 go to Streamlit.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
