"""Sentence embeddings, with the real encoder."""

import io
import json
import pickle
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from tests.data.pretrained.samples import notes
from trisjfsc import DataError, Model, Preparation, TriSJFSC, load, load_model
from trisjfsc.data.embedding import embedded, is_sample
from trisjfsc.data.formats.zips import with_zip_members
from trisjfsc.data.pretrained.vectors import embedded_texts
from trisjfsc.prediction.model_file import model_bytes
from trisjfsc.review.corrected import corrected_file

CHOICES = {"labels": -2, "roles": {"note": "embeddings"}}


@pytest.fixture
def embedded_anew(text_encoder, new_store, monkeypatch):
    """The texts that reach the network."""
    from trisjfsc.data.pretrained.networks import text_network

    network, seen = text_network(text_encoder[1]), []
    vectors = network.vectors
    monkeypatch.setattr(network, "vectors", lambda texts: seen.extend(texts) or vectors(texts))
    return seen


@pytest.fixture(scope="module")
def model(text_encoder):
    return Model.fit(load(notes(), **CHOICES), TriSJFSC(mu1=0.01, mu2=0.01, tol=0.5), card=False)


def test_a_saved_model_tags_languages_and_words_that_it_never_saw(model):
    new = pd.DataFrame({"note": ["Es ging um das Kaninchen", "Hablamos de los impuestos", "हमने बिल्ली की बात की"]})
    scores = load_model(io.BytesIO(model_bytes(model))).decision_function(new)
    assert scores.argmax(axis=1).tolist() == [0, 1, 0]
    assert scores == pytest.approx(model.decision_function(new))


def test_a_vector_does_not_depend_on_its_batch_or_on_markup(embedded_anew, tmp_path, monkeypatch):
    together = embedded_texts(["A cat.", "A much longer text, so that the other is padded. " * 40]).of(["A cat."])
    monkeypatch.setenv("TRISJFSC_VECTORS", str(tmp_path / "other"))
    assert embedded_texts(["<p>A  cat.</p>"]).vectors == pytest.approx(together, abs=1e-5)
    assert len(embedded_anew) == 3


def test_a_text_is_embedded_once_also_if_the_work_is_stopped(embedded_anew):
    def stop(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(notes(), **CHOICES, progress=stop)
    assert len(embedded_anew) == 16
    data = load(notes(), **CHOICES)
    Preparation().fit(data.features).transform(pd.DataFrame({"note": [data.frame["note"][0], "New", "New"]}))
    assert load(notes(), **CHOICES).fingerprint == data.fingerprint
    assert sorted(embedded_anew) == sorted([*data.frame["note"], "New"])


def test_a_sample_comes_first_and_is_not_embedded_again(embedded_anew):
    table = load(notes(), **CHOICES, embed=False)
    sample, whole = embedded(table, at_most=8), embedded(table)
    assert (len(sample.Y), is_sample(sample), is_sample(whole), len(embedded_anew)) == (8, True, False, 20)
    rows = whole.X[sample.row_numbers - 1][:, whole.is_embedding]
    assert (sample.X[:, sample.is_embedding] != rows).nnz == 0


def test_the_words_stay_beside_the_vector(text_encoder):
    data, words = load(notes(), **CHOICES), load(notes(), labels=-2)
    names = np.array(data.feature_names)
    assert (list(names[~data.is_embedding]), data.is_embedding.sum()) == (words.feature_names, 384)
    assert (Preparation().fit(data.features).encoding_.is_embedding == data.is_embedding).all()
    assert words.choices.following(words.notes[-1].remedies[0]).roles == data.choices.roles


def test_rows_carry_their_vectors_to_where_no_encoder_is(text_encoder, monkeypatch):
    data = load(notes(), **CHOICES)
    expected = Preparation().fit_transform(data.features[3:])
    monkeypatch.setenv("TRISJFSC_TEXT_ENCODER", "/no/such/folder")
    rows = pickle.loads(pickle.dumps(data)).features
    assert (Preparation().fit_transform(pd.concat([rows[3:9], rows[9:]])) != expected).nnz == 0
    assert b"cat today,0,1" in corrected_file(data, 1 - data.Y).content
    rows.to_parquet(io.BytesIO())  # which writes attrs as JSON


def test_the_store_shows_neither_texts_nor_vectors(text_encoder, new_store):
    [vector] = embedded_texts(["A private matter"]).vectors
    [content] = [file.read_bytes() for file in new_store.iterdir()]
    assert b"private" not in content
    assert vector[:2].tobytes() not in content
    assert (embedded_texts(["A private matter"]).vectors == vector).all()


def test_a_damaged_store_is_named(text_encoder, new_store):
    embedded_texts(["A cat."])
    next(new_store.iterdir()).write_bytes(b"no database" * 100)
    with pytest.raises(DataError, match="Delete that file"):
        embedded_texts(["A cat."])


def with_encoder(model, **changes):
    def changed(name, content):
        if name != "model.json":
            return content
        header = json.loads(content)
        header["preparation"]["encoders"]["note"] |= changes
        return json.dumps(header).encode()

    return io.BytesIO(with_zip_members(model_bytes(model), changed))


def test_a_model_file_names_its_encoder(model, text_encoder):
    named = json.loads(ZipFile(io.BytesIO(model_bytes(model))).read("model.json"))["preparation"]["encoders"]["note"]
    assert named["name"] == "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    assert named["revision"] == text_encoder[1].name


@pytest.mark.parametrize("changes", [{"name": "someone/else"}, {"revision": "older"}, {"name": "/etc", "revision": ""}])
def test_a_model_file_cannot_choose_the_encoder(model, embedded_anew, changes):
    other = load_model(with_encoder(model, sha256="0" * 64, **changes))
    with pytest.raises(DataError, match="If you trust it, set TRISJFSC_TEXT_ENCODER"):
        other.predict(pd.DataFrame({"note": ["A cat."]}))
    assert not embedded_anew


@pytest.mark.parametrize("changes", [{"width": 10**9}, {"width": 5}, {"kind": "sound"}, {"name": 3}])
def test_an_impossible_encoder_is_damage(model, changes):
    with pytest.raises(DataError, match="damaged"):
        load_model(with_encoder(model, **changes))


def test_a_copy_in_a_folder_is_the_same_encoder_and_its_path_stays_private(model, text_encoder, monkeypatch, tmp_path):
    rows = pd.DataFrame({"note": ["A cat."]})
    expected = model.decision_function(rows)
    (tmp_path / "copy").symlink_to(text_encoder[1])
    monkeypatch.setenv("TRISJFSC_TEXT_ENCODER", str(tmp_path / "copy"))
    assert model.decision_function(rows) == pytest.approx(expected)
    assert tmp_path.name not in json.dumps(Preparation().fit(load(notes(), **CHOICES).features).to_dict())


def test_the_app_and_the_commands_start_without_torch():
    code = "import sys, app, trisjfsc.cli; assert not {'torch', 'transformers', 'huggingface_hub'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
