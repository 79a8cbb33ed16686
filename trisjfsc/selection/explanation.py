"""A row's scores, split over the features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import OneToOneFeatureMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import Ridge

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.baselines import RFS, SFUS
from trisjfsc.compression import CompressedSensing
from trisjfsc.compression.base import LabelCompressor
from trisjfsc.data import DataError, Preparation
from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.data.notebook import result_html
from trisjfsc.data.spelling import counted
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.model.estimators import JointModel
from trisjfsc.model.linear import LinearEstimator
from trisjfsc.tuning.pipelines import steps_of

SURROGATE_ROWS = 10
SURROGATE_RIDGE = 1e-3
EXACT = "The model is linear, so the parts are exactly its own."
REMAINDER = "The remainder is what the model's real score adds to that."
BLENDED = f"The parts are those of the linear model on whole words, in its share of a blend of text models. {REMAINDER}"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """``scores = base + (shared + specific).sum(axis=1) + remainder``, where a linear model has no remainder.

    Attributes:
        feature_names: d names.
        label_names: c names.
        values: (n, d) the rows in the features' own units.
        reference: (d,) the row that they are compared with.
        base: (c,) the scores of that row.
        scores: (n, c) the model's.
        note: What is being explained.
    """

    feature_names: list[str]
    label_names: list[str]
    values: Floats
    reference: Floats
    base: Floats
    scores: Floats
    note: str
    offsets: Floats  # (n, d) the rows less the reference, as the model sees them
    W: Floats
    M: Floats

    def __repr__(self) -> str:
        sizes = map(counted, (*self.offsets.shape, len(self.label_names)), ("row", "feature", "label"))
        return f"<Explanation: {', '.join(sizes)}. {self.note}>"

    def _repr_html_(self) -> str:
        parts = self.table().sort_values("part", key=abs, ascending=False)
        return result_html(self, parts.rename_axis(columns="first row").set_index("label"), index=True)

    @property
    def shared(self) -> Floats:
        """(n, d, c) each feature's part of each score, through W."""
        return self.offsets[:, :, None] * self.W

    @property
    def specific(self) -> Floats:
        """(n, d, c) the same through M."""
        return self.offsets[:, :, None] * self.M

    @property
    def remainder(self) -> Floats:
        """(n, c) what the model's scores add to the parts."""
        return self.scores - self.base - self.offsets @ (self.W + self.M)

    def table(self, row: int = 0, label: int | str | None = None) -> pd.DataFrame:
        """One row's parts that are not zero, largest first, for one label (a place or a name) or for each in turn."""
        if label is None:
            return pd.concat([self.table(row, j) for j in range(len(self.label_names))], ignore_index=True)
        if isinstance(label, str) and label not in self.label_names:
            raise DataError(f"There is no label {label!r}. The labels are {', '.join(self.label_names)}.")
        j = self.label_names.index(label) if isinstance(label, str) else label
        shared, specific = self.offsets[row] * self.W[:, j], self.offsets[row] * self.M[:, j]
        table = pd.DataFrame(
            {
                "label": self.label_names[j],
                "feature": self.feature_names,
                "value": self.values[row],
                "reference": self.reference,
                "shared": shared,
                "specific": specific,
                "part": shared + specific,
            }
        )
        return table[(shared != 0) | (specific != 0)].sort_values("part", key=abs, ascending=False, ignore_index=True)


def explain(model: Any, X: pd.DataFrame | Matrix) -> Explanation:
    """Split each row's ``label_scores`` over the features.

    A part says how far the score moves because a feature differs from the reference row. That is the training rows'
    mean if the model has a `Preparation`, else their minimum, or zero with ``scale=False``.

    Each feature has a shared and a specific part, in its own name and units. For a linear model they are exact. For
    `AutoTriSJFSC` with a kernel, they are those of the TriS-JFSC model inside. For other models they are those of a
    linear fit to the scores. ``note`` says which, and ``remainder`` holds the rest.

    Args:
        model: A fitted estimator of this package, a pipeline that ends in one, or a `Model`.
        X: (n, columns) rows, as the model's ``decision_function`` takes them.
    """
    *steps, final = steps_of(model)
    if not isinstance(final, MultiLabelEstimator):
        raise TypeError(f"explain takes trisjfsc's estimators, their pipelines and Model, not {type(final).__name__}.")
    rows = _Rows(X)
    for step in steps:
        rows = rows.after(step)
    scores, inputs = final.label_scores(rows.current), dense(final._scoring_input(rows.current))
    if rows.mean is None:
        origin = np.zeros(inputs.shape[1])
        reference = origin if final.feature_min_ is None else final.feature_min_
    else:
        origin, reference = final._scaled(rows.mean[None])[0], rows.own_mean
    W, M, intercept, note = _linear_form(final, inputs, scores)
    if blend := getattr(model, "blend", None):
        scores, W, M, intercept = model.decision_function(X), *(blend.share * each for each in (W, M, intercept))
        intercept, note = intercept + blend.intercept, BLENDED
    return Explanation(
        feature_names=rows.feature_names,
        label_names=list(getattr(model, "label_names", [f"y{j}" for j in range(scores.shape[1])])),
        values=rows.own_values,
        reference=reference,
        base=intercept + origin @ (W + M),
        scores=scores,
        note=note,
        offsets=inputs - origin,
        W=W,
        M=M,
    )


