import numpy as np
import pytest

from tests.baselines.problems import problem
from trisjfsc.model import Parameters, Problem, diagnose, ignores_features, solve, suggest
from trisjfsc.model.grid import GRID


@pytest.mark.parametrize("shape", [(12, 3, 2), (60, 8, 4), (30, 60, 40), (2000, 20, 5)])
def test_suggestions_lie_on_the_sliders_and_never_collapse(shape):
    data = Problem(*problem(*shape))
    parameters = suggest(data)
    assert set(vars(parameters).values()) <= {0, *GRID}
    assert not ignores_features(data, solve(data, parameters))


@pytest.mark.parametrize(
    ("parameters", "kind", "slider", "remedy"),
    [
        ((0.5, 0.5, 1, 0.02), "no specific", "mu2", 0.32),
        ((1, 0.32, 1, 0.02), "no shared", "mu1", 0.5),
        ((50, 0.32, 1, 0.02), "no shared", "mu1", 0.5),
        ((50, 50, 1, 0.02), "collapsed", "mu1", 0.5),
        ((0.5, 0.32, 1, 2), "collapsed", "lambda2", 0.02),
    ],
)
def test_moving_the_named_slider_removes_the_finding(parameters, kind, slider, remedy):
    data, before = Problem(*problem()), Parameters(*parameters)
    [finding] = diagnose(data, before, solve(data, before))
    assert (finding.kind, finding.parameter) == (kind, slider)
    after = Parameters(**vars(before) | {slider: remedy})
    assert kind not in [each.kind for each in diagnose(data, after, solve(data, after))]


def test_rare_labels_collapse_at_every_setting_and_the_cause_is_named():
    rng = np.random.default_rng(0)
    data = Problem(rng.random((400, 3)), (rng.random((400, 2)) < 0.02).astype(float))
    parameters = suggest(data)
    assert "one and the same label set" in diagnose(data, parameters, solve(data, parameters))[0].message
