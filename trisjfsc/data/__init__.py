"""Reading, preparing, measuring and writing multi-label data."""

from trisjfsc.data.catalogue.builtin import digit_segments, kiosk_demo, planted_demo, wavy_regions
from trisjfsc.data.catalogue.drawings import rainbows
from trisjfsc.data.catalogue.fetched import PAPER_SETS, fetch
from trisjfsc.data.dataset import Dataset, Planted, from_arrays
from trisjfsc.data.errors import DataError, LabelChoiceNeeded, LabelSet, Note, Question, Remedy
from trisjfsc.data.features.preparation import Preparation
from trisjfsc.data.loading import label_sets, load, read_frame
from trisjfsc.data.pretrained.encoders import DownloadNeeded, download_encoder
from trisjfsc.data.schema.definition import Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.source import Source

__all__ = [
    "PAPER_SETS",
    "DataError",
    "Dataset",
    "DownloadNeeded",
    "Edits",
    "LabelChoiceNeeded",
    "LabelSet",
    "Note",
    "Planted",
    "Preparation",
    "Question",
    "Remedy",
    "Schema",
    "Source",
    "digit_segments",
    "download_encoder",
    "fetch",
    "from_arrays",
    "kiosk_demo",
    "label_sets",
    "load",
    "planted_demo",
    "rainbows",
    "read_frame",
    "wavy_regions",
]
