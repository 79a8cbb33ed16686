"""Whether the star of Compare's map holds on fresh splits, beside the cell that is best on the validation rows.

python -m benchmarks.star [unseen] [null]
"""

from dataclasses import replace

import numpy as np

from benchmarks.common import dataset, print_table, run_sections
from trisjfsc import Dataset, digit_segments, kiosk_demo, make_trial, planted_demo
from trisjfsc.evaluation import challenge
from trisjfsc.evaluation.opening import opening_parameters, opening_weights
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.sweeps import best_cells, live_values, probe
from trisjfsc.evaluation.trial import Trial
from trisjfsc.metrics import evaluate
from trisjfsc.model import Parameters, Problem, solve
from trisjfsc.model.rare_labels import weights_for

FRESH_SEEDS = range(100, 110)
HEADER = ["Set", "Noise", "Collapsed", "Starred", "Opening", "Best on validation (wins)", "Challenger (wins)"]


def unseen() -> None:
    """The rule was tried on the planted demo and on Emotions only."""
    sets = {"kiosk": kiosk_demo(), "digits": digit_segments()} | {name: dataset(name) for name in ("flags", "birds")}
    cases = [*((name, share) for name in sets for share in (0, 0.2)), ("yeast", 0)]
    sets["yeast"] = dataset("yeast")
    print_table("Ten fresh splits", HEADER, ([name, share, *_row(sets[name], share)] for name, share in cases))


def null() -> None:
    data = planted_demo().take(np.arange(300))
    shuffled = (data.with_labels(np.random.default_rng(seed).permutation(data.Y)) for seed in range(20))
    starred = sum(_challenge(each, 0)[-1] for each in shuffled)
    print(f"With shuffled labels, {starred} of 20 maps get a star.")


def _problem(trial: Trial, weights: str) -> Problem:
    return Problem(trial.X_train, trial.Y_train, sample_weight=weights_for(weights, trial.Y_train))


def _challenge(data: Dataset, share: float) -> tuple[Settings, float, list[Parameters], bool]:
    """The opening settings, the share of collapsed cells, the best cell and the challenger, and whether that won."""
    clean = make_trial(data)
    weights = opening_weights(clean)
    opening = opening_parameters(clean, _problem(clean, weights))
    settings = Settings(share=share, row_weights=weights).but(parameters=opening)
    trial = clean.with_noise(settings.noise)
    values = live_values(problem := _problem(trial, weights))
    cells = [replace(opening, mu1=mu1, lambda2=lambda2) for mu1 in values["mu1"] for lambda2 in values["lambda2"]]
    probes = {cell: probe(trial, problem, cell, "certified") for cell in cells if cell != opening}
    best = best_cells(probes, trial.headline)
    splits = (challenge.further_scores(data, trial, settings, [opening, *best], n) for n in range(challenge.SPLITS))
    found = challenge.verdict([*splits], trial.headline)
    assert found
    collapsed = float(np.mean([each.collapsed for each in probes.values()]))
    return settings, collapsed, [best[0], best[found.place]], found.wins


def _row(data: Dataset, share: float) -> list[str]:
    settings, collapsed, cells, starred = _challenge(data, share)
    scores = []
    for seed in FRESH_SEEDS:
        trial = make_trial(data, settings.noise, seed)
        problem = _problem(trial, settings.row_weights)
        fits = (solve(problem, each) for each in (settings.parameters, *cells))
        scores.append([evaluate(trial.Y_test, fit.scores(trial.X_test))[trial.headline] for fit in fits])
    opening, *others = np.transpose(scores)
    rivals = [f"{each.mean():.3f} ({(each > opening).sum()})" for each in others]
    return [f"{collapsed:.0%}", "yes" if starred else "no", f"{opening.mean():.3f}", *rivals]


if __name__ == "__main__":
    run_sections(unseen, null)
