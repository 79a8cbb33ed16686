"""Label compression: encode many labels as a few codes, regress the codes, and decode."""

from trisjfsc.compression.compressed_sensing import CompressedSensing
from trisjfsc.compression.cplst import CPLST
from trisjfsc.compression.plst import PLST
from trisjfsc.compression.rlc import RLC

__all__ = ["CPLST", "PLST", "RLC", "CompressedSensing"]
