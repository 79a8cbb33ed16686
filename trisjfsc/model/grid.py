"""The values that the four parameters take on the sliders."""

import numpy as np

STEPS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
GRID: tuple[float, ...] = (*(float(f"{step}e{decade}") for decade in range(-3, 3) for step in STEPS), 1000.0)


def snap(value: float) -> float:
    """The value of ``GRID`` that is nearest on a log scale."""
    return GRID[int(np.argmin(np.abs(np.log(np.divide(GRID, np.clip(value, GRID[0], GRID[-1]))))))]
