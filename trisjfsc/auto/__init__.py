"""AutoTriSJFSC: estimate the label noise, weight the rows by trust, and refit."""

from trisjfsc.auto.estimator import AutoTriSJFSC

__all__ = ["AutoTriSJFSC"]
