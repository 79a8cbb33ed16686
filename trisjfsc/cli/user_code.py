"""Importing the modules that hold a user's methods."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


class Importer:
    """Gives each file its own code and its own neighbours, even where two folders use the same names."""

    def __init__(self) -> None:
        self._folders: set[Path] = set()

    def module(self, where: str) -> ModuleType:
        """From ``file.py``, or from the name of a module that is installed or in the working folder."""
        if not where.endswith(".py"):
            self._enter(Path.cwd())
            return importlib.import_module(where)
        path = Path(where).resolve(strict=True)
        self._enter(path.parent)
        name = path.stem.replace(".", "_")
        while name in sys.modules:
            if _file(sys.modules[name]) == path:
                return sys.modules[name]
            name += "_"  # as for select.py, whose name Python's own module has
        spec = importlib.util.spec_from_file_location(name, path)
        if not (spec and spec.loader):
            raise ImportError(f"{path} is no Python source.")
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _enter(self, folder: Path) -> None:
        """Search this folder first, and forget the namesakes of its modules that came from earlier ones."""
        own = {path.stem for path in folder.iterdir()}
        for name in list(sys.modules):
            if (top := name.partition(".")[0]) in own:
                places = [other / each for other in self._folders - {folder} for each in (top, f"{top}.py")]
                if any(map(_file(sys.modules[name]).is_relative_to, places)):
                    del sys.modules[name]
        self._folders.add(folder)
        sys.path[:] = dict.fromkeys([str(folder), *sys.path])
        importlib.invalidate_caches()


def _file(module: ModuleType) -> Path:
    return Path(getattr(module, "__file__", None) or "")
