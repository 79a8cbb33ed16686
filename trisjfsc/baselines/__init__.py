"""The methods that TriS-JFSC is compared with."""

from trisjfsc.baselines.br import BR
from trisjfsc.baselines.label_frequency import LabelFrequency
from trisjfsc.baselines.mlknn import MLkNN

__all__ = ["BR", "LabelFrequency", "MLkNN"]
