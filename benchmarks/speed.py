"""The certified solver's speed and reach. Run it on an idle machine.

python -m benchmarks.speed [graph] [grid] [peers] [text] [iteration] [warm] [watched] [scale]
"""

import time
import timeit
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import product

import numpy as np
from scipy.stats import gmean
from sklearn.linear_model import Ridge

from benchmarks.common import dataset, in_own_process, print_table, run_sections, seconds, traced
from trisjfsc import Preparation, TriSJFSC, make_trial, sample_rows
from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model import Parameters, Problem, iterate, rescale, solve
from trisjfsc.model.estimators import DECADES
from trisjfsc.model.neighbors import APPROXIMATE, EXACT, neighbors_among
from trisjfsc.model.parameters import GRID, mid_band
from trisjfsc.model.rare_labels import AUTO, weights_for
from trisjfsc.model.solvers.certified import cold_start
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.suggestion import strongest_gradient, useful_agreement

USUAL = Parameters(1, 0.6, 1, 0.1)
FOR_2000_ROWS = Parameters(1, 0.6, 1, 0.02)
LARGE = [
    ("tmc2007-500", 2000),
    ("tmc2007-500", 20_000),
    ("tmc2007-500", 28_596),
    ("bibtex", 7395),
    ("delicious", 16_105),
]


def graph() -> None:
    def row(name: str, n_rows: int) -> list[object]:
        X, seconds, distances = _rows(name, n_rows)[0], [], []
        for search in (EXACT, APPROXIMATE):
            started = time.process_time()
            distances.append(neighbors_among(X, 5, search)[1])
            seconds.append(f"{time.process_time() - started:.2f}")
        # A row as near as the fifth nearest is a true neighbour, however ties are broken.
        return [name, f"{n_rows:,}", *seconds, f"{np.mean(distances[1] <= distances[0][:, -1:] + 1e-6):.1%}"]

    def precisions(name: str) -> list[object]:
        trial, scores = make_trial(dataset(name)), []
        parameters = asdict(rescale(FOR_2000_ROWS, 2000, len(trial.Y_train)))
        for search in (EXACT, APPROXIMATE):
            model = TriSJFSC(**parameters, neighbor_search=search, scale=False).fit(trial.X_train, trial.Y_train)
            scores.append(f"{model.score(trial.X_test, trial.Y_test):.4f}")
        return [name, *scores]

    import faiss  # noqa: F401 (its import is paid once, and not by the first row)

    header = ["Set", "Rows", "Exact, s", "Approximate, s", "True neighbours found"]
    print_table("The five nearest rows", header, (row(*size) for size in LARGE[:2]))
    print_table("Average precision on test rows", ["Set", "Exact", "Approximate"], [precisions("tmc2007-500")])


def grid() -> None:
    def row(name: str) -> list[object]:
        problem, points = _problem(name), [Parameters(*point) for point in product(DECADES, repeat=4)]
        # Outside the band the dearer μ changes no step, so 225 solves stand for the 625 points.
        distinct = {point.canonical(problem.Y.shape[1]): point for point in points}
        fits = (solve(problem, point, max_iter=1000) for point in distinct.values())
        results = {
            key: (fit.converged, np.isfinite(fit.objective), fit.iteration, fit.seconds)
            for key, fit in zip(distinct, fits, strict=True)
        }
        certified, finite, iterations, seconds = np.array(
            [results[point.canonical(problem.Y.shape[1])] for point in points]
        ).T
        effort = (
            f"{np.median(iterations):.0f} / {iterations.max():.0f}",
            f"{np.median(seconds):.3f} / {seconds.max():.2f}",
        )
        return [name, len(points), f"{certified.mean():.1%}", int((1 - finite).sum()), *effort]

    header = ["Set", "Points", "Certified", "NaN", "Iterations, median / most", "Seconds, median / most"]
    print_table("The paper's grid, within 1,000 iterations", header, map(row, ["emotions", "genbase", "birds"]))


