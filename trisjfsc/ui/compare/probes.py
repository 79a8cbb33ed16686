"""The fits along a parameter, which the curves and the map share."""

from collections.abc import Hashable
from dataclasses import asdict, replace
from typing import Any

from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.sweeps import Probe, live_values, probe
from trisjfsc.ui import cache
from trisjfsc.ui.workspace import Workspace


def values_along(space: Workspace, name: str) -> list[float]:
    """The slider's values that matter on this data, and its present one."""
    live = replace(space, all_rows=False)
    values = cache.get_or_compute(("live values", live.key(Stage.PROBLEM)), lambda: live_values(live.problem))
    return sorted({*values[name], getattr(space.settings, name)})


def probe_key(space: Workspace) -> Hashable:
    return "probe", space.key(Stage.SOLVE)


def probed(space: Workspace) -> Probe:
    return probe(space.trial, space.problem, space.parameters, space.settings.solver)


def used(space: Workspace) -> dict[str, Any]:
    """The arguments of a probe's fit, for a download."""
    return space.settings.estimator_arguments() | asdict(space.parameters)
