"""AutoTriSJFSC against tuned kernel ridge and an oracle, on ten splits of the paper's sets.

python -m benchmarks.auto [clean] [hybrid] [other] [hidden] [tags] [stored] [mirflickr] [wide] [large]
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import MultiTaskLassoCV
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import manhattan_distances
from sklearn.model_selection import KFold

from benchmarks import generated_data
from benchmarks.common import dataset, in_own_process, print_table, run_sections
from trisjfsc import AutoTriSJFSC, Noise, Ridge, TriSJFSC, evaluate, make_trial, tune
from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.paper.protocol import paper_set, set_title
from trisjfsc.evaluation.trial import Trial
from trisjfsc.metrics import average_precision
from trisjfsc.prediction.random_features import without_rows

SEEDS, FEWER_SEEDS, TAG_SEEDS = range(10), range(3), range(1)
FIVE = ("birds", "cal500", "emotions", "yeast", "scene")
SEVEN = (*FIVE, "genbase", "langlog")
WIDTHS, ALPHAS = (0.5, 1, 2, 3.5), (0.03, 0.1, 0.3, 1, 3, 10, 30)
TAGGED_SETS = ("emotions", "yeast", "scene", "genbase", "medical", "birds", "cooking-train.jsonl")
STORED_SETS = ("emotions", "yeast", "scene", "flags", "birds", "cal500", "genbase", "langlog", "cooking-train.jsonl")
LEAST_LOSS = 0.005  # a share of less would mean nothing
TAG_NOISES = {
    "Clean": Noise(),
    "20% missing": Noise("missing", 1, 0.2),
    "40% missing": Noise("missing", 1, 0.4),
    "40% extra": Noise("extra", 1, 0.4),
}

Scorer = Callable[[Trial], float]


def auto(trial: Trial) -> float:
    return _auto(trial, trial.X_train, trial.Y_train)


def auto_as_absent(trial: Trial) -> float:
    return _auto(trial, trial.X_train, np.nan_to_num(trial.Y_train))


def oracle(trial: Trial) -> float:
    """The same model, told which rows are noisy and fitted without them."""
    sound = ~(trial.feature_noised | trial.label_noised)
    return _auto(trial, trial.X_train[sound], trial.Y_train[sound])


def kernel_ridge(trial: Trial) -> float:
    return average_precision(trial.Y_test, tuned_kernel_ridge(trial)[0])


def tuned_kernel_ridge(trial: Trial) -> tuple[Floats, float]:
    """The test scores of scikit-learn's, with the same kernel, and their threshold.

    Width and penalty are chosen by three-fold average precision, and the threshold by micro F1 on those folds.
    """
    Y, distances = trial.Y_train, manhattan_distances(trial.X_train)
    median = np.median(distances[distances > 0])
    folds = list(KFold(3, shuffle=True, random_state=trial.seed).split(Y))

    def scores(setting: tuple[float, float], among: Floats, labels: Floats, new: Floats) -> Floats:
        gamma, mean = setting[0] / median, labels.mean(axis=0)
        ridge = KernelRidge(alpha=setting[1], kernel="precomputed").fit(np.exp(-gamma * among), labels - mean)
        return ridge.predict(np.exp(-gamma * new)) + mean

    parts = [(distances[np.ix_(fit, fit)], Y[fit], distances[np.ix_(held, fit)]) for fit, held in folds]
    truth = Y[np.concatenate([held for _, held in folds])]
    tried = {setting: np.vstack([scores(setting, *part) for part in parts]) for setting in product(WIDTHS, ALPHAS)}
    best = max(tried, key=lambda setting: average_precision(truth, tried[setting]))
    new = manhattan_distances(trial.X_test, trial.X_train)
    cut = max(np.linspace(0.75, 0.05, 71), key=lambda cut: evaluate(truth, tried[best], tried[best] >= cut)["micro_f1"])
    return scores(best, distances, Y, new), cut


def clean() -> None:
    _paired("Clean", SEVEN, Noise(), SEEDS, auto, {"Kernel ridge": kernel_ridge})


def hybrid() -> None:
    peers = {"Kernel ridge": kernel_ridge, "Noisy rows dropped": oracle}
    _paired("30% hybrid noise", SEVEN, Noise("hybrid", 0.3), SEEDS, auto, peers)


def other() -> None:
    noises = {"30% weak feature noise": Noise("feature", 0.3, 0.1), "30% swapped labels": Noise("swap", 0.3)}
    for title, noise in noises.items():
        _paired(title, FIVE, noise, FEWER_SEEDS, auto, {"Kernel ridge": kernel_ridge})


def hidden() -> None:
    noise = Noise("hide", 1.0, 0.5)
    _paired("Half of all labels hidden", FIVE, noise, FEWER_SEEDS, auto, {"Taken as absent": auto_as_absent})

    def linear(trial: Trial, Y: Floats) -> float:
        return TriSJFSC(scale=False).fit(trial.X_train, Y).score(trial.X_test, trial.Y_test)

    _paired(
        "The same, with TriSJFSC at its defaults",
        FIVE,
        noise,
        FEWER_SEEDS,
        lambda trial: linear(trial, trial.Y_train),
        {"Taken as absent": lambda trial: linear(trial, np.nan_to_num(trial.Y_train))},
    )


def tags() -> None:
    """Target: win back a third of the micro F1 that tuned kernel ridge loses to missing or extra tags."""

    def f1s(trial: Trial) -> list[float]:
        scores, threshold = tuned_kernel_ridge(trial)
        ours = AutoTriSJFSC(scale=False).fit(trial.X_train, trial.Y_train).predict(trial.X_test)
        return [f1_score(trial.Y_test, each, average="micro") for each in (scores >= threshold, ours)]

    def row(name: str, means: Floats) -> list[str]:
        (usual, ours), *noisy = means
        cells = (
            f"{peer:.3f} / {own:.3f}" + (f" ({(own - peer) / (usual - peer):.0%})" if usual - peer > LEAST_LOSS else "")
            for peer, own in noisy
        )
        return [name, f"{usual:.3f} / {ours:.3f}", *cells]

    def rows() -> Iterator[list[str]]:
        means = []
        for name in TAGGED_SETS:
            trials = [make_trial(dataset(name), seed=seed) for seed in TAG_SEEDS]
            means.append(np.mean([[f1s(t.with_noise(noise)) for noise in TAG_NOISES.values()] for t in trials], axis=0))
            yield row(name, means[-1])
        yield row("Mean", np.mean(means, axis=0))

    print_table("Micro F1 of kernel ridge / ours (share of its loss won back)", ["Set", *TAG_NOISES], rows())


def stored() -> None:
    """Target: the random features of a model file within .005 of the kernel's average precision."""

    def cell(name: str, noise: Noise) -> str:
        trial = make_trial(dataset(name), noise, seed=1)
        model = AutoTriSJFSC().fit(trial.X_train, trial.Y_train)
        exact, random = (each.score(trial.X_test, trial.Y_test) for each in (model, without_rows(model)))
        return f"{exact:.3f} ({random - exact:+.3f})" if model.choices_["refit"] == "kernel" else "linear"

    rows = ([name, cell(name, Noise()), cell(name, Noise("hybrid", 0.3))] for name in STORED_SETS)
    print_table("Average precision, and its change by random features", ["Set", "Clean", "30% hybrid noise"], rows)