@dataclass(frozen=True, eq=False)
class _Rows:
    """Rows on their way through a pipeline, with their names and own units for as long as the steps keep those."""

    current: Any
    names: Any = None
    values: Any = None
    mean: Any = None  # of the training rows, in the units of `current`
    own_mean: Any = None

    @property
    def feature_names(self) -> list[str]:
        unnamed = [f"x{i}" for i in range(np.shape(self.current)[1])]
        return list(map(str, getattr(self.current, "columns", unnamed) if self.names is None else self.names))

    @property
    def own_values(self) -> Floats:
        return dense(self.current) if self.values is None else self.values

    def after(self, step: Any) -> "_Rows":
        output = step.transform(self.current)
        if isinstance(step, Preparation):
            mean = MinMax(step.low_, step.span_).apply(step.fill_)
            names = step.get_feature_names_out(self.feature_names)
            return _Rows(output, names, step.in_own_units(dense(output)), mean, step.in_own_units(mean))
        if isinstance(step, SelectorMixin):
            kept = step.get_support()
            vectors = np.array(self.feature_names), self.values, self.mean, self.own_mean
            return _Rows(output, *(None if each is None else each[..., kept] for each in vectors))
        if isinstance(step, OneToOneFeatureMixin):  # a scaler
            own_mean = np.zeros(len(self.feature_names)) if self.mean is None else self.own_mean
            given = (own_mean if self.mean is None else self.mean)[None]
            named = pd.DataFrame(given, columns=step.feature_names_in_) if hasattr(step, "feature_names_in_") else given
            return _Rows(output, self.feature_names, self.own_values, dense(step.transform(named))[0], own_mean)
        return _Rows(output, step.get_feature_names_out() if hasattr(step, "get_feature_names_out") else None)


def _linear_form(model: MultiLabelEstimator, inputs: Floats, scores: Floats) -> tuple[Floats, Floats, Floats, str]:
    """W, M and b on the model's scaled features, and what they are."""
    if isinstance(model, JointModel):
        return model.shared_coef_, model.specific_coef_, model.intercept_, EXACT
    if isinstance(model, AutoTriSJFSC):
        linear, refit = model.linear_model_, model.predictor_
        if model.choices_["refit"] == "kernel":
            note = "The scores come from a kernel, which is not linear. The parts are those of the TriS-JFSC model"
            return linear.shared_coef_, linear.specific_coef_, linear.intercept_, f"{note} inside. {REMAINDER}"
        W = refit.coef * linear.shared_coef_.any(axis=1, keepdims=True)
        return W, refit.coef - W, refit.intercept, f"{EXACT} Shared are the features that its TriS-JFSC model shares."
    if isinstance(model, LinearEstimator):
        coef, intercept, note = model.coef_.T, model.intercept_, EXACT
    elif isinstance(model, LabelCompressor) and model.regressor is None and not isinstance(model, CompressedSensing):
        probes = model._scores(np.eye(inputs.shape[1] + 1, inputs.shape[1]))
        coef, intercept, note = probes[:-1] - probes[-1], probes[-1], EXACT
    else:
        coef, intercept, note = _surrogate(model, inputs, scores)
    if isinstance(model, RFS | SFUS):
        return coef, 0 * coef, intercept, f"{note} All its features are shared."
    return 0 * coef, coef, intercept, f"{note} It has no shared features, so all parts count as specific."


def _surrogate(model: MultiLabelEstimator, inputs: Floats, scores: Floats) -> tuple[Floats, Floats, str]:
    """A linear fit to the model's scores, on its training rows if it holds them."""
    rows, source = (dense(model.rows_), "its training") if hasattr(model, "rows_") else (inputs, "these")
    name = type(model).__name__
    if len(rows) < SURROGATE_ROWS:
        raise DataError(f"{name} is explained by a linear fit to its scores. Give at least {SURROGATE_ROWS} rows.")
    fit = Ridge(SURROGATE_RIDGE * len(rows)).fit(rows, scores if rows is inputs else model._scores(rows))
    note = f"{name} need not be linear. The parts are those of a linear fit to its scores on {source} rows."
    return fit.coef_.reshape(-1, rows.shape[1]).T, np.ravel(fit.intercept_), f"{note} {REMAINDER}"
