"""What each scene's story and challenge claim, also on other points than the page's."""

from dataclasses import replace

import numpy as np
import pytest

from trisjfsc.teaching.playground.outcome import audit_of, outcome_of
from trisjfsc.teaching.playground.scenes import SCENES, clean_sketch, scenes
from trisjfsc.teaching.playground.sketch import Sketch, knob_steps

CLEAN = clean_sketch("lines", 4)


@pytest.fixture(params=[4, 0, 1], scope="module")
def sketches(request):
    return {name: scene.sketch for name, scene in scenes(request.param).items()} | {
        "unspoiled": clean_sketch("lines", request.param)
    }


def region_of_a(regions):
    return (regions.margins[0] >= 0).mean()


def best_rival(sketch):
    return max(outcome_of(replace(sketch, knob=step)).rival.accuracy for step in knob_steps(sketch.rival))


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_stands_on_the_steps_of_the_controls_and_is_certified(name):
    sketch = SCENES[name].sketch
    assert Sketch.from_dict(sketch.to_dict()) == sketch
    assert outcome_of(sketch).fit.converged


def test_strays_are_outvoted_and_shrink_only_ridges_region(sketches):
    sketch = sketches["outvoted"]
    found, before = outcome_of(sketch), outcome_of(sketches["unspoiled"])
    assert sketch.wrong[:, 0].sum() == sketch.wrong.sum() >= 8
    assert not sketch.Y[sketch.wrong].any()
    assert found.outvoted[sketch.wrong].all()
    assert abs(region_of_a(found.model) - region_of_a(before.model)) < 0.03
    assert region_of_a(found.rival) < region_of_a(before.rival) - 0.06


def test_the_audit_finds_most_strays_and_leaves_clean_points_alone():
    sketch = SCENES["outvoted"].sketch
    flagged = audit_of(sketch).flagged
    assert flagged[sketch.wrong].mean() >= 0.7
    assert flagged[~sketch.wrong].sum() <= 3
    assert audit_of(CLEAN).flagged.sum() <= 1


def test_an_outlier_swings_ridge_and_from_farther_away_the_model_too(sketches):
    sketch = sketches["outlier"]
    found, before = outcome_of(sketch), outcome_of(sketches["unspoiled"])
    assert found.model.accuracy > before.model.accuracy - 0.02
    assert found.rival.accuracy < before.rival.accuracy - 0.2
    assert found.model.accuracy > best_rival(sketch)
    farther = tuple(p._replace(x=4 * p.x, y=4 * p.y) if p.x > 200 else p for p in sketch.points)
    assert outcome_of(replace(sketch, points=farther)).model.accuracy < 0.7


def test_the_audit_finds_the_outliers_place_odd():
    sketch = SCENES["outlier"].sketch
    assert audit_of(sketch).odd_features[sketch.places[:, 0].argmax()]


def test_a_cluster_wins_the_vote_and_misleads_both(sketches):
    found = outcome_of(sketches["cluster"])
    assert found.outvoted[found.sketch.wrong].mean() < 0.2
    assert max(found.model.accuracy, found.rival.accuracy) < 0.8


def test_the_audit_misses_the_cluster_and_the_vote_turns_once_it_is_thin():
    sketch = SCENES["cluster"].sketch
    rows = np.flatnonzero(sketch.wrong[:, 0])
    assert audit_of(sketch).flagged[sketch.wrong].mean() < 0.5
    thin = replace(
        sketch, points=tuple((sketch if p.number in rows[::6] else CLEAN).points[p.number] for p in CLEAN.points)
    )
    assert outcome_of(thin).outvoted[thin.wrong].all()


def test_most_useless_features_are_dropped_until_mu1_is_lowered(sketches):
    sketch = sketches["useless"]
    found = outcome_of(sketch)
    assert not sketch.wrong.any()
    assert found.rival.used.all()
    assert found.model.used[:2].all()
    assert found.model.used[2:].mean() < 0.5
    assert found.model.accuracy > best_rival(sketch)
    assert outcome_of(replace(sketch, mu1=0.25)).model.used[2:].mean() > 0.9

    def length(outcome):
        return np.linalg.norm(np.subtract(*sketch.places[outcome.problem.graph.edges.T]), axis=1).mean()

    assert length(found) > 3 * length(outcome_of(sketches["unspoiled"]))


def test_collapse_gives_all_points_one_label_until_lambda2_is_lowered(sketches):
    found = outcome_of(sketches["collapse"])
    assert found.collapsed
    assert np.ptp(found.fit.enhanced_labels, axis=0).max() < 0.05
    assert found.model.accuracy < 0.4 < 0.9 < found.rival.accuracy
    lowered = outcome_of(replace(found.sketch, lambda2=0.25))
    assert not lowered.collapsed
    assert lowered.model.accuracy > 0.85


def test_only_methods_that_bend_learn_the_disc(sketches):
    sketch = sketches["disc"]
    found = outcome_of(sketch)
    ridge, auto = (
        outcome_of(replace(sketch, rival=name, knob=knob)) for name, knob in [("Ridge", 1), ("AutoTriSJFSC", 0)]
    )
    assert not sketch.wrong.any()
    assert max(found.model.accuracy, ridge.rival.accuracy) < 0.65
    assert min(found.rival.accuracy, auto.rival.accuracy) > 0.8


def test_with_nothing_wrong_ridge_is_as_good(sketches):
    found = outcome_of(sketches["clean"])
    assert not found.sketch.wrong.any()
    assert 0.8 < found.model.accuracy <= found.rival.accuracy
