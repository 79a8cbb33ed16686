"""Sending a user's method to the workers."""

import threading
from contextlib import suppress
from functools import cached_property
from typing import Any

import cloudpickle

from trisjfsc.evaluation.contender import Contender
from trisjfsc.evaluation.engine.code_digest import CodeDigest
from trisjfsc.evaluation.measurement import described_error

_by_value = threading.Lock()  # cloudpickle keeps one list of modules for the whole process


class Shipment:
    """A contender as it was when the run began: its hash, and its code for other processes."""

    def __init__(self, contender: Contender) -> None:
        self._contender: Contender | None = contender
        code = CodeDigest((contender.method, contender.grid))
        self.digest, self._modules = code.text, code.own_modules

    def opened(self) -> Contender:
        if self._contender:
            return self._contender
        if isinstance(self._packed, str):
            raise TypeError(f"It cannot be sent to another process ({self._packed}). Run one job at a time.")
        return cloudpickle.loads(self._packed)  # made by this run, from the caller's own objects

    def __getstate__(self) -> dict[str, Any]:
        return {"_contender": None, "_packed": self._packed}

    @cached_property
    def _packed(self) -> bytes | str:
        """The user's modules go by value: a worker may lack their files, or find them changed."""
        with _by_value:
            added = [each for each in self._modules if each.__name__ not in cloudpickle.list_registry_pickle_by_value()]
            try:
                for module in added:
                    cloudpickle.register_pickle_by_value(module)
                return cloudpickle.dumps(self._contender)
            except Exception as error:  # the method is named with it, and the others go on
                return described_error(error)
            finally:
                for module in added:
                    with suppress(ValueError):
                        cloudpickle.unregister_pickle_by_value(module)
