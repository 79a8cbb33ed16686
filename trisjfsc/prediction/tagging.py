"""One new picture's tags, and where in it each score comes from."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from PIL import Image

from trisjfsc.data import DataError, Source, read_frame
from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.pictures.album import Album, PictureError
from trisjfsc.data.pictures.decoding import pictures_in
from trisjfsc.data.pictures.maps import Patches, picture_column
from trisjfsc.data.spelling import quoted
from trisjfsc.prediction.model import Model

NAME = "picture.png"  # in place of the file's own, which may match nothing; the format is told by the content


@dataclass(frozen=True, eq=False)
class TaggedPicture:
    picture: Image.Image
    tags: Ints  # (c,)
    chances: Floats  # (c,)
    maps: Floats  # (12, 12, c), whose means are the estimator's scores less its thresholds


def tagged_picture(model: Model, file: Source) -> TaggedPicture:
    """The model's other columns count as blank."""
    if not (column := picture_column(model.schema.roles if model.schema else {})):
        raise DataError("This model was fitted without pictures.")
    album = Album.of([own := Source(NAME, file.content)])
    try:
        [picture] = pictures_in(album, [NAME])
    except PictureError as error:
        raise DataError(f"{quoted(file.name)} is {error.text}. Give another picture.") from None
    table = pd.DataFrame({column: [NAME]}).reindex(columns=model.preparation.encoding_.columns, fill_value="")
    rows = read_frame(table, own, like=model.reading)
    with warnings.catch_warnings(action="ignore"):
        maps = Patches.of(album, rows[column]).prepared(model.preparation, rows)
        tags, chances = model.predict(rows)[0], model.predict_proba(rows)[0]
    scores = maps.of_scores(lambda X: np.asarray(model.estimator.label_scores(X)))
    return TaggedPicture(picture, tags, chances, scores[0] - model.estimator.threshold)
