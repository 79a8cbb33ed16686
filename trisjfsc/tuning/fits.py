"""Fitting many candidates of one method, with the short cuts that the certified solver allows."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.model import Parameters, provably_collapsed, rescale, solve
from trisjfsc.model.estimators import JointModel
from trisjfsc.tuning.pipelines import as_target, final_step, fit_with_groups, scores_and_predictions

Candidate: TypeAlias = dict[str, Any]


def worth_fitting(estimator: BaseEstimator, candidates: Sequence[Candidate], X: Matrix, Y: Floats) -> list[Candidate]:
    """The candidates, less those whose optimum provably ignores X (n, d) or equals an earlier one's."""
    prefix, final = final_step(estimator)
    own = [_without(prefix, candidate) for candidate in candidates]
    if not (_all_start_with(prefix, candidates) and _shares_a_problem(final, own)):
        return list(candidates)
    (features,) = _transformed(estimator, Y, X)
    problem = final.problem(*clone(final)._training_input(features, Y)[:2])
    distinct: dict[Parameters, Candidate] = {}
    for candidate, arguments in zip(candidates, own, strict=True):
        distinct.setdefault(_parameters(final, arguments).canonical(Y.shape[1]), candidate)
    useful = [candidate for parameters, candidate in distinct.items() if not provably_collapsed(problem, parameters)]
    return useful or [candidates[-1]]


def held_out_outputs(
    estimator: BaseEstimator,
    candidates: Sequence[Candidate],
    X: Matrix,
    Y: Floats,
    held_out: Bools,
    groups: ArrayLike | None = None,
) -> Iterator[tuple[Floats, Matrix]]:
    """Each candidate's scores and predictions (held out, c), when it is fitted on the other rows."""
    X_fit, Y_fit, X_held = X[~held_out], Y[~held_out], X[held_out]
    fit_groups = None if groups is None else np.asarray(groups)[~held_out]
    prefix, final = final_step(estimator)
    if _all_start_with(prefix, candidates):  # then a pipeline's earlier steps are the same for all
        X_fit, X_held = _transformed(estimator, Y_fit, X_fit, X_held)
        estimator, candidates = final, [_without(prefix, candidate) for candidate in candidates]
    if not _shares_a_problem(estimator, candidates):
        for candidate in candidates:
            fresh = clone(clone(estimator).set_params(**candidate))
            yield scores_and_predictions(fit_with_groups(fresh, X_fit, as_target(Y_fit), fit_groups), X_held)
        return
    model = clone(estimator)
    problem, latest = model.problem(*model._training_input(X_fit, Y_fit)[:2]), None
    X_held = model._scoring_input(X_held)
    for candidate in candidates:
        # The candidates are meant for all the rows, and the same μ is stronger on fewer.
        parameters = rescale(_parameters(model, candidate), len(Y), len(Y_fit))
        latest = solve(problem, parameters, tol=model.tol, max_iter=model.max_iter, start=latest)
        scores = latest.scores(X_held)
        yield scores, scores >= model.threshold


def _transformed(estimator: BaseEstimator, Y_fit: Floats, X_fit: Matrix, *others: Matrix) -> list[Matrix]:
    """These features as the final step gets them, with the steps before it fitted on the first."""
    if not isinstance(estimator, Pipeline):
        return [X_fit, *others]
    earlier = clone(Pipeline([*estimator.steps[:-1], (estimator.steps[-1][0], "passthrough")]))
    X_fit = earlier.fit_transform(X_fit, as_target(Y_fit))
    return _transformed(estimator[-1], Y_fit, X_fit, *map(earlier.transform, others))


def _all_start_with(prefix: str, candidates: Sequence[Candidate]) -> bool:
    return all(name.startswith(prefix) for candidate in candidates for name in candidate)


def _without(prefix: str, candidate: Candidate) -> Candidate:
    return {name.removeprefix(prefix): value for name, value in candidate.items()}


def _shares_a_problem(estimator: BaseEstimator, candidates: Sequence[Candidate]) -> TypeGuard[JointModel]:
    """Whether each fit is the optimum of one problem. The paper's solver stops short of it."""
    certified = isinstance(estimator, JointModel) and estimator.solver == "certified"
    return certified and all(candidate.keys() <= asdict(Parameters()).keys() for candidate in candidates)


def _parameters(estimator: JointModel, candidate: Candidate) -> Parameters:
    return clone(estimator).set_params(**candidate).parameters