def wide() -> None:
    """Target: within .02 of MultiTaskLassoCV on 120 rows of 1,500 columns."""

    def precisions(seed: int) -> list[float]:
        X, Y = generated_data.wide(np.random.default_rng(seed), 1120)
        lasso = MultiTaskLassoCV(alphas=20, eps=0.05).fit(X[:120], Y[:120])
        scores = AutoTriSJFSC().fit(X[:120], Y[:120]).decision_function(X[120:]), lasso.predict(X[120:])
        return [average_precision(Y[120:], each) for each in scores]

    means = np.mean([precisions(seed) for seed in range(5)], axis=0)
    print_table("Average precision over 5 seeds", ["Ours", "MultiTaskLassoCV"], [[f"{mean:.3f}" for mean in means]])


def large() -> None:
    """Target: 30,000 rows of 20 columns in 1 GB, as accurate as when they took 2.1 GB."""
    precision, seconds, megabytes = in_own_process(_large_precision)
    row = [f"{precision:.4f}", f"{seconds:.0f}", f"{megabytes:.0f}"]
    print_table("30,000 × 20", ["Average precision", "Processor s", "Peak MB"], [row])


def _large_precision() -> float:
    X, Y = generated_data.curved(np.random.default_rng(0), 35_000)
    return AutoTriSJFSC().fit(X[:30_000], Y[:30_000]).score(X[30_000:], Y[30_000:])


def mirflickr() -> None:
    """Real extra tags, which follow the features."""
    true, noisy = dataset("mirflickr.mat", "target"), dataset("mirflickr.mat", "partial_labels")
    trials = [make_trial(true, seed=seed) for seed in FEWER_SEEDS]

    def ridge(trial: Trial, X: Floats, Y: Floats) -> float:
        best = tune(Ridge(scale=False), X, Y).best
        return Ridge(**best, scale=False).fit(X, Y).score(trial.X_test, trial.Y_test)

    def mean(fit: Callable[[Trial, Floats, Floats], float], Y: Floats) -> str:
        return f"{np.mean([fit(trial, trial.X_train, Y[trial.train_rows]) for trial in trials]):.3f}"

    rows = ([name, mean(_auto, data.Y), mean(ridge, data.Y)] for name, data in {"Noisy": noisy, "True": true}.items())
    print_table("mirflickr, scored on the true labels", ["Training labels", "AutoTriSJFSC", "Ridge"], rows)


def _auto(trial: Trial, X: Floats, Y: Floats) -> float:
    return AutoTriSJFSC(scale=False).fit(X, Y).score(trial.X_test, trial.Y_test)


def _paired(
    title: str, sets: Sequence[str], noise: Noise, seeds: range, ours: Scorer, peers: Mapping[str, Scorer]
) -> None:
    def row(key: str) -> list[str]:
        trials = [make_trial(_data(key), noise, seed) for seed in seeds]
        own = np.array([ours(trial) for trial in trials])
        cells = [set_title(key), f"{own.mean():.4f} ± {own.std(ddof=1):.3f}"]
        for peer in peers.values():
            lead = own - [peer(trial) for trial in trials]
            cells += [f"{(own - lead).mean():.4f}", f"{lead.mean():+.4f} ± {lead.std(ddof=1):.3f}"]
        return cells

    header = ["Set", "Ours", *(cell for name in peers for cell in (name, "Lead"))]
    print_table(f"{title}: average precision over {len(seeds)} splits", header, map(row, sets))


_data = cache(paper_set)

if __name__ == "__main__":
    run_sections(clean, hybrid, other, hidden, tags, stored, mirflickr, wide, large)
