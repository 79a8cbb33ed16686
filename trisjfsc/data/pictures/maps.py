"""Where in a picture a linear score comes from.

A picture is squeezed into a square of 12 × 12 patches. Its features are the mean of the patches' vectors, and their
scaling is affine. So weights that are applied to each patch give a map whose mean is the picture's score. The weights
must be those of a fit with `scale=False` on the prepared rows.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from PIL import Image

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.embeddings import column_vectors
from trisjfsc.data.features.preparation import Preparation
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.pictures.decoding import pictures_in
from trisjfsc.data.pretrained.encoders import PICTURES, allowed_encoder
from trisjfsc.data.pretrained.store import Vectors
from trisjfsc.data.pretrained.vectors import BATCH
from trisjfsc.data.schema.roles import PICTURE
from trisjfsc.data.spelling import as_text

STEP = 1e-4  # of the way from a picture's mean to one of its patches


def picture_column(roles: Mapping[str, str]) -> str | None:
    """The first column of pictures, which is the one that pages show."""
    return next((name for name, role in roles.items() if role == PICTURE), None)


@dataclass(frozen=True, eq=False, repr=False)
class Patches:
    """A few rows' pictures, and the encoder's vector for each patch of them. These are not stored, so ask for few.

    Attributes:
        column: The one that names them.
        pictures: Upright, and at most 448 pixels wide and high.
        vectors: (n_pictures, 12, 12, width). The grid is stretched over the picture, with its first row at the top.
    """

    column: str
    pictures: list[Image.Image]
    vectors: Vectors

    @classmethod
    def of(cls, album: Album | None, cells: pd.Series) -> Self:
        """Run the encoder on the pictures that some cells name, as in ``Patches.of(data.album, rows["photo"])``."""
        if album is None or cells.empty:
            raise DataError("There are no pictures to look at. Give some rows of a data set that has pictures.")
        pictures = pictures_in(album, names := as_text(cells).tolist())
        if (stored := album.stored_patches(names)) is not None:
            return cls(str(cells.name), pictures, stored)
        folder = allowed_encoder(PICTURES)[1]
        from trisjfsc.data.pretrained.networks import picture_network

        batches = (pictures[start : start + BATCH] for start in range(0, len(pictures), BATCH))
        return cls(str(cells.name), pictures, np.concatenate(list(map(picture_network(folder).patches, batches))))

    def prepared(self, preparation: Preparation, rows: pd.DataFrame) -> "PictureMaps":
        """For weights that were fitted after this preparation. ``rows`` are those of the pictures."""
        encoding = preparation.encoding_
        features = np.flatnonzero(np.array(encoding.feature_columns) == self.column)
        means = column_vectors(rows[self.column], encoding.encoders[self.column])
        offsets = (self.vectors - means[:, None, None]) / preparation.span_[features]
        return PictureMaps(dense(preparation.transform(rows)), features, offsets.astype(np.float32))


@dataclass(frozen=True, eq=False, repr=False)
class PictureMaps:
    """Maps for any weights, each at the cost of one small product.

    Attributes:
        X: (n_pictures, n_features) the prepared rows.
        features: (width,) those that come from the picture.
        offsets: (n_pictures, 12, 12, width) how far each prepared patch lies from its row.
    """

    X: Floats
    features: Ints
    offsets: Vectors

    def of(self, weights: Floats) -> Floats:
        """Maps (n_pictures, 12, 12, c) for weights (n_features, c), whose means are ``X @ weights``.

        W gives the shared maps and M the specific ones. Both, with the intercept, add up to the maps of the score.
        A row's other columns raise or lower its map evenly.
        """
        flat = self.offsets.reshape(-1, len(self.features)) @ weights[self.features].astype(np.float32)
        return flat.reshape(*self.offsets.shape[:3], -1) + (self.X @ weights)[:, None, None]

    def of_scores(self, scores: Callable[[Floats], Floats]) -> Floats:
        """Maps (n_pictures, 12, 12, c) for any smooth function of prepared rows, whose means are ``scores(X)``.

        They are those of its tangent at each picture, so for a linear function the same as `of` gives.
        """
        maps = []
        for row, offsets in zip(self.X, self.offsets, strict=True):
            moved = np.tile(row, (offsets[..., 0].size, 1))
            moved[:, self.features] += STEP * offsets.reshape(len(moved), -1)
            slopes = scores(moved).reshape(*offsets.shape[:2], -1) / STEP
            maps.append(scores(row[None]) + slopes - slopes.mean(axis=(0, 1)))
        return np.array(maps)

    def strongest(self, feature: int, count: int = 3) -> Ints:
        """Picture, row and column (count, 3) of the patches that raise a feature most, each of another picture."""
        [entry] = np.flatnonzero(self.features == feature)
        values = (self.offsets[..., entry] + self.X[:, feature, None, None]).reshape(len(self.X), -1)
        pictures = np.argsort(-values.max(axis=1), kind="stable")[:count]
        return np.column_stack([pictures, *np.unravel_index(values[pictures].argmax(axis=1), self.offsets.shape[1:3])])
