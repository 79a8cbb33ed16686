from dataclasses import asdict, replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from trisjfsc import Noise, TriSJFSC
from trisjfsc.teaching.playground.outcome import MESH, outcome_of
from trisjfsc.teaching.playground.scenes import SCENES
from trisjfsc.teaching.playground.spoiling import KINDS, spoiled

SKETCH = replace(SCENES["outvoted"].sketch, n_labels=3, n_useless=2, n_neighbors=7, knob=3.0)
CLEAN = SCENES["clean"].sketch


def test_the_regions_are_those_of_the_estimators():
    found, (X, truth) = outcome_of(SKETCH), SKETCH.clean
    model = TriSJFSC(**asdict(SKETCH.parameters), n_neighbors=7, scale=False).fit(SKETCH.X, SKETCH.Y)
    ridge = Ridge(alpha=3).fit(SKETCH.X, SKETCH.Y)
    place = [[MESH[30], MESH[5], 0.5, 0.5]]
    for regions, scores in [(found.model, model.decision_function), (found.rival, ridge.predict)]:
        np.testing.assert_allclose(regions.margins[:, 5, 30], scores(place)[0] - 0.5, atol=1e-6)
        assert regions.accuracy == pytest.approx(((scores(X) >= 0.5) == truth).all(axis=1).mean())
    np.testing.assert_allclose(found.fit.enhanced_labels, model.enhanced_labels_, atol=1e-6)


def test_a_remembered_fit_follows_every_setting_that_acts_on_it():
    ablation = replace(SKETCH, rival="TriS-JFSC-nG", knob=0)
    before, after = outcome_of(ablation), outcome_of(replace(ablation, mu1=1000.0, mu2=1000.0))
    assert before.rival.used.any()
    assert not after.rival.used.any()
    assert outcome_of(replace(SKETCH, knob=100.0)).rival.accuracy != outcome_of(SKETCH).rival.accuracy


def test_a_point_keeps_its_useless_features_when_another_is_erased():
    np.testing.assert_array_equal(replace(SKETCH, points=SKETCH.points[1:]).X, SKETCH.X[1:])


@pytest.mark.parametrize("kind", KINDS)
def test_spoiling_changes_only_labels_in_use_of_a_share_of_the_points(kind):
    sketch = replace(CLEAN, n_labels=2)
    after = spoiled(sketch, Noise(kind, 0.2), seed=0)
    assert 1 <= after.wrong.any(axis=1).sum() <= 20
    assert not replace(after, n_labels=3).wrong[:, 2].any()
    np.testing.assert_array_equal(after.X, sketch.X)
    assert set(after.Y[after.wrong]) == {"missing": {0}, "extra": {1}}.get(kind, {0, 1})
    assert spoiled(sketch, Noise(kind, 0.2), seed=1) != after
