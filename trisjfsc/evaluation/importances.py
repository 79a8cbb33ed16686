"""One score for each feature, from whatever a fitted estimator offers."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from trisjfsc.data.arrays import Floats


def feature_scores(fitted: Any, n_features: int) -> Floats:
    """(d,) higher is better. Raises ValueError if the estimator scores no features."""
    scores = _pipeline_scores(fitted, n_features) if isinstance(fitted, Pipeline) else _own_scores(fitted, n_features)
    if scores is None:
        raise ValueError(
            f"{type(fitted).__name__} scores no features: it has no feature_importances_, scores_, ranking_ or coef_."
        )
    return scores


def _own_scores(fitted: Any, n_features: int) -> Floats | None:
    for name, sign in (("feature_importances_", 1), ("scores_", 1), ("ranking_", -1), ("q_values_", -1)):
        if isinstance(scores := getattr(fitted, name, None), np.ndarray):
            return sign * scores
    if hasattr(fitted, "coef_"):
        return np.linalg.norm(np.atleast_2d(fitted.coef_), axis=0)
    if hasattr(fitted, "estimators_"):  # one for each label; that of a constant label has no weights
        each = [scores for inner in fitted.estimators_ if (scores := _own_scores(inner, n_features)) is not None]
        return np.linalg.norm([scores[:n_features] for scores in each], axis=0) if each else None
    for name in ("best_estimator_", "linear_model_", "estimator_"):
        if hasattr(fitted, name):
            return feature_scores(getattr(fitted, name), n_features)
    return fitted.get_support().astype(float) if hasattr(fitted, "get_support") else None


def _pipeline_scores(pipeline: Pipeline, n_features: int) -> Floats | None:
    """Those of the last step that scores original features. The features dropped before it come last."""
    names = np.array([f"x{place}" for place in range(n_features)], dtype=object)
    places = {name: place for place, name in enumerate(names)}
    steps = [step for _, step in pipeline.steps if step not in (None, "passthrough")]
    found = None
    for step in steps:
        own = _pipeline_scores(step, len(names)) if isinstance(step, Pipeline) else _own_scores(step, len(names))
        if own is not None:
            found = np.full(n_features, -np.inf)
            found[[places[name] for name in names]] = own
        if step is steps[-1] or not hasattr(step, "get_feature_names_out"):
            break
        names = step.get_feature_names_out(names)
        if not set(names) <= places.keys():
            break
    if found is None:
        raise ValueError("No step of the pipeline scores the original features. A step such as PCA mixes them.")
    return found
