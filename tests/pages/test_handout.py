import json
import re

import pytest

from tests.pages.board import ask
from tests.pages.visit import download, run, table_csv, upload, visit

FILE = "trisjfsc-share.html"
SMALL = {"data": "regions", "view": "download", "mu1": "1", "mu2": "0.8", "lambda1": "1", "lambda2": "0"}


def frames(app):
    """By the slider's value."""
    data = json.loads(re.search(r'id="data">(.*?)</script>', download(app, FILE))[1])
    return dict(zip(data["sliders"][0]["options"], data["frames"], strict=True))


def solve(app):
    if asks := [button for button in app.button if button.key == "solve_handout"]:
        asks[0].click()
    return run(app)


@pytest.mark.parametrize("noise", ["label", "feature"])
def test_frames_have_the_kind_of_noise_that_is_idle_at_the_start(noise):
    app = solve(visit(**SMALL, noise=noise, share="0"))
    assert frames(app)[0.3]["status"]["objective"] == pytest.approx(ask(app, share=0.3)["status"]["objective"])


def test_frames_on_all_rows_wait_to_be_asked_for():
    link = SMALL | {"data": "upload", "file": "own.csv", "all_rows": "true"}
    app = upload(visit(**link), {"own.csv": table_csv(3100)})
    assert FILE not in app.downloads
    assert frames(solve(app))[0]["status"]["objective"] == pytest.approx(ask(app)["status"]["objective"])
    assert "On all rows: μ₁ and μ₂ count 1.03 times" in download(app, FILE)
