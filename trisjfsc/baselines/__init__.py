"""The methods that TriS-JFSC is compared with."""

from trisjfsc.baselines.br import BR
from trisjfsc.baselines.filters import MutualInformation, ReliefF
from trisjfsc.baselines.hnoml import HNOML
from trisjfsc.baselines.jfsc import JFSC
from trisjfsc.baselines.label_frequency import LabelFrequency
from trisjfsc.baselines.mlknn import MLkNN
from trisjfsc.baselines.multi_task_lasso import MultiTaskLasso
from trisjfsc.baselines.rfs import RFS
from trisjfsc.baselines.ridge import Ridge
from trisjfsc.baselines.sfus import SFUS

__all__ = [
    "BR",
    "HNOML",
    "JFSC",
    "RFS",
    "SFUS",
    "LabelFrequency",
    "MLkNN",
    "MultiTaskLasso",
    "MutualInformation",
    "ReliefF",
    "Ridge",
]
