"""Finished jobs on disk, in the `cells/` of a run's folder. Each is saved as it ends; errors are not saved.

A job is one JSON file of `format`, `inputs` and `result`, named by the first 32 digits of a hash of its inputs. These
are the data, its groups, the split, seed, noise, `top` and arguments, and the code: the method's own with the functions
and values of the user's that it reaches, this library's source, and the versions of what it calls. So a job of other
code, or of an earlier release, stays in the folder but is computed again. A file that a method reads is not covered.

The result has the processor `seconds`, and the `records` of a `Measurement` or the `best` arguments of a search. The
format is 2. In 1, records lack the `auc` and a selector's `choice`.

After Ctrl-C, SIGTERM, a killed worker or a closed cluster, the same run resumes. Workers end with their run, even after
SIGKILL. If Dask gives up on a job, the others are finished first.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trisjfsc.data.dataset import digest
from trisjfsc.data.outputs import check_folder, write_atomically

FORMAT = 2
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
