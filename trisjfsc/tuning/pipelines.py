"""One view of our methods, of scikit-learn's classifiers, and of pipelines that end in either."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.metrics import as_columns
from trisjfsc.model.base import MultiLabelEstimator


def final_step(estimator: BaseEstimator) -> tuple[str, Any]:
    """The prefix of its arguments in ``set_params``, and the estimator that gives the scores."""
    if not isinstance(estimator, Pipeline):
        return "", estimator
    name, last = estimator.steps[-1]
    prefix, final = final_step(last)
    return f"{name}__{prefix}", final


def steps_of(model: Any) -> list[Any]:
    """The steps of a pipeline or a `Model`, in order; or a lone estimator."""
    if isinstance(model, Pipeline):
        return [each for _, step in model.steps if step not in (None, "passthrough") for each in steps_of(step)]
    return [model.preparation, model.estimator] if hasattr(model, "preparation") else [model]


def takes_unknown_labels(estimator: BaseEstimator) -> bool:
    """Whether it can leave them out. The others are given them as absent."""
    return getattr(final_step(estimator)[1], "accepts_unknown_labels", False)


def as_target(Y: Matrix) -> Matrix:
    """Labels (n, c) as scikit-learn's estimators want them: a single one as a vector."""
    return Y[:, 0] if Y.shape[1] == 1 else Y


def fit_with_groups(estimator: BaseEstimator, X: Matrix, Y: Matrix, groups: ArrayLike | None) -> BaseEstimator:
    """Fit, and give the rows' groups (n,) to an estimator that leaves rows out itself."""
    prefix, final = final_step(estimator)
    takes_groups = groups is not None and has_fit_parameter(final, "groups")
    return estimator.fit(X, Y, **({f"{prefix}groups": groups} if takes_groups else {}))


def scores_and_predictions(fitted: BaseEstimator, X: Matrix) -> tuple[Floats, Matrix]:
    """Scores (n, c) and 0/1 predictions (n, c) of a classifier or regressor that was fitted to 0/1 labels."""
    _, final = final_step(fitted)
    if isinstance(final, MultiLabelEstimator):  # its threshold saves scoring the rows twice
        scores = fitted.decision_function(X)
        cut = scores.max(axis=1, keepdims=True) if scores.threshold is None else scores.threshold  # of many classes
        return as_columns(scores), as_columns(scores >= cut)
    predictions = as_columns(fitted.predict(X))
    if hasattr(fitted, "decision_function"):
        return as_columns(fitted.decision_function(X)), predictions
    if not hasattr(fitted, "predict_proba"):  # a regressor
        return predictions, predictions >= 0.5
    chances = fitted.predict_proba(X)
    if isinstance(chances, list):  # forests and neighbours give a table for each label, over the classes it had
        by_label = zip(chances, fitted.classes_, strict=True)
        return np.column_stack([table @ classes for table, classes in by_label]), predictions
    return (chances @ fitted.classes_)[:, None] if predictions.shape[1] == 1 else chances, predictions
