"""The model that the page explains and refits."""

from trisjfsc.evaluation.registry import MODEL
from trisjfsc.model import TriSJFSC
from trisjfsc.ui.methods import contender_for
from trisjfsc.ui.workspace import Workspace


def sidebar_model(space: Workspace) -> TriSJFSC:
    """Unfitted, at the sidebar's settings, with the certified solver: the paper's leaves no weight at zero."""
    estimator = contender_for(space.but(solver="certified"), MODEL).method
    assert isinstance(estimator, TriSJFSC)
    return estimator
