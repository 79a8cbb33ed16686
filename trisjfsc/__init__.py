"""Noise-resilient multi-label learning: TriS-JFSC, robust label compression, and their peers."""

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.baselines import BR, HNOML, JFSC, RFS, SFUS, MLkNN, MultiTaskLasso, MutualInformation, ReliefF, Ridge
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
    wavy_regions,
)
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.sampling import sample_rows
from trisjfsc.evaluation.trial import make_trial
from trisjfsc.figures.paper.benchmarking import Benchmark, benchmark
from trisjfsc.metrics import evaluate
from trisjfsc.model import TriSJFSC, TriSJFSCnF, TriSJFSCnG
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.label_audit import LabelAudit
from trisjfsc.selection.explanation import explain
from trisjfsc.selection.selector import DecoySelector
from trisjfsc.storage import Model, load_model, save_model
from trisjfsc.tuning.search import tune

__all__ = [
    "BR",
    "CPLST",
    "HNOML",
    "JFSC",
    "PLST",
    "RFS",
    "RLC",
    "SFUS",
    "AutoTriSJFSC",
    "Benchmark",
    "CompressedSensing",
    "DataError",
    "Dataset",
    "DecoySelector",
    "LabelAudit",
    "MLkNN",
    "Model",
    "MultiTaskLasso",
    "MutualInformation",
    "Noise",
    "Preparation",
    "ReliefF",
    "Ridge",
    "TriSJFSC",
    "TriSJFSCnF",
    "TriSJFSCnG",
    "audit_labels",
    "benchmark",
    "digit_segments",
    "evaluate",
    "explain",
    "fetch",
    "load",
    "load_model",
    "make_trial",
    "planted_demo",
    "read_frame",
    "sample_rows",
    "save_model",
    "tune",
    "wavy_regions",
]
