"""The TriS-JFSC objective, its two solvers and its estimators."""

from trisjfsc.model.diagnosis import diagnose
from trisjfsc.model.estimators import TriSJFSC, TriSJFSCnF, TriSJFSCnG
from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters, rescale
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.algorithm1 import paper_refusal
from trisjfsc.model.solvers.collapse import provably_collapsed
from trisjfsc.model.solvers.dispatch import iterate, solve
from trisjfsc.model.suggestion import ignores_features, suggest

__all__ = [
    "Iterate",
    "Parameters",
    "Problem",
    "TriSJFSC",
    "TriSJFSCnF",
    "TriSJFSCnG",
    "diagnose",
    "ignores_features",
    "iterate",
    "paper_refusal",
    "provably_collapsed",
    "rescale",
    "solve",
    "suggest",
]
