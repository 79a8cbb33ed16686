"""What a fit selected, as tables, as pictures, and against a planted answer."""

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.evaluation.trial import Trial


def weight_table(weights: Floats, trial: Trial) -> pd.DataFrame:
    """A d × c matrix with its names: one row a feature, one column a label."""
    table = pd.DataFrame(weights, columns=trial.label_names)
    table.insert(0, "feature", trial.feature_names, allow_duplicates=True)
    return table


def planted_cells(data: Dataset) -> dict[str, Bools]:
    """For "W" and "M", the d × c cells that are truly non-zero. Empty for real data."""
    if data.planted is None:
        return {}
    specific = data.planted.specific
    return {"W": np.broadcast_to(data.planted.shared[:, None], specific.shape), "M": specific}


def planted_f1(weights: Floats, planted: Bools) -> float:
    """How well the non-zero cells of a d × c matrix match the planted ones."""
    return float(f1_score(np.ravel(planted), np.ravel(weights != 0), zero_division=0))


def weight_pictures(weights: Floats, data: Dataset) -> Floats:
    """Each label's weights as an image (c, height, width). Constant pixels, which were set aside, get zero."""
    pixels = pd.DataFrame(weights, data.feature_names).reindex(data.input_columns, fill_value=0)
    return pixels.to_numpy().T.reshape(weights.shape[1], *(data.image_shape or (1, -1)))
