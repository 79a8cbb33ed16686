import numpy as np
import pytest

from tests.baselines.problems import problem
from trisjfsc.model import Parameters, Problem, diagnose, ignores_features, solve, suggest
from trisjfsc.model.parameters import GRID


@pytest.mark.parametrize("shape", [(12, 3, 2), (60, 8, 4), (30, 60, 40), (2000, 20, 5)])
def test_suggestions_lie_on_the_sliders_and_never_collapse(shape):
    data = Problem(*problem(*shape))
    parameters = suggest(data)
    assert set(vars(parameters).values()) <= {0, *GRID}
    assert not ignores_features(data, solve(data, parameters))


@pytest.mark.parametrize(
    ("parameters", "kind", "blamed"),
    [
        ((0.5, 0.5, 1, 0.02), "no specific", "mu2"),
        ((50, 0.32, 1, 0.02), "no shared", "mu1"),
        ((50, 50, 1, 0.02), "collapsed", "mu1"),
        ((0.5, 0.32, 1, 2), "collapsed", "lambda2"),
        ((0.5, 0.32, 0.01, 0.02), "collapsed", "lambda1"),
    ],
)
def test_the_true_cause_is_named_and_the_remedy_removes_the_finding(parameters, kind, blamed):
    data, before = Problem(*problem()), Parameters(*parameters)
    [finding] = diagnose(data, before, solve(data, before))
    assert (finding.kind, finding.parameter) == (kind, blamed)
    assert kind not in [each.kind for each in diagnose(data, finding.remedy, solve(data, finding.remedy))]


def test_every_collapse_of_a_seeded_sample_has_a_remedy_on_the_sliders():
    data = Problem(*problem())
    sample = [Parameters(*values) for values in np.random.default_rng(0).choice(GRID, (40, 4))]
    collapsed = [(each, fit) for each in sample if ignores_features(data, fit := solve(data, each))]
    assert len(collapsed) > 20
    for parameters, fit in collapsed:
        remedy = diagnose(data, parameters, fit)[0].remedy
        assert set(vars(remedy).values()) <= {0, *GRID}
        assert not ignores_features(data, solve(data, remedy))


def test_rare_labels_collapse_at_every_setting_and_the_cause_is_named():
    rng = np.random.default_rng(0)
    data = Problem(rng.random((400, 3)), (rng.random((400, 2)) < 0.02).astype(float))
    parameters = suggest(data)
    assert "one and the same label set" in diagnose(data, parameters, solve(data, parameters))[0].message
