"""What a fit selected, as tables, as pictures, and against a planted answer."""

import numpy as np
import pandas as pd

from trisjfsc.arrays import Bools, Floats
from trisjfsc.data import Dataset
from trisjfsc.experiments.trial import Trial


def weight_table(weights: Floats, trial: Trial) -> pd.DataFrame:
    """A d × c matrix with its names: one row a feature, one column a label."""
    table = pd.DataFrame(weights, columns=trial.label_names)
    table.insert(0, "feature", trial.feature_names, allow_duplicates=True)
    return table


def data_columns(data: Dataset, trial: Trial) -> list[int]:
    """Where the trial's features stand among the data's: preparation may have dropped some."""
    places = {name: place for place, name in enumerate(data.feature_names)}
    return [places[name] for name in trial.feature_names]


def planted_cells(data: Dataset, trial: Trial) -> dict[str, Bools]:
    """The truly non-zero cells of "W" and "M", or nothing if the data has no known answer."""
    if data.planted is None:
        return {}
    columns = data_columns(data, trial)
    specific = data.planted.specific[columns]
    return {"W": np.broadcast_to(data.planted.shared[columns, None], specific.shape), "M": specific}


def weight_pictures(weights: Floats, data: Dataset, trial: Trial) -> Floats:
    """Each label's weights as an image (c, height, width), for data whose features are pixels."""
    pixels = np.zeros((len(data.feature_names), weights.shape[1]))
    pixels[data_columns(data, trial)] = weights
    return pixels.T.reshape(weights.shape[1], *(data.image_shape or (1, -1)))
