"""Fitting many settings of one method, with the short cuts that the certified solver allows."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias, TypeGuard

from sklearn.base import clone
from sklearn.preprocessing import MinMaxScaler

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model import Parameters, provably_collapsed, rescale, solve
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.model.estimators import JointModel

Setting: TypeAlias = dict[str, Any]

PARAMETER_NAMES = ("mu1", "mu2", "lambda1", "lambda2")


def worth_fitting(estimator: MultiLabelEstimator, settings: Sequence[Setting], X: Floats, Y: Floats) -> list[Setting]:
    """The settings, less those whose optimum provably ignores X or equals an earlier one's."""
    if not _shares_a_problem(estimator, settings):
        return list(settings)
    problem = estimator.problem(MinMaxScaler().fit_transform(X) if estimator.scale else X, Y)
    distinct: dict[Parameters, Setting] = {}
    for setting in settings:
        distinct.setdefault(_parameters(estimator, setting).canonical(Y.shape[1]), setting)
    alive = [setting for parameters, setting in distinct.items() if not provably_collapsed(problem, parameters)]
    return alive or [settings[-1]]


def scores_along(
    estimator: MultiLabelEstimator, settings: Sequence[Setting], X: Floats, Y: Floats, held_out: Bools
) -> Iterator[Floats]:
    """Each setting's scores on the held-out rows, when fitted on the others."""
    X_fit, Y_fit, X_held = X[~held_out], Y[~held_out], X[held_out]
    if not _shares_a_problem(estimator, settings):
        for setting in settings:
            yield clone(estimator).set_params(**setting).fit(X_fit, Y_fit).decision_function(X_held)
        return
    if estimator.scale:
        scaler = MinMaxScaler().fit(X_fit)
        X_fit, X_held = scaler.transform(X_fit), scaler.transform(X_held)
    problem, latest = estimator.problem(X_fit, Y_fit), None
    for setting in settings:
        # The settings are meant for all the rows, and the same μ is stronger on fewer.
        parameters = rescale(_parameters(estimator, setting), len(Y), len(Y_fit))
        latest = solve(problem, parameters, tol=estimator.tol, max_iter=estimator.max_iter, start=latest)
        yield latest.scores(X_held)


def _shares_a_problem(estimator: MultiLabelEstimator, settings: Sequence[Setting]) -> TypeGuard[JointModel]:
    """Whether each fit is the optimum of one problem. The paper's solver stops short of it."""
    certified = isinstance(estimator, JointModel) and estimator.solver == "certified"
    return certified and all(setting.keys() <= set(PARAMETER_NAMES) for setting in settings)


def _parameters(estimator: JointModel, setting: Setting) -> Parameters:
    return clone(estimator).set_params(**setting).parameters
