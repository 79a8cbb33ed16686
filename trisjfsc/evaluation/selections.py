"""What a selector chose in one run, and the measures that set it beside its clean choice and the planted one.

Accuracy can hold while the selected features change altogether. So under noise each selector is also fitted to the same
rows without it, and the two selections are compared by Cohen's kappa: 1 if they are the same, and on average 0 if they
are unrelated. On generated data they are also compared with the planted features. A measure serves wherever a metric
does.

| Against the clean fit | Against the planted | Compares |
|---|---|---|
| `survival` | `planted` | The `top` best features, or fewer if the method selects fewer |
| `survival_shared` | `planted_shared` | The features with weights in W, for a method with `shared_coef_` |
| `survival_specific` | `planted_specific` | The cells with a weight in M |

Without `top`, the methods that have `get_support` take part, also within a pipeline. Their best 10 features are
compared, or as many as are planted, or half if there are under 20; the column `compared` has the number. A measure is
NaN if the selection to compare with is nothing or everything, as are Algorithm 1's W and M.
"""

from typing import Any, TypeAlias

import numpy as np

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.evaluation.survival import Selection, survival
from trisjfsc.metrics import METRICS, Metric

# Fit for JSON: the ``shape`` (d, c), the ``ranking`` of features, and where a method tells them apart, the places of
# the ``shared`` features and of the ``specific`` cells.
Choice: TypeAlias = dict[str, list[int]]

BEST = 10  # features compared, unless the data or the caller has another number
SURVIVAL, PLANTED = "survival", "planted"
PARTS = {"features": "best features", "shared": "shared features", "specific": "specific cells"}
_SCALE = "1 is the same selection and 0 is chance (Cohen's kappa)."


def measure_key(reference: str, part: str) -> str:
    return reference if part == "features" else f"{reference}_{part}"


SELECTION_MEASURES = {
    measure_key(reference, part): Metric(title.format(words), True, f"{meaning.format(words)} {_SCALE}")
    for reference, title, meaning in (
        (SURVIVAL, "Survival of the {}", "How well the {} under noise agree with those of the clean fit."),
        (PLANTED, "Planted among the {}", "How well the {} agree with the planted ones."),
    )
    for part, words in PARTS.items()
}
MEASURES = METRICS | SELECTION_MEASURES


def ranked(scores: Floats, seed: int) -> tuple[Ints, int]:
    """All features by their scores (d,), best first, and how many come before a tie for the last place."""
    # By column order, ties would favour a method on data whose best features come first.
    order = np.lexsort((np.random.default_rng([seed, 5]).random(len(scores)), -scores))
    n_last = int((scores == scores.min()).sum())
    return order, len(scores) - (n_last if n_last > 1 else 0)


def choice_of(ranking: Ints, shape: tuple[int, int], fitted: Any) -> Choice:
    """``ranking`` leaves out the features that tie for the last place: they would survive by the seed alone."""
    choice = {"shape": list(shape), "ranking": ranking.tolist()}
    if getattr(getattr(fitted, "shared_coef_", None), "shape", None) == shape:
        choice["shared"] = np.flatnonzero(fitted.shared_coef_.any(axis=1)).tolist()
        choice["specific"] = np.flatnonzero(fitted.specific_coef_).tolist()
    return choice


def best_count(data: Dataset) -> int:
    """How many best features to compare by default: as many as are planted, or `BEST`, or half of a few."""
    if data.planted is not None:
        return int(Selection.of_planted(data.planted).features.sum())
    return max(min(BEST, data.X.shape[1] // 2), 1)


def agreements(choice: Choice, clean: Choice | None, data: Dataset, count: int) -> dict[str, float]:
    """Those ``SELECTION_MEASURES`` that have a value, with the best ``count`` as the features chosen."""
    own, references = _selection(choice, count), {}
    if clean:
        references[SURVIVAL] = _selection(clean, count)
    if data.planted is not None and list(data.planted.specific.shape) == choice["shape"]:
        references[PLANTED] = Selection.of_planted(data.planted)
    return {
        measure_key(name, part): value
        for name, reference in references.items()
        for part, value in survival(reference, own).items()
        if not np.isnan(value)
    }


def _selection(choice: Choice, count: int) -> Selection:
    n_features, n_labels = choice["shape"]
    best = _mask(choice["ranking"][:count], n_features)
    if "shared" not in choice:
        return Selection(best)
    specific = _mask(choice["specific"], n_features * n_labels).reshape(n_features, n_labels)
    return Selection(best, _mask(choice["shared"], n_features), specific)


def _mask(places: list[int], size: int) -> Bools:
    return np.bincount(np.array(places, dtype=int), minlength=size) > 0
