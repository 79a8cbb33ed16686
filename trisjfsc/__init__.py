"""Noise-resilient multi-label learning: TriS-JFSC, robust label compression, and the methods they are held to."""

from trisjfsc.compression import CPLST, PLST, RLC, CompressedSensing
from trisjfsc.data import (
    DataError,
    Dataset,
    Preparation,
    digit_segments,
    fetch,
    load,
    planted_demo,
    read_frame,
)
from trisjfsc.experiments.noise import Noise
from trisjfsc.experiments.sampling import sample_rows
from trisjfsc.experiments.trial import make_trial
from trisjfsc.metrics import evaluate
from trisjfsc.model import TriSJFSC
from trisjfsc.baselines import BR, MLkNN

__all__ = [
    "BR",
    "CPLST",
    "PLST",
    "RLC",
    "CompressedSensing",
    "DataError",
    "Dataset",
    "MLkNN",
    "Noise",
    "Preparation",
    "TriSJFSC",
    "digit_segments",
    "evaluate",
    "fetch",
    "load",
    "make_trial",
    "planted_demo",
    "read_frame",
    "sample_rows",
]
