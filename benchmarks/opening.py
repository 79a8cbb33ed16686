"""The selection on which Explore opens, beside the dense setting from which its search starts.

python -m benchmarks.opening [targets] [design] [unseen] [null]
"""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.common import dataset, print_table, run_sections
from trisjfsc import Dataset, digit_segments, kiosk_demo, make_trial, planted_demo, sample_rows
from trisjfsc.evaluation.accuracy import Accuracy
from trisjfsc.evaluation.opening import opening_parameters, opening_weights, selects_nothing
from trisjfsc.evaluation.sampling import live_rows
from trisjfsc.evaluation.survival import Selection
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Parameters, Problem, solve
from trisjfsc.model.parameters import mid_band, snap
from trisjfsc.model.rare_labels import weights_for
from trisjfsc.model.suggestion import useful_price

SEEDS, SHUFFLES = 10, 20
COOKING, MOST_WORDS, MOST_LOSS, MOST_OTHERS = "cooking-train.jsonl", 400, 0.005, 2
LABELS = {"ai4i2020.csv": -5, "fungi.csv": -12}
# The rule was chosen on these, on cooking and on both demos.
DESIGN = ["emotions", "birds", "digits", "ai4i2020.csv"]
UNSEEN = ["yeast", "scene", "genbase", "cal500", "langlog", "medical", "enron", "flags", "fungi.csv", "SLASHDOT"]
HEADER = ["Set", "Features", "Opens on", "Dense", "Metric", "Held out", "Dense", "The search, s"]


def targets() -> None:
    def demo_row(demo: Callable[[], Dataset]) -> list[object]:
        data, missed, others = demo(), [], []
        assert data.planted
        planted = Selection.of_planted(data.planted).features
        for seed in range(SEEDS):
            problem = _problem(trial := make_trial(data, seed=seed))
            fit = solve(problem, opening_parameters(trial, problem))
            selected = Selection.of_weights(fit.W, fit.M).features
            missed.append(int((planted & ~selected).sum()))
            others.append(int((selected & ~planted).sum()))
        met = sum(not lost and added <= MOST_OTHERS for lost, added in zip(missed, others, strict=True))
        return [data.name, planted.sum(), missed, others, f"{met} of {SEEDS}"]

    header = ["Set", "Planted", "Missed, by seed", "Others, by seed", "Met"]
    print_table(
        f"All planted features, and at most {MOST_OTHERS} others", header, map(demo_row, (kiosk_demo, planted_demo))
    )
    title = f"At most {MOST_WORDS} words, at a loss of at most {MOST_LOSS}; seeds 0 to 2"
    print_table(title, HEADER, (_row(COOKING, seed) for seed in range(3)))


def design() -> None:
    print_table("Other sets on which the rule was chosen", HEADER, map(_row, DESIGN))


def unseen() -> None:
    print_table("Sets that had no part in choosing the rule", HEADER, map(_row, UNSEEN))


def null() -> None:
    def row(name: str) -> list[object]:
        trial, selections = _trial(name), 0
        for seed in range(SHUFFLES):
            shuffled = replace(trial, Y_train=np.random.default_rng(seed).permutation(trial.Y_train), seed=seed)
            problem = _problem(shuffled)
            selections += not selects_nothing(problem, opening_parameters(shuffled, problem))
        return [name, f"{selections} of {SHUFFLES}"]

    names = ["kiosk", "emotions", "flags", "fungi.csv", "ai4i2020.csv"]
    print_table("With the label rows shuffled", ["Set", "Opens on a selection"], map(row, names))


def _row(name: str, seed: int = 0) -> list[object]:
    problem = _problem(trial := _trial(name, seed))
    problem.graph.degrees  # noqa: B018 (the first solve needs the graph in any case)
    started = time.process_time()
    opening = opening_parameters(trial, problem)
    seconds, price = time.process_time() - started, snap(useful_price(problem))
    dense = Parameters(price, snap(mid_band(price, problem.Y.shape[1])), 1.0, opening.lambda2)
    fits = [solve(problem, parameters) for parameters in (opening, dense)]
    counts = [Selection.of_weights(fit.W, fit.M).features.sum() for fit in fits]
    scores = [Accuracy.of(trial.Y_test, fit.scores(trial.X_test), trial.headline) for fit in fits]
    means = (f"{each.mean:.3f}" for each in scores)
    return [name, len(trial.feature_names), *counts, scores[0].title, *means, f"{seconds:.2f}"]


def _trial(name: str, seed: int = 0) -> Trial:
    """On the rows that Explore takes."""
    built_in: dict[str, Callable[[], Dataset]] = {"kiosk": kiosk_demo, "digits": digit_segments}
    data = built_in[name]() if name in built_in else dataset(name, LABELS.get(name))
    return make_trial(data.take(sample_rows(len(data.Y), live_rows(data), seed)), seed=seed)


def _problem(trial: Trial) -> Problem:
    return Problem(trial.X_train, trial.Y_train, sample_weight=weights_for(opening_weights(trial), trial.Y_train))


if __name__ == "__main__":
    run_sections(targets, design, unseen, null)
