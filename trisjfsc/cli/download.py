"""The command that gets a pretrained encoder, and the question by which the other commands offer that."""

import argparse
import sys
from collections.abc import Callable

from trisjfsc.data import DataError
from trisjfsc.data.pretrained.encoders import KINDS, DownloadNeeded, allowed_encoder, download_encoder
from trisjfsc.data.progress import progress_bar

SUMMARY = "download the encoder for sentence embeddings or for pictures"


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("kind", choices=list(KINDS), help="what the encoder embeds; both need the extra pretrained")


def run(options: argparse.Namespace) -> None:
    _download(options.kind)
    encoder, folder = allowed_encoder(KINDS[options.kind])
    print(f"{encoder} is in {folder}.")


def asking_to_download(work: Callable[[], None]) -> None:
    """Do the work. If it lacks an encoder, a person at the terminal is asked, and it starts again."""
    while True:
        try:
            return work()
        except DownloadNeeded as need:
            if not _is_agreed(need.text):
                raise DataError(f"{need.text} To allow that, run: trisjfsc download {need.kind}") from None
            _download(need.kind)


def _is_agreed(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(f"{question} Download it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _download(kind: str) -> None:
    with progress_bar() as progress:
        download_encoder(kind, progress)
