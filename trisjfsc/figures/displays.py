"""A fitted model's pictures for a notebook, in the manner of scikit-learn's displays."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.spelling import counted
from trisjfsc.figures.charts.convergence import AXES, history_line
from trisjfsc.figures.charts.heatmaps import Layout
from trisjfsc.figures.names import short_names
from trisjfsc.figures.theme import SIGNED_RGBA
from trisjfsc.model.estimators import JointModel
from trisjfsc.model.linear import LinearEstimator
from trisjfsc.tuning.pipelines import steps_of

_NOT_TERMS = ["iteration", "seconds", "objective", "lower_bound", "gap"]
_SIGNED = LinearSegmentedColormap.from_list("signed", np.divide(SIGNED_RGBA, [255, 255, 255, 1]), N=255)


class ConvergenceDisplay:
    """A solver's objective against the iterations, with its proven lower bound if it has one.

    It serves `TriSJFSC` and its ablations, `RFS`, `SFUS`, and the reconstructed `HNOML` and `RLC`.
    `from_estimator` makes and draws one.

    Args:
        history: An estimator's `history_`.
        name: The objective's name in the legend.

    Attributes:
        figure_: The Matplotlib figure.
        ax_: Its axes.
        lines_: Each line, by its column of `history`.
    """

    def __init__(self, history: pd.DataFrame, *, name: str | None = None) -> None:
        self.history, self.name = history, name

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Matrix = None,
        y: Matrix = None,
        *,
        sample_weight: ArrayLike | None = None,
        name: str | None = None,
        **options: Any,
    ) -> Self:
        """Draw how a fit converged.

        To save time, `TriSJFSC` records only the few iterations at which it checks its gap, and a model file holds
        none. Given the rows, a copy is solved again, and all are drawn.

        Args:
            estimator: A fitted iterative method, or a pipeline, search or `Model` that ends in one. Of
                `AutoTriSJFSC`, the TriS-JFSC fit inside is drawn, which is not the refit that predicts.
            X: The features that it was fitted to.
            y: Their labels.
            sample_weight: Their weights.
            name: By default the estimator's class.
            **options: Passed to `plot`.
        """
        if (X is None) != (y is None):
            raise ValueError("Give both X and y, or neither.")
        *steps, final = _fitted_steps(estimator)
        solved = getattr(final, "linear_model_", final)
        if X is not None and isinstance(final, JointModel):
            for step in steps:
                X = step.transform(X)
            solved = clone(final)
            for _ in solved.iter_fit(X, y, sample_weight):
                pass
        if not hasattr(solved, "history_"):
            raise TypeError(
                f"This {type(final).__name__} has no history_: it records no iterations, or came from a model file."
            )
        return cls(solved.history_, name=name or _title(final)).plot(**options)

    def plot(self, ax: Axes | None = None, *, terms: bool = False, **line_options: Any) -> Self:
        """Draw it.

        Args:
            ax: By default those of a new figure. Several fits can share them.
            terms: Whether to draw also the terms that add up to the objective.
            **line_options: Passed to Matplotlib's `plot` for the objective.
        """
        ax = plt.subplots(figsize=(5.5, 3.4), layout="constrained")[1] if ax is None else ax
        records: list[Any] = self.history.to_dict("records")

        def draw(column: str, **look: Any) -> Line2D:
            line = history_line(records, column)
            points = pd.Series(line["y"], line["x"], dtype=float).dropna()
            look = {"label": line["name"], "color": line["colour"] or None} | look
            return ax.plot(points.index, points.to_numpy(), **look)[0]

        look: dict[str, Any] = {"label": self.name or "objective", "marker": "."}
        if ax.lines:
            look["color"] = None  # further runs on the same axes take Matplotlib's next colours
        look |= normalize_kwargs(line_options, Line2D)
        self.lines_ = {"objective": draw("objective", **look)}
        if any(record.get("lower_bound", 0) > 0 for record in records):
            look |= {"color": self.lines_["objective"].get_color(), "linestyle": "--"}
            del look["label"]
            self.lines_["lower_bound"] = draw("lower_bound", **look)
        if terms:
            self.lines_ |= {term: draw(term, linewidth=1) for term in self.history if term not in _NOT_TERMS}
        ax.set(xlabel=AXES["x"]["title"], ylabel=AXES["y"]["title"])
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.legend(fontsize="small")
        self.ax_, self.figure_ = ax, ax.figure
        return self


class WeightsDisplay:
    """Heatmaps of a model's weights on one colour scale, strongest features first. Exact zeros are blank.

    Labels keep their order if all fit, and otherwise the strongest come first. `from_estimator` makes and draws one.

    Args:
        weights: Each heatmap's title, and its matrix (d, c).
        feature_names: d names.
        label_names: c names.
        name: The title above all heatmaps.

    Attributes:
        figure_: The Matplotlib figure.
        axes_: Each heatmap's axes.
        images_: Each heatmap's image.
        features_: For each heatmap, the places of the features shown.
        labels_: The places of the labels shown.
    """

    def __init__(
        self,
        weights: Mapping[str, Floats],
        *,
        feature_names: Sequence[str] | None = None,
        label_names: Sequence[str] | None = None,
        name: str | None = None,
    ) -> None:
        n_features, n_labels = next(iter(weights.values())).shape
        self.weights, self.name = dict(weights), name
        self.feature_names = _names(feature_names, n_features, "feature", "x")
        self.label_names = _names(label_names, n_labels, "label", "y")

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        *,
        feature_names: Sequence[str] | None = None,
        label_names: Sequence[str] | None = None,
        **options: Any,
    ) -> Self:
        """Draw the shared weights W and the specific M; of another linear method, its one matrix.

        Args:
            estimator: A fitted linear method, or a pipeline, search or `Model` that ends in one. Of `AutoTriSJFSC`,
                the TriS-JFSC fit inside is drawn.
            feature_names: Those of the columns that ``estimator`` was given. By default a DataFrame's own.
            label_names: By default those of a `Model`.
            **options: Passed to `plot`.
        """
        *steps, final = _fitted_steps(estimator)
        if hasattr(final, "shared_coef_"):
            weights = {"Shared W": final.shared_coef_, "Specific M": final.specific_coef_}
        elif isinstance(final, LinearEstimator):
            weights = {"Weights": final.coef_.T}
        else:
            raise TypeError(f"{type(final).__name__} is not one of trisjfsc's linear methods, so has no heatmap.")
        for step in steps:
            feature_names = step.get_feature_names_out(feature_names)
        return cls(
            weights,
            feature_names=getattr(final, "feature_names_in_", None) if feature_names is None else feature_names,
            label_names=getattr(estimator, "label_names", None) if label_names is None else label_names,
            name=_title(final),
        ).plot(**options)

    def plot(self, ax: Axes | Sequence[Axes] | None = None, *, max_features: int = 20, max_labels: int = 20) -> Self:
        """Draw it.

        Args:
            ax: One for each heatmap; by default those of a new figure.
            max_features: Where there are more, the strongest are shown, and the axis says so.
            max_labels: Likewise.
        """
        if min(max_features, max_labels) < 1:
            raise ValueError("max_features and max_labels must be at least 1.")
        layout = Layout.strongest(self.weights, size=(max_features, max_labels))
        heatmaps = layout.heatmaps(self.weights, self.feature_names, self.label_names)
        self.features_, self.labels_, self.images_ = list(layout.features.values()), layout.labels, []
        self.axes_ = self._new_axes() if ax is None else np.ravel(np.array(ax, dtype=object))
        if len(self.axes_) != len(heatmaps):
            raise ValueError(f"There are {len(heatmaps)} heatmaps, so ax must hold as many, not {len(self.axes_)}.")
        for axes, (title, heatmap) in zip(self.axes_, heatmaps.items(), strict=True):
            cells = np.ma.masked_equal(heatmap.cells, 0)
            self.images_.append(axes.imshow(cells, _SIGNED, vmin=-heatmap.limit, vmax=heatmap.limit, aspect="auto"))
            axes.set_title(f"{title}: {counted(heatmap.n_selected, 'feature')}", fontsize="medium")
            _name_axis(axes.yaxis, "Feature", heatmap.feature_names, heatmap.features)
            _name_axis(axes.xaxis, "Label", heatmap.label_names, heatmap.labels)
        self.figure_ = self.axes_[0].figure
        self.figure_.colorbar(self.images_[0], ax=list(self.axes_), label="Weight on the scaled feature")
        return self

    def _new_axes(self) -> Any:
        count, width = len(self.weights), 2.6 + 0.22 * len(self.labels_)
        size = 1 + count * width, 2.2 + 0.17 * len(self.features_[0])
        figure, axes = plt.subplots(1, count, figsize=size, layout="constrained", squeeze=False)
        figure.suptitle(self.name or "")
        return axes[0]


def _fitted_steps(estimator: Any) -> list[Any]:
    steps = steps_of(getattr(estimator, "best_estimator_", estimator))
    check_is_fitted(steps[-1])
    return steps


def _title(estimator: Any) -> str:
    name = type(estimator).__name__
    if getattr(estimator, "reconstructed", False):
        name += " (reconstructed)"
    return f"The TriSJFSC inside {name}" if hasattr(estimator, "linear_model_") else name


def _names(names: Sequence[str] | None, count: int, kind: str, prefix: str) -> list[str]:
    if names is not None and len(names) != count:
        raise ValueError(f"The model has {counted(count, kind)}, but {kind}_names has {len(names)}.")
    return [f"{prefix}{place}" for place in range(count)] if names is None else list(map(str, names))


def _name_axis(axis: Axis, title: str, names: Sequence[str], shown: Ints) -> None:
    texts = short_names([names[place] for place in shown], 24)
    is_slanted = isinstance(axis, XAxis) and max(map(len, texts)) > 3
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
    # Matplotlib would read a name with dollar signs as mathematics.
    axis.set_ticks(range(len(shown)), texts, fontsize="small", parse_math=False, usetex=False, **slant)
    axis.set_label_text(
        title if len(shown) == len(names) else f"{title} (the strongest {len(shown)} of {len(names):,})"
    )