def peers() -> None:
    ratios = []

    def row(name: str) -> list[object]:
        problem = _problem(name)
        cold = seconds(lambda: solve(Problem(problem.X, problem.Y), USUAL), 7)
        warm, paper = (
            min((solve(problem, USUAL, solver) for _ in range(repeats)), key=lambda fit: fit.seconds)
            for solver, repeats in (("certified", 7), ("paper", 1))
        )
        results = [(warm.seconds, warm.objective), _scs(problem), (paper.seconds, paper.objective)]
        ratios.append([[peer / ours for ours in (cold, warm.seconds)] for peer, _ in results[1:]])
        return [name, f"{cold:.3f} s", *(f"{spent:.3f} s, {objective:.2f}" for spent, objective in results)]

    header = ["Set", "From cold", "Given the graph and factors", "SCS", "Algorithm 1"]
    print_table("Time and objective", header, map(row, ["emotions", "birds", "yeast", "scene"]))
    for peer, (cold, warm) in zip(header[3:], gmean(ratios), strict=True):
        print(f"Times faster than {peer}, as a geometric mean: {cold:.0f} from cold, and {warm:.0f} given those.")


def text() -> None:
    def row(name: str, labels: str) -> list[object]:
        data = dataset(name, labels)
        data = data.take(sample_rows(len(data.Y), 2000, seed=0))
        X, Y = Preparation(max_words=2000).fit_transform(data.frame), data.Y[:, np.argsort(-data.Y.sum(axis=0))[:18]]
        full, weights = X.toarray(), weights_for(AUTO, Y)
        ridge = seconds(lambda: Ridge(solver="cholesky").fit(full, Y), 3)

        started = time.process_time()
        problem = Problem(X, Y, sample_weight=weights)
        prices, lambda2 = strongest_gradient(problem) * np.geomspace(1, 1 / 50, 20), useful_agreement(problem)
        fits = [solve(problem, Parameters(mu1, mid_band(mu1, Y.shape[1]), 1, lambda2)) for mu1 in prices]
        spent, used = time.process_time() - started, [(fit.W + fit.M).any(axis=1).sum() for fit in fits]
        sizes = *X.shape, Y.shape[1], f"{used[0]} to {used[-1]}", sum(fit.converged for fit in fits)
        return [name, *sizes, f"{spent:.2f}", f"{ridge:.3f}", f"{spent / ridge:.1f}"]

    header = ["Set", "Texts", "Words", "Labels", "Words in use", "Certified", "Fits, s", "Dense ridge, s", "Ratio"]
    sets = [("goemotions-dev.tsv", "column 2"), ("cooking-train.jsonl", "cats")]
    print_table("Twenty fits along μ, none from another, with their one graph", header, (row(*each) for each in sets))


def iteration() -> None:
    def row(name: str) -> list[object]:
        problem = _problem(name)
        X, S = problem.features, problem.graph.S.astype(np.float32)
        Z, transposed = problem.labels.astype(np.float32), S.T.tocsr()
        step, bare = _fastest(_splitting(problem).step, lambda: (X.times(X.transposed_times(Z)), transposed @ (S @ Z)))
        return [name, f"{1e3 * step:.2f}", f"{1e3 * bare:.2f}", f"{step / bare:.2f}"]

    header = ["Set", "Iteration, ms", "Four bare products, ms", "Ratio"]
    print_table("One iteration, in single precision", header, map(row, ["scene", "cal500", "tmc2007-500"]))


def warm() -> None:
    def row(name: str) -> list[object]:
        problem, start = _problem(name), Parameters(2, 1, 1, 0.02)
        last, cold_seconds, warm_seconds, apart = solve(problem, start), 0.0, 0.0, 0.0
        for moved, steps in product(("mu1", "mu2", "lambda1", "lambda2"), (-1, 1)):
            parameters = replace(start, **{moved: GRID[GRID.index(getattr(start, moved)) + steps]})
            cold, warm = solve(problem, parameters), solve(problem, parameters, start=last)
            cold_seconds, warm_seconds = cold_seconds + cold.seconds / 8, warm_seconds + warm.seconds / 8
            apart = max(apart, abs(warm.objective / cold.objective - 1))
        return [name, f"{cold_seconds:.3f}", f"{warm_seconds:.3f}", f"{apart:.3%}"]

    header = ["Set", "From nothing, s", "From the last solution, s", "Objectives differ by at most"]
    print_table("One step of a slider", header, map(row, ["emotions", "birds", "scene", "langlog"]))


