import numpy as np
import pytest

from trisjfsc.evaluation.run import record
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.plots.curves import lines_figure
from trisjfsc.model import Parameters, Problem, iterate

X = np.random.default_rng(0).random((40, 3))


def runs(mu):
    problem, parameters = Problem(X, 1.0 * (X[:, :2] > 0.5)), Parameters(mu, mu, 1, 0)
    return {solver: list(record(iterate(problem, parameters, solver)))[-1] for solver in ("certified", "paper")}


def convergence_figures(runs, solver, height):
    charts = convergence_charts({solver: runs[solver]}, solver, runs["certified"])
    return {name: lines_figure(chart, height) for name, chart in charts.items()}


def test_a_solve_of_no_iterations_has_round_ticks():
    layout = convergence_figures(runs(1000), "certified", 200)["objective"].layout
    assert (layout.yaxis.rangemode, layout.xaxis.dtick) == ("tozero", 1)


def test_the_papers_run_is_drawn_over_the_certified_bound_and_its_terms_add_up():
    both = runs(0.5)
    figures = convergence_figures(both, "paper", 200)
    objective, bound = figures["objective"].data
    assert set(bound.y) == {both["certified"].latest.lower_bound}
    assert np.sum([term.y for term in figures["terms"].data], axis=0) == pytest.approx(objective.y)
