"""The settings at which a data set opens."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.model import Parameters, Problem, ignores_features, solve, suggest

DEMO_PARAMETERS = Parameters(8.0, 5.0, 1.0, 0.02)  # at these, the planted demo's true features are found


def opening_values(problem: Problem) -> dict[str, Any]:
    """The four parameters for new data; also the paper's solver, if only that escapes a collapse."""
    parameters = suggest(problem)
    if ignores_features(problem, solve(problem, parameters, tol=5e-3, max_iter=150)):
        with suppress(DataError):  # it refuses large data and unknown labels
            if not ignores_features(problem, solve(problem, parameters, "paper")):
                return asdict(parameters) | {"solver": "paper"}
    return asdict(parameters)
