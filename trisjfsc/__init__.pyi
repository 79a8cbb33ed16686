from .auto import AutoTriSJFSC
from .baselines import BR, HNOML, JFSC, RFS, SFUS, MLkNN, MultiTaskLasso, MutualInformation, ReliefF, Ridge
from .compression import CPLST, PLST, RLC, CompressedSensing
from .data import (
    DataError,
    Dataset,
    DownloadNeeded,
    Preparation,
    Schema,
    digit_segments,
    download_encoder,
    fetch,
    kiosk_demo,
    load,
    planted_demo,
    rainbows,
    read_frame,
    wavy_regions,
)
from .data.inspection.leaks import find_leaks
from .data.pictures.maps import Patches
from .evaluation.benchmark import Benchmark, benchmark
from .evaluation.noise import Noise
from .evaluation.sampling import sample_rows
from .evaluation.trial import make_trial
from .figures.data_report.page import Report, make_report
from .figures.displays import ConvergenceDisplay, WeightsDisplay
from .metrics import evaluate
from .model import TriSJFSC, TriSJFSCnF, TriSJFSCnG
from .prediction.model import Model
from .prediction.model_file import load_model, save_model
from .prediction.reasons import reasons
from .prediction.tagged_file import tagged_file
from .review.audit import audit_labels
from .review.label_audit import LabelAudit
from .selection.drivers import find_drivers
from .selection.explanation import explain
from .selection.selector import DecoySelector
from .teaching.playground.key import playground_points
from .tuning.search import tune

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
    "ConvergenceDisplay",
    "DataError",
    "Dataset",
    "DecoySelector",
    "DownloadNeeded",
    "LabelAudit",
    "MLkNN",
    "Model",
    "MultiTaskLasso",
    "MutualInformation",
    "Noise",
    "Patches",
    "Preparation",
    "ReliefF",
    "Report",
    "Ridge",
    "Schema",
    "TriSJFSC",
    "TriSJFSCnF",
    "TriSJFSCnG",
    "WeightsDisplay",
    "audit_labels",
    "benchmark",
    "digit_segments",
    "download_encoder",
    "evaluate",
    "explain",
    "fetch",
    "find_drivers",
    "find_leaks",
    "kiosk_demo",
    "load",
    "load_model",
    "make_report",
    "make_trial",
    "planted_demo",
    "playground_points",
    "rainbows",
    "read_frame",
    "reasons",
    "sample_rows",
    "save_model",
    "tagged_file",
    "tune",
    "wavy_regions",
]
