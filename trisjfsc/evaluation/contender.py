"""A method as it was brought to a comparison: an estimator, a pipeline, or a function that scores features."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.fits import Candidate
from trisjfsc.tuning.pipelines import as_target, final_step, fit_with_groups, takes_unknown_labels

BY_RUN = "<by run>"  # in place of a value that a search replaces
OWN_GRID = "default"  # in place of a grid: the one that our method searches by default


@dataclass(frozen=True, eq=False)
class Contender:
    method: Any
    grid: Grid | Sequence[Grid] | str | None = None  # searched on training rows
    varied: Sequence[str] = ()  # other arguments to which each run gives a value of its own

    @property
    def is_function(self) -> bool:
        return not hasattr(self.method, "fit")

    @property
    def reconstructed(self) -> bool:
        return any(getattr(part, "reconstructed", False) is True for part in _parts(self.method).values())

    @property
    def selects(self) -> bool:
        """Whether it, or a step within it, selects features on its way to a prediction."""
        return any(hasattr(part, "get_support") for part in _parts(self.method).values())

    def candidates(self, n_labels: int) -> list[Candidate]:
        """The sets of arguments to choose among. Without a grid there is one, which changes nothing."""
        if self.grid != OWN_GRID:
            return list(ParameterGrid(self.grid or {}))
        prefix, final = final_step(self.method)
        if isinstance(final, MultiLabelEstimator):
            return candidates(self.method, n_labels)
        return list(ParameterGrid({prefix + name: values for name, values in getattr(final, "grid", {}).items()}))

    def pinned(self, names: Iterable[str]) -> "Contender":
        """The estimator with those of these arguments that it has as its one candidate, so that runs record them."""
        arguments = self.method.get_params()
        return Contender(self.method, {name: [arguments[name]] for name in names if name in arguments})

    def build(self, seed: int, arguments: Candidate | None = None) -> Any:
        """A fresh copy for prepared features. A ``random_state`` that was left open becomes the split's seed."""
        if self.is_function:
            seeded = _defaults(self.method).get("random_state", "absent") is None
            return partial(self.method, **({"random_state": seed} if seeded else {}) | (arguments or {}))
        estimator = clone(self.method, safe=False)
        if arguments:
            estimator = clone(estimator.set_params(**arguments))
        for part in _parts(estimator).values():
            if getattr(part, "random_state", "absent") is None:
                part.random_state = seed
            if isinstance(part, MultiLabelEstimator):
                part.scale = False  # scaling again would undo the size of the noise
        return estimator

    def labels_for(self, Y: Floats) -> Matrix:
        """A copy of the labels as the method takes them: unknown ones as absent, unless it can leave them out."""
        if takes_unknown_labels(self.method):
            return Y.copy()
        return np.nan_to_num(Y) if self.is_function else np.nan_to_num(Y).astype(int)

    def fit(self, X: Floats, Y: Floats, seed: int, arguments: Candidate, groups: Ints | None = None) -> Any:
        """The estimator, fitted to a copy of the features (n, d) and labels (n, c). ``groups`` (n,) are a trial's."""
        estimator = self.build(seed, arguments)
        fit_with_groups(estimator, X.copy(), as_target(self.labels_for(Y)), groups)
        return estimator

    def feature_scores(
        self, X: Floats, Y: Floats, seed: int, arguments: Candidate, groups: Ints | None = None
    ) -> tuple[Floats, Any]:
        """(d,) checked scores of the features (n, d), higher for better ones, and the estimator if one was fitted."""
        if self.is_function:
            fitted, given = None, self.build(seed, arguments)(X.copy(), self.labels_for(Y))
        else:
            fitted = self.fit(X, Y, seed, arguments, groups)
            given = fitted_scores(fitted, X.shape[1])
        scores = np.asarray(given, dtype=float)
        if scores.shape != (X.shape[1],):
            shape = "None" if given is None else f"shape {scores.shape}"
            raise ValueError(f"It gave {shape}. One score a feature has shape ({X.shape[1]},).")
        if np.isnan(scores).any():
            raise ValueError(f"It gave NaN for {np.isnan(scores).sum()} of the {len(scores)} features.")
        return scores, fitted

    def described(self) -> str:
        """The method with all its arguments, as a call."""
        if self.is_function:
            function = self.method.func if isinstance(self.method, partial) else self.method
            name = getattr(function, "__name__", type(function).__name__)
            return f"{name}({spelled(self._masked(_defaults(self.method)))})"
        with config_context(print_changed_only=False):
            estimator = self.build(seed=_Word("seed"))  # type: ignore[arg-type]
            if hasattr(estimator, "get_params"):
                estimator.set_params(**{name: _Word(BY_RUN) for name in self._replaced() if "__" in name})
            arguments = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else vars(estimator)
            return " ".join(f"{type(estimator).__name__}({spelled(self._masked(arguments))})".split())

    def main_settings(self) -> str:
        """Those arguments of one of our methods that a reader asks for: its solver, and what its grid would search."""
        names = [*getattr(self.method, "full_grid", ()), "solver"]
        arguments = self.method.get_params() if isinstance(self.method, MultiLabelEstimator) else {}
        return (
            spelled(self._masked({name: arguments[name] for name in names if name in arguments})) or "chooses its own"
        )

    def described_grid(self, label_counts: Iterable[int]) -> str:
        """The values that each argument takes in the search."""
        values: dict[str, dict[str, None]] = {}
        for candidate in chain.from_iterable(map(self.candidates, label_counts)):
            for name, value in candidate.items():
                values.setdefault(name, {})[_shown(value)] = None
        return "; ".join(f"{name}: {', '.join(texts)}" for name, texts in values.items())

    def _replaced(self) -> set[str]:
        return {*self.varied, *chain.from_iterable(self.candidates(n_labels=2))}

    def _masked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Without the values that no run used."""
        replaced = self._replaced()
        return {name: BY_RUN if name in replaced else value for name, value in arguments.items()}


class _Word(str):
    """Stands in a description for a value."""

    __repr__ = str.__str__


def spelled(arguments: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_shown(value)}" for name, value in arguments.items())


def _shown(value: object) -> str:
    return value.__name__ if inspect.isroutine(value) else f"{value:.10g}" if isinstance(value, float) else str(value)


def _parts(estimator: Any) -> dict[str, Any]:
    """The estimator, and all those within it."""
    inner = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return {"": estimator} | {name: part for name, part in inner.items() if hasattr(part, "get_params")}


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # compiled functions need not tell
        return {}
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def fitted_scores(fitted: Any, n_features: int) -> Floats:
    """(d,) higher is better, from whatever the estimator offers. Raises ValueError if it scores no features."""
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
            return fitted_scores(getattr(fitted, name), n_features)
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
