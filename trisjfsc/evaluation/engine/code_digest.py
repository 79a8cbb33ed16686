"""A hash of what a method is: its code, its arguments, and the user's own code and values that it reaches.

No library's hash serves. `joblib.hash` takes a module's function or class by its name, so it misses a change of code,
and it refuses lambdas. cloudpickle holds the code, but gives each class a random id and each set the order of one
process, so nothing would resume; and it misses what a function imports as it runs.
"""

import dis
import importlib
import platform
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from sysconfig import get_path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from trisjfsc.data.dataset import digest

_PACKAGE = Path(__file__).parents[2]
# What a class gains from Python or from being used, and not from its author.
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__", "_abc_impl"}


class CodeDigest:
    """The hash of a function or an estimator.

    Attributes:
        text: Changes whenever the method's code does. It is random if some part cannot be examined.
        own_modules: The modules of the user's that it reaches. Workers may lack them, or hold another version.
    """

    def __init__(self, method: object) -> None:
        self.own_modules: set[ModuleType] = set()
        self._open: list[int] = []
        self._done: dict[int, tuple[object, str]] = {}  # holds each value, so that its id stays its own
        try:
            self.text = self._hashed(method)
        except Exception:  # any object may refuse to be taken apart; such a method is never reused
            self.text = secrets.token_hex(32)

    def _hashed(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes, type(...)):
            return repr(value)
        if id(value) in self._open:
            return f"cycle {self._open.index(id(value))}"
        if id(value) not in self._done:
            self._open.append(id(value))
            self._done[id(value)] = value, digest(type(value).__name__, *map(self._hashed, self._parts(value)))
            self._open.pop()
        return self._done[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple, dict):
            return list(value.items() if isinstance(value, dict) else value)
        if isinstance(value, set | frozenset):
            return sorted(map(self._hashed, value))
        if isinstance(value, np.ndarray):
            return [value.shape, str(value.dtype), value.tolist() if value.dtype.hasobject else digest(value)]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable]
        if isinstance(value, ModuleType):  # as a whole, when it is not known which of its names are used
            return self._module_parts(value, [name for name in vars(value) if not name.startswith("__")])
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, type):
            return self._class_parts(value)
        return self._object_parts(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]  # a decorator holds its function here
        if installed := self._version(function.__globals__.get("__name__")):
            return [installed, function.__qualname__, cells]
        codes = list(_nested(function.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        reached = [*cells, *(function.__globals__[name] for name in names if name in function.__globals__)]
        reached += _imported(codes, function.__globals__.get("__package__"))
        values = [self._module_parts(each, names) if isinstance(each, ModuleType) else each for each in reached]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, vars(function), values]

    def _class_parts(self, kind: type) -> list[Any]:
        if installed := self._version(kind.__module__):
            return [installed, kind.__qualname__]
        # scikit-learn and dataclasses attach objects of their own, which follow from the rest.
        members = {
            name: member
            for name, member in vars(kind).items()
            if name not in _BOOKKEEPING and not name.startswith("__dataclass_") and not name.endswith("_request")
        }
        return [kind.__qualname__, kind.__bases__, sorted(members.items())]

    def _module_parts(self, module: ModuleType, names: list[str], within: tuple[ModuleType, ...] = ()) -> list[Any]:
        if installed := self._version(module.__name__):
            return [installed]
        members = [vars(module)[name] for name in names if name in vars(module)] if module not in within else []
        inner = (*within, module)
        return [self._module_parts(each, names, inner) if isinstance(each, ModuleType) else each for each in members]

    def _object_parts(self, value: Any) -> list[Any]:
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget]
        for wrapped in ("py_func", "__wrapped__"):  # compiled and cached functions, static and class methods
            if hasattr(value, wrapped):
                return [type(value), getattr(value, wrapped)]
        recipe = value.__reduce__() if isinstance(value, np.ufunc) else value.__reduce_ex__(4)
        if isinstance(recipe, str):  # the name of a compiled function
            module = getattr(value, "__module__", None)
            return [recipe, self._version(module) or _source_digest(sys.modules.get(module or ""))]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]

    def _version(self, name: str | None) -> str | None:
        """What tells one version of an installed module from another. None for a module of the user's."""
        package = (name or "").partition(".")[0]
        module = sys.modules.get(name or "")
        if package == _PACKAGE.name:
            return f"{name} {library_digest()}"
        if package in sys.builtin_module_names or _is_installed(module):
            return f"{name} {getattr(sys.modules.get(package), '__version__', '')} {_source_digest(module)}"
        if module and name != "__main__":
            self.own_modules.add(module)
        return None


@cache
def library_digest() -> str:
    """A hash of this library's source, less what only shows results. Line endings do not count."""
    showing = {"cli", "ui", "figures"}
    files = sorted(path for path in _PACKAGE.rglob("*.py") if path.relative_to(_PACKAGE).parts[0] not in showing)
    return digest(*(path.read_text("utf-8") for path in files))


@cache
def versions() -> dict[str, str]:
    """Of Python, and of the packages that compute the results."""
    found = {"Python": platform.python_version()}
    for package in ("trisjfsc", "numpy", "scipy", "scikit-learn", "pandas", "faiss-cpu"):
        with suppress(PackageNotFoundError):  # the app also runs from a clone
            found[package] = version(package)
    return found


def _is_installed(module: ModuleType | None) -> bool:
    path = Path(getattr(module, "__file__", None) or "")
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or path.is_relative_to(get_path("stdlib"))


def _source_digest(module: ModuleType | None) -> str:
    path = Path(getattr(module, "__file__", None) or "")
    return digest(path.read_bytes()) if path.is_file() else sys.version


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _imported(codes: list[CodeType], package: str | None) -> list[ModuleType]:
    """The modules that a function imports as it runs."""
    modules = []
    for code in codes:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError):  # the function will meet that itself
                    modules.append(
                        importlib.__import__(step.argval, {"__package__": package}, None, names.argval, level.argval)
                    )
    return modules
