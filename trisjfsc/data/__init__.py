"""Reading, preparing, measuring and writing multi-label data."""

from trisjfsc.data.builtin import digit_segments, planted_demo
from trisjfsc.data.dataset import Dataset, Planted, from_arrays
from trisjfsc.data.errors import DataError, LabelChoiceNeeded
from trisjfsc.data.preparation import Preparation

__all__ = [
    "DataError",
    "Dataset",
    "LabelChoiceNeeded",
    "Planted",
    "Preparation",
    "digit_segments",
    "from_arrays",
    "planted_demo",
]
