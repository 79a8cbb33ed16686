"""All rows of a data set, as the decoy test and the plot of a link take them."""

from dataclasses import dataclass
from typing import Self

from trisjfsc.data import Dataset, Preparation
from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.evaluation.noise import Noise, noisy_labels
from trisjfsc.evaluation.noised import noised_rows


@dataclass(frozen=True, eq=False)
class PreparedRows:
    X: Matrix
    Y: Floats
    preparation: Preparation

    @classmethod
    def of(cls, data: Dataset, noise: Noise, seed: int) -> Self:
        """Prepared, then noised. Without feature noise words stay sparse, so that none need be left out."""
        if noise.feature_part().share:
            rows = noised_rows(data, noise, seed)
            return cls(rows.X, rows.Y, rows.preparation)
        preparation = Preparation()
        return cls(preparation.fit_transform(data.frame), noisy_labels(data.Y, noise, seed)[0], preparation)
