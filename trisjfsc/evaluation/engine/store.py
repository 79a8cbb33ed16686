"""Finished jobs on disk: one JSON file each, named by a hash of all that its result depends on.

That includes the code. A job of other code has another name, so it is neither reused nor replaced.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trisjfsc.data.dataset import digest
from trisjfsc.data.export import write_atomically
from trisjfsc.data.outputs import check_folder

FORMAT = 2  # of the files' layout. In 1, records lack the "auc" and what a selector chose
CELLS = "cells"  # the store's name within an output folder


class Store:
    def __init__(self, folder: Path) -> None:
        check_folder(folder, {})
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    @property
    def how_to_resume(self) -> str:
        return f"The finished jobs are kept in {self._folder}. Run the same again to resume."

    def load(self, inputs: Mapping[str, Any]) -> dict[str, Any] | None:
        """The result saved for these inputs. A damaged file, or one of another format, counts as none."""
        try:
            saved = json.loads(self._path(inputs).read_bytes())
            return saved["result"] if saved["format"] in (1, FORMAT) else None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def save(self, inputs: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        """Write the whole file or none of it, even if the process is killed."""
        content = json.dumps({"format": FORMAT, "inputs": inputs, "result": result})
        write_atomically(self._path(inputs), content.encode())

    def _path(self, inputs: Mapping[str, Any]) -> Path:
        return self._folder / f"{digest(json.dumps(inputs, sort_keys=True))[:32]}.json"
