import pandas as pd

from trisjfsc.figures.convergence import objective_figure


def test_a_solve_of_no_iterations_has_round_ticks():
    history = pd.DataFrame({"iteration": [0], "objective": [55.1365382395], "lower_bound": [55.1365382394]})
    layout = objective_figure({"certified": history}, history).layout
    assert (layout.yaxis.rangemode, layout.xaxis.dtick) == ("tozero", 1)
