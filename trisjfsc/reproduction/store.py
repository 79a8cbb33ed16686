"""Finished jobs on disk: one JSON file each, named by a hash of all that its result depends on."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trisjfsc.data.dataset import digest

# Raise it when the files' layout changes, or when the same inputs come to give other results.
FORMAT = 1


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def load(self, inputs: Mapping[str, Any]) -> dict[str, Any] | None:
        """The result saved for these inputs. A damaged file, or one of another format, counts as none."""
        try:
            saved = json.loads(self._path(inputs).read_bytes())
            return saved["result"] if saved["format"] == FORMAT else None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def save(self, inputs: Mapping[str, Any], result: Mapping[str, Any]) -> None:
        """Write the whole file or none of it, even if the process is killed."""
        path = self._path(inputs)
        draft = path.with_suffix(f".{os.getpid()}.part")
        draft.write_text(json.dumps({"format": FORMAT, "inputs": inputs, "result": result}), encoding="utf-8")
        draft.replace(path)

    def _path(self, inputs: Mapping[str, Any]) -> Path:
        return self._folder / f"{digest(json.dumps(inputs, sort_keys=True))[:32]}.json"
