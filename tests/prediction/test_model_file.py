import io
import json
import os
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trisjfsc import (
    AutoTriSJFSC,
    DataError,
    Model,
    TriSJFSC,
    load_model,
    planted_demo,
    read_frame,
    save_model,
    wavy_regions,
)
from trisjfsc.data import Source, from_arrays
from trisjfsc.data.export import zip_bytes
from trisjfsc.prediction.model_file import model_bytes

REGIONS, DEMO = wavy_regions().take(slice(120)), planted_demo()
KERNEL = Model.fit(REGIONS, AutoTriSJFSC())
CONTENT = model_bytes(KERNEL)


def changed(member, content):
    with ZipFile(io.BytesIO(CONTENT)) as archive:
        return io.BytesIO(zip_bytes({name: archive.read(name) for name in archive.namelist()} | {member: content}))


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "estimator"),
    [
        (REGIONS, AutoTriSJFSC()),
        (DEMO, AutoTriSJFSC()),
        (DEMO, TriSJFSC()),
        (REGIONS, TriSJFSC(solver="paper", scale=False)),
    ],
)
def test_a_loaded_model_gives_the_same_scores(tmp_path, data, estimator):
    model = Model.fit(data.take(slice(120)), estimator)
    save_model(model, tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert loaded.predictions(data.frame.iloc[:, ::-1]).equals(model.predictions(data.frame))
    assert loaded.estimator.get_params() == estimator.get_params()


def test_a_newer_file_says_so():
    with pytest.raises(DataError, match=r"version 99.*Upgrade"):
        load_model(changed("model.json", json.dumps({"format": "trisjfsc model", "version": 99})))


@pytest.mark.parametrize(
    ("member", "content"),
    [("model.json", "[]"), ("b.npy", npy([{}, {}])), ("b.npy", npy([1.0])), ("b.npy", npy([1, np.nan]))],
)
def test_wrong_members_are_refused(member, content):
    with pytest.raises(DataError, match="damaged"):
        load_model(changed(member, content))


@given(place=st.integers(0, len(CONTENT) - 1), cut=st.booleans())
def test_damage_is_refused_or_harmless(place, cut):
    content = CONTENT[:place] + (b"" if cut else bytes([CONTENT[place] ^ 0x55]) + CONTENT[place + 1 :])
    try:
        loaded = load_model(io.BytesIO(content))
    except DataError:
        return
    assert loaded.predictions(REGIONS.frame).equals(KERNEL.predictions(REGIONS.frame))


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "m").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save_model(KERNEL, tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_of_version_2_scores_as_when_it_was_saved():
    model = load_model(Path(__file__).parent / "stored" / "model-2.trisjfsc")
    rows = {
        "weight": [2.5, -999],
        "review": ["Late parcel", "broken, today"],
        "owns": ["bicycle, car", None],
        "q": [None, "often"],
    }
    with pytest.warns(UserWarning, match="-999"):
        scores = model.decision_function(pd.DataFrame(rows))
    np.testing.assert_allclose(scores, [[0.997007, 0.002192], [-0.001096, 0.999735]], atol=1e-6)
    assert model.schema.edits.arguments() == {"labels": -2, "roles": {"owns": "tags", "review": "words"}}
    in_grams = Source("new.csv", pd.DataFrame(rows).assign(weight=["2500 g", "3 g"]).to_csv(index=False).encode())
    for like in (model.reading, None):
        with pytest.raises(DataError, match="it was in 'kg'"):
            model.predictions(read_frame(in_grams, like=like))


@pytest.mark.parametrize("estimator", [TriSJFSC(), AutoTriSJFSC()])
def test_a_single_label_keeps_its_two_classes(estimator):
    data = from_arrays(REGIONS.X, REGIONS.Y[:, :1])
    model = Model.fit(data, estimator, card=False)
    stored = load_model(io.BytesIO(model_bytes(model)))
    assert list(stored.estimator.classes_) == list(model.estimator.classes_) == [0, 1]
    np.testing.assert_array_equal(stored.predict(data.frame), model.predict(data.frame))


def test_a_model_opens_from_a_file_without_a_name():
    with tempfile.TemporaryFile() as file:
        file.write(CONTENT)
        assert load_model(file).label_names == KERNEL.label_names


def test_a_file_of_version_3_draws_the_frequencies_that_it_was_fitted_with():
    model = load_model(Path(__file__).parent / "stored" / "model-3.trisjfsc")
    rows = {"weight": [3.0, 4.8], "plan": ["free", "team"], "review": ["late parcel today", "late parcel again"]}
    scores = model.decision_function(pd.DataFrame(rows))
    np.testing.assert_allclose(scores, [[0.90799, 0.66643], [0.03633, 0.2623]], atol=1e-4)


def test_a_file_of_version_3_keeps_its_blend_chances_cuts_and_card():
    model = load_model(Path(__file__).parent / "stored" / "model-3-card.trisjfsc")
    chances = model.predict_proba(pd.DataFrame({"note": ["paczka opozniona", "moja uszk"]}))
    np.testing.assert_allclose(chances, [[0.4477, 0.3563], [0.2929, 0.5054]], atol=1e-4)
    assert (model.cuts[0], model.card.table()[["cases", "tagged"]].to_numpy().tolist()) == (0.9, [[13, 9], [18, 17]])
