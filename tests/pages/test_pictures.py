"""What the scripts ask of pictures, on the built-in drawings."""

import io
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

from tests.data.pictures.samples import album_files, drawn, saved, zipped
from tests.pages.board import ask
from tests.pages.test_embedding import shown_data, until
from tests.pages.visit import run, text, upload, visit
from trisjfsc import Noise, TriSJFSC, load, make_trial, rainbows
from trisjfsc.data.catalogue.drawings import NUMBERS
from trisjfsc.data.catalogue.drawings.pen import drawing
from trisjfsc.ui.data import embedding
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.pictures import dropped
from trisjfsc.ui.pictures.doubted import DoubtedPictures

SETTINGS = {"mu1": 12.5, "mu2": 8, "lambda1": 1, "lambda2": 0}


@pytest.fixture(scope="module")
def app():
    return visit(
        data="rainbows", noise="label", weights="equal", **{key: str(value) for key, value in SETTINGS.items()}
    )


def finished(answerer, **request):
    while not (answer := answerer(request))["finished"]:
        pass
    return answer


def shows(url, number):
    sent = Image.open(io.BytesIO(b64decode(url.partition(",")[2])))
    return np.abs(np.asarray(sent, float) - np.asarray(drawing(number))).mean() < 3


@pytest.mark.parametrize("share", [0.0, 0.2])
def test_the_means_of_the_strips_maps_add_up_to_the_scores_of_its_held_out_pictures(app, share):
    pictures = ask(app, "pictures", look="green")["pictures"]
    maps, rows = ask(app, look="green", share=share)["maps"], [NUMBERS[each["name"]] for each in pictures]
    trial = make_trial(data := rainbows(), Noise("label", share))
    assert set(rows) <= set(trial.test_rows[trial.half("validation")])
    assert [each["tagged"] for each in pictures] == data.Y[rows, 2].tolist() == [1] * 5 + [0] * 3
    assert all(shows(each["url"], row) for each, row in zip(pictures, rows, strict=True))
    model = TriSJFSC(**SETTINGS, row_weights="equal", scale=False).fit(trial.X_train, trial.Y_train)
    scores = model.label_scores(trial.preparation.transform(data.features.iloc[rows]))[:, 2]
    patches = np.sum([[each["patches"] for each in maps[name]] for name in "WM"], axis=0) / 100
    assert maps["average"] + patches.mean(axis=1) == pytest.approx(scores, abs=0.03)
    assert maps["scores"] == pytest.approx(scores, abs=0.03)
    assert "mostly different" in maps["likeness"]


def test_a_frame_never_has_the_maps_of_another_label(app):
    ask(app, "pictures", look="green")
    assert ask(app, look="violet")["maps"] is None
    with pytest.raises(BadRequestError):
        ask(app, "pictures", look="plaid")


def test_each_feature_is_shown_by_a_patch_of_its_own_kind(app):
    found, kinds = ask(app, "patches"), rainbows().album.kinds
    rows = app.session_state["channel_board"].answer._strip._searched_rows
    assert all(map(shows, found["urls"], rows))
    assert [kinds[rows[at], row, column] for (at, row, column), *_ in found["places"].values()] == list(range(32))


def test_data_without_pictures_answers_nothing_about_them():
    with pytest.raises(BadRequestError):
        ask(visit(data="regions"), "pictures", look="east")


def test_a_card_gets_its_pictures_and_a_map_or_the_reason_for_none():
    answerer = visit("suspects", data="rainbows").session_state["channel_doubted"].answer
    answer = finished(answerer, rows=[7, 3], label=1)
    assert all(map(shows, answer["urls"], [7, 3]))
    assert len(answer["map"]["patches"]) == 144
    assert "map" not in finished(answerer, rows=[7], label=None)
    for bad in ({"rows": [320]}, {"rows": [-1]}, {"rows": "0"}, {"rows": [0] * 13}, {"rows": [0], "label": 4}):
        with pytest.raises(BadRequestError):
            answerer(bad)
    untagged = finished(DoubtedPictures(rainbows(), np.zeros((320, 4))), rows=[7], label=0)
    assert (len(untagged["urls"]), "It needs other pictures with this tag" in untagged["text"]) == (1, True)


def test_an_uploaded_picture_gets_its_map_from_the_backbone(picture_encoder):
    data = load(zipped(album_files(12)))
    disc = np.reshape(finished(DoubtedPictures(data, data.Y), rows=[2], label=0)["map"]["patches"], (12, 12))
    assert disc[1:5, 1:5].mean() > max(disc[7:11, 7:11].mean(), 0)


def test_the_model_page_tags_a_dropped_picture_or_names_its_fault(picture_encoder, monkeypatch):
    def drop(name, content):
        app.main.file_uploader[0].set_value((name, content, "image/png"))
        return run(app)

    shown = {}
    monkeypatch.setattr(embedding, "has_left", lambda session: False)
    monkeypatch.setattr(dropped, "mount", lambda script, key, data: shown.update(data))
    app = until(
        upload(visit("model", data="upload", use="row"), {"photos.zip": zipped(album_files(12)).content}), shown_data
    )
    assert "'cut.png' is damaged" in drop("cut.png", saved(drawn(0))[:200]).error[0].value
    drop("new.jpg", saved(drawn(101), "JPEG"))
    assert [(each["name"], each["tagged"]) for each in shown["labels"]] == [("stripes", True), ("disc", False)]


def test_a_model_of_the_drawings_scores_their_rows_and_asks_for_no_picture():
    app = visit("model", data="rainbows", use="row")
    assert ("Tags:" in text(app), len(app.main.file_uploader)) == (True, 0)
