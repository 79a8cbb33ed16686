"""A picture that is dropped on the Model page: its tags, and the map of each."""

from collections.abc import Hashable

import numpy as np
import streamlit as st

from trisjfsc.data import DataError, Source
from trisjfsc.data.catalogue.drawings import ENCODER_NAME
from trisjfsc.data.dataset import digest
from trisjfsc.data.pretrained.encoders import PICTURES, DownloadNeeded
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.frames.heatmaps import PALETTE
from trisjfsc.figures.frames.pictures import map_json, picture_url
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.tagging import tagged_picture
from trisjfsc.ui.elements import refusal
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.progress import computed
from trisjfsc.ui.suspects.kept_uploads import kept_uploads
from trisjfsc.ui.work.queue import uses_encoder

MOST_LABELS = 20


def takes_pictures(model: Model) -> bool:
    """A model of the built-in drawings takes no others."""
    encoders = model.preparation.encoding_.encoders.values()
    return any(each.kind == PICTURES.name and each.name != ENCODER_NAME for each in encoders)


def draw(model: Model, key: Hashable) -> bool:
    """Returns whether a picture was dropped. ``key`` identifies the model with its cuts."""
    files = kept_uploads("Drop a picture to tag it: JPEG, PNG or WebP", "dropped_picture")
    for file in files:
        try:
            shown = computed((key, file.name, digest(file.content)), "Looking at the picture.", _tagged, model, file)
        except DownloadNeeded:
            raise
        except DataError as error:
            refusal(error)
            break
        mount("tagged", "tagged", shown | {"palette": PALETTE})
        if len(model.preparation.encoding_.columns) > 1:
            st.caption("The model's other columns count as blank here.")
    return bool(files)


@uses_encoder
def _tagged(model: Model, file: Source) -> Json:
    """The labels that it gets come first, and the likeliest first among those."""
    found = tagged_picture(model, file)
    order = np.lexsort((-found.chances, -found.tags))[: max(MOST_LABELS, found.tags.sum())]
    labels = [
        {"name": model.label_names[label], "chance": float(found.chances[label]), "tagged": bool(found.tags[label])}
        | {"map": map_json(found.maps[..., label])}
        for label in order
    ]
    return {"url": picture_url(found.picture), "labels": labels}
