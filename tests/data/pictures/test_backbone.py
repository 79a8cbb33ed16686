"""The whole way from a zip file to maps and a model file, with the real backbone."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.data.pictures.samples import TAGS, album_files, drawn, saved, table, zipped
from trisjfsc import DataError, Model, Patches, Preparation, TriSJFSC, load, load_model, read_frame
from trisjfsc.cli import main
from trisjfsc.data import Source
from trisjfsc.prediction.model_file import model_bytes
from trisjfsc.prediction.tagging import tagged_picture
from trisjfsc.review.corrected import corrected_file

N_PICTURES = 12


@pytest.fixture(scope="module")
def data(picture_encoder):
    return load(zipped(album_files(N_PICTURES)))


@pytest.fixture(scope="module")
def fitted(data):
    preparation = Preparation()
    X = preparation.fit_transform(data.features, data.Y)
    return preparation, TriSJFSC(mu1=0.3, mu2=0.25, tol=0.05, scale=False).fit(X, data.Y)


@pytest.fixture(scope="module")
def maps(data, fitted):
    rows = data.features.iloc[[2, 0, 1]]
    return Patches.of(data.album, rows["photo"]).prepared(fitted[0], rows)


def test_the_mean_of_a_map_is_the_score_of_its_picture(data, fitted, maps):
    preparation, model = fitted
    shared, specific = maps.of(model.shared_coef_), maps.of(model.specific_coef_)
    scores = model.label_scores(preparation.transform(data.features.iloc[[2, 0, 1]]))
    assert shared.shape == (3, 12, 12, 2)
    assert (shared + specific).mean(axis=(1, 2)) + model.intercept_ == pytest.approx(scores, abs=1e-4)
    assert (shared + specific).std(axis=(1, 2)).min() > 0.1


def test_a_map_is_highest_where_its_tag_was_drawn(fitted, maps):
    both = maps.of(fitted[1].coef_.T)[0]
    disc, stripes = both[1:5, 1:5].mean(axis=(0, 1)), both[7:11, 7:11].mean(axis=(0, 1))
    assert disc[0] > max(stripes[0], both[..., 0].mean())
    assert stripes[1] > max(disc[1], both[..., 1].mean())


def test_the_strongest_patch_of_a_feature_is_the_peak_of_its_map(maps):
    alone = maps.of(np.eye(384)[:, [7]])[..., 0]
    assert tuple(maps.strongest(7)[0]) == np.unravel_index(alone.argmax(), alone.shape)
    assert sorted(maps.strongest(7)[:, 0]) == [0, 1, 2]


def test_a_saved_model_tags_new_pictures_that_share_names_with_the_old(data, fitted):
    model = load_model(io.BytesIO(model_bytes(Model.of(data, fitted[1], fitted[0]))))
    new = [Source(f"{number}.png", saved(drawn(101 + number))) for number in range(2)]
    predictions = model.predictions(read_frame(*new, like=model.reading))
    assert predictions[["photo", "disc", "stripes"]].to_numpy().tolist() == [["0.png", *TAGS[1]], ["1.png", *TAGS[2]]]
    rows = read_frame(Source("t.csv", table(["0.png", "lost.png"], "file")), *new, like=model.reading)
    assert model.preparation.doubts(rows) == [
        "Column 'photo' names pictures that count as missing values. Missing: 'lost.png'."
    ]
    with pytest.raises(DataError, match="not read with these rows"):
        model.predict(pd.DataFrame({"photo": ["0.png"]}))


def test_missing_and_damaged_pictures_are_named_and_set_aside(data):
    files = album_files(N_PICTURES)
    files |= {"images/1.png": files["images/1.png"][:150], "images/2.png": b"<html>"}
    del files["images/4.png"]
    fewer = load(zipped(files))
    assert fewer.notes[-1] == (
        "3 rows set aside, for lack of a picture. Damaged: '1.png'. Not JPEG, PNG or WebP: '2.png'. Missing: '4.png'."
    )
    assert (data.X[[0, 3, *range(5, N_PICTURES)]] == fewer.X).all()
    Y = fewer.Y.copy()
    Y[1] = 1
    assert corrected_file(fewer, Y).content == files["tags.csv"].replace(b"3.png,0,0", b"3.png,1,1")


def test_other_pictures_under_the_same_names_are_other_data(data):
    files = album_files(N_PICTURES)
    files["images/0.png"] = files["images/4.png"]
    for embed in (True, False):
        assert len({load(zipped(each), embed=embed).fingerprint for each in (files, album_files(N_PICTURES))}) == 2


def test_the_commands(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photos.zip").write_bytes(zipped(album_files(N_PICTURES)).content)
    drawn(1).save("new.png")
    assert main(["fit", "photos.zip", "--method", "trisjfsc"]) == 0
    assert main(["predict", "model.trisjfsc", "new.png"]) == 0
    assert "1,new.png,0,1," in capsys.readouterr().out


def test_a_dropped_picture_gets_its_tags_and_maps_that_show_why(data):
    model, file = Model.fit(data, card=False), Source("../holiday snap", saved(drawn(100), "WEBP"))
    found = tagged_picture(model, file)
    assert tuple(found.tags) == TAGS[0]
    scores = model.decision_function(read_frame(Source("a.webp", file.content), like=model.reading))
    assert found.maps.mean(axis=(0, 1)) == pytest.approx(np.asarray(scores)[0] - model.estimator.threshold, abs=1e-6)
    assert found.maps[1:5, 1:5, 0].mean() > max(found.maps[7:, 7:, 0].mean(), 0)
    with pytest.raises(DataError, match=r"'notes\.jpg' is not JPEG, PNG or WebP"):
        tagged_picture(model, Source("notes.jpg", b"a,b"))


def test_a_dropped_picture_needs_none_of_the_models_other_columns(data):
    files = album_files(N_PICTURES)
    extra = pd.read_csv(io.BytesIO(files["tags.csv"])).assign(size=np.sin(range(12)), place=["in", "out", "far"] * 4)
    wider = load(zipped(files | {"tags.csv": extra.to_csv(index=False)}), labels=["disc", "stripes"])
    model = Model.fit(wider, card=False)
    assert len(model.preparation.encoding_.columns) == 3
    assert tuple(tagged_picture(model, Source("a.png", saved(drawn(101)))).tags) == TAGS[1]