def watched() -> None:
    def row(name: str) -> list[object]:
        problem = _problem(name)
        first = next(latest for latest in iterate(problem, USUAL, watched=True) if latest.iteration)
        times = [[solve(problem, USUAL, watched=flag).seconds for flag in (False, True)] for _ in range(3)]
        return [name, *(f"{seconds:.3f}" for seconds in (first.seconds, *np.min(times, axis=0)))]

    header = ["Set", "First iterate, s", "Unwatched, s", "Watched, s"]
    print_table("The cost of watching", header, map(row, ["emotions", "yeast", "scene", "langlog"]))


def scale() -> None:
    def row(name: str, n_rows: int) -> list[object]:
        cells, _, process_peak = in_own_process(_large, name, n_rows)
        return [name, f"{n_rows:,}", *cells, f"{process_peak:,.0f}"]

    header = ["Set", "Rows", "Iterations", "Fit, s", "Gap", "Fit's peak, MB", "Process's peak, MB"]
    print_table("Large data, each in a process of its own", header, (row(*size) for size in LARGE))


def _large(name: str, n_rows: int) -> list[object]:
    X, Y = _rows(name, n_rows)
    model = TriSJFSC(**asdict(rescale(FOR_2000_ROWS, 2000, n_rows)), scale=False)
    seconds, peak = traced(lambda: model.fit(X, Y))
    return [model.n_iter_, f"{seconds:.1f}", f"{model.gap_:.3%}", f"{peak:,.0f}"]


def _rows(name: str, n_rows: int) -> tuple[Matrix, Floats]:
    """Scaled features and labels of a sample."""
    data = dataset(name)
    data = data.take(sample_rows(len(data.Y), n_rows, seed=0))
    return Preparation().fit_transform(data.frame), data.Y


def _problem(name: str) -> Problem:
    """Two thirds of the rows, with the graph built, which every solver is given."""
    trial = make_trial(dataset(name))
    problem = Problem(trial.X_train, trial.Y_train)
    _ = problem.graph.edges
    return problem


def _splitting(problem: Problem) -> Splitting:
    return Splitting(problem, USUAL, cold_start(problem, USUAL))


def _fastest(*works: Callable[[], object]) -> Floats:
    """The least seconds of each. They take turns, so that a busy moment hits all alike."""
    rounds = [[timeit.timeit(work, timer=time.thread_time, number=3) / 3 for work in works] for _ in range(30)]
    return np.min(rounds, axis=0)


def _scs(problem: Problem) -> tuple[float, float]:
    """Its processor time without that of its set-up, and the objective at its answer."""
    import cvxpy as cp  # here, so that it adds nothing to the memory that `scale` measures

    (n, d), c = problem.X.shape, problem.Y.shape[1]
    W, M, b, enhanced = cp.Variable((d, c)), cp.Variable((d, c)), cp.Variable((1, c)), cp.Variable((n, c))
    # A variable for W + M halves the cells that SCS must factorise.
    Q = cp.Variable((d, c))

    def objective(weights: cp.Expression) -> cp.Expression:
        terms = [
            (1, problem.X @ weights + np.ones((n, 1)) @ b - enhanced),
            (USUAL.mu1, W),
            (USUAL.lambda1, problem.Y - enhanced),
            (USUAL.lambda2, problem.graph.S @ enhanced),
        ]
        return USUAL.mu2 * cp.sum(cp.abs(M)) + sum(price * cp.sum(cp.norm(rows, 2, axis=1)) for price, rows in terms)

    stated = cp.Problem(cp.Minimize(objective(Q)), [Q == W + M])
    cones, chain, inverse = stated.get_problem_data(cp.SCS, solver_opts={})
    started = time.process_time()
    answer = chain.solve_via_data(stated, cones, solver_opts={"eps": 1e-3})
    seconds, clock = time.process_time() - started, answer["info"]
    solving = clock["solve_time"] / (clock["solve_time"] + clock["setup_time"])  # a share, as its clock is wall time
    stated.unpack_results(answer, chain, inverse)
    return seconds * solving, float(np.asarray(objective(W + M).value))


if __name__ == "__main__":
    run_sections(graph, grid, peers, text, iteration, warm, watched, scale)
