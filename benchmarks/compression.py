"""Label compression: accuracy with and without noise, and the training time that it saves.

Run ``python -m benchmarks.compression [accuracy] [speed]``; both by default. RLC is reconstructed.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multioutput import MultiOutputRegressor

from benchmarks.common import dataset, print_table, run_sections, seconds
from trisjfsc.compression import CPLST, PLST, RLC, CompressedSensing
from trisjfsc.compression.base import LabelCompressor
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.trial import Trial, make_trial
from trisjfsc.metrics import average_precision

SPLITS = 10
CODES = {"emotions": 3, "yeast": 7, "cal500": 17}
NOISES = {
    "none": Noise(),
    "labels inverted": Noise("label", 0.3),
    "labels swapped": Noise("swap", 0.3),
    "features": Noise("feature", 0.3),
}
# The least lead in average precision that RLC must have over the better of PLST and CPLST.
LEAD_TARGETS = {(name, "none"): -0.01 for name in CODES} | {("cal500", "labels inverted"): 0.01}
MANY_LABELS = ("Corel5k", "delicious")
SPEED_TARGET = 5
PENALTY = 10.0


def tuned_precision(estimator: LabelCompressor, trial: Trial) -> float:
    """On the test rows, at the settings that do best in three folds of the training rows, noise and all."""
    grid = {name: values for name, values in estimator.full_grid.items() if name != "n_components"}
    search = GridSearchCV(estimator, grid, cv=KFold(3, shuffle=True, random_state=trial.seed))
    return search.fit(trial.X_train, trial.Y_train).score(trial.X_test, trial.Y_test)


def accuracy_rows() -> Iterator[list[str]]:
    for name, n_codes in CODES.items():
        data = dataset(name)
        clean = [make_trial(data, seed=seed) for seed in range(SPLITS)]
        methods = [method(n_codes, scale=False) for method in (CompressedSensing, PLST, CPLST, RLC)]
        for title, noise in NOISES.items():
            trials = [trial.with_noise(noise) for trial in clean]
            scores = np.array([[tuned_precision(method, trial) for trial in trials] for method in methods])
            _, plst, cplst, rlc = scores
            lead = rlc - max(plst, cplst, key=np.mean)
            target = LEAD_TARGETS.get((name, title))
            yield [
                f"{name}, {n_codes} codes",
                title,
                *(f"{mean:.3f}" for mean in scores.mean(axis=1)),
                f"{lead.mean():+.3f} ± {lead.std(ddof=1) / np.sqrt(SPLITS):.3f}",
                "" if target is None else f"≥ {target:+}: {verdict(lead.mean() >= target)}",
            ]


def speed_rows() -> Iterator[list[object]]:
    one_by_one = MultiOutputRegressor(Ridge(PENALTY))
    for name in MANY_LABELS:
        trial = make_trial(dataset(name))
        full_seconds = seconds(partial(trial.fit, one_by_one), repeats=1)
        full = average_precision(trial.Y_test, one_by_one.predict(trial.X_test))
        yield [name, "No compression", len(trial.label_names), f"{full_seconds:.1f}", "", f"{full:.3f}", ""]
        for method in (CompressedSensing, PLST, CPLST, RLC):
            model = method(0.1, regressor=one_by_one, alpha=PENALTY, scale=False)
            spent = seconds(partial(trial.fit, model), repeats=1)
            precision, faster = model.score(trial.X_test, trial.Y_test), full_seconds / spent
            timing = f"{spent:.1f}", f"{faster:.1f}× ({verdict(faster >= SPEED_TARGET)})"
            yield [name, method.__name__, model.n_components_, *timing, f"{precision:.3f}", f"{precision / full:.0%}"]
        together = seconds(partial(trial.fit, Ridge(PENALTY)), repeats=1)
        yield [name, "No compression, one ridge for all labels", "", f"{together:.1f}", "", "", ""]


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def accuracy() -> None:
    print_table(
        f"Average precision over {SPLITS} splits, tuned on training rows; noise in 30% of them",
        ["Data", "Noise", "Compressed sensing", "PLST", "CPLST", "RLC (reconstructed)", "RLC's lead", "Target"],
        accuracy_rows(),
    )


def speed() -> None:
    print_table(
        f"One ridge regression for each target; a tenth of the targets must be {SPEED_TARGET}× faster",
        ["Data", "Method", "Targets", "Training, CPU s", "Faster", "Average precision", "Kept"],
        speed_rows(),
    )


if __name__ == "__main__":
    run_sections(accuracy, speed)
