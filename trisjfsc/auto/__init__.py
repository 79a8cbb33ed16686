"""AutoTriSJFSC: screen the features, expose wrong labels, weight the rows by trust, and refit."""

from trisjfsc.auto.estimator import AutoTriSJFSC

__all__ = ["AutoTriSJFSC"]
