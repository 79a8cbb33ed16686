import base64
import json
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hostile import damaged, texts
from tests.teaching.playground.sketches import sketches
from trisjfsc import DataError, playground_points
from trisjfsc.teaching.playground.key import read_key, write_key
from trisjfsc.teaching.playground.scenes import SCENES
from trisjfsc.teaching.playground.sketch import FARTHEST, MOST_POINTS, Point, Sketch

STORED = json.loads((Path(__file__).parent / "stored" / "sketch-1.json").read_text())
KEY = write_key(SCENES["outlier"].sketch)


def key_of(content):
    return f"1.{base64.urlsafe_b64encode(zlib.compress(content)).decode()}"


def test_a_stored_key_of_version_1_opens_whole():
    assert read_key(STORED["key"]).to_dict() == STORED["sketch"]
    data = playground_points(STORED["key"])
    np.testing.assert_array_equal(data.X, STORED["X"])
    np.testing.assert_array_equal(data.Y, STORED["Y"])
    assert read_key(STORED["key"]).wrong.tolist() == STORED["wrong"]


@given(sketches())
def test_any_sketch_comes_back(sketch):
    assert read_key(write_key(sketch)) == sketch


def test_the_largest_sketch_fits_an_address():
    rng = np.random.default_rng(0)
    places, tags = rng.integers(-FARTHEST, FARTHEST, (MOST_POINTS, 2)), rng.integers(8, size=MOST_POINTS)
    rows = np.column_stack([places, tags, rng.permutation(MOST_POINTS)]).tolist()
    sketch = Sketch(tuple(Point(*row) for row in rows))
    assert len(write_key(sketch)) < 2000
    assert read_key(write_key(sketch)) == sketch


@given(damaged(KEY) | texts)
def test_a_damaged_key_is_refused_and_never_misread(key):
    with suppress(DataError):
        assert read_key(key) == SCENES["outlier"].sketch


@given(damaged(["lines", 2, 0, 0.25, 0.2, 1.6, 0.25, 5, "Ridge", 1.0]), st.just(b"") | st.binary(max_size=24))
def test_a_key_made_by_hand_is_refused_or_can_be_written_again(settings, points):
    try:
        sketch = read_key(key_of(json.dumps(settings).encode() + b"\n" + points))
    except DataError:
        return
    assert read_key(write_key(sketch)) == sketch


def test_a_key_that_is_cut_anywhere_is_refused():
    for length in range(len(KEY)):
        with pytest.raises(DataError, match="cut short"):
            read_key(KEY[:length])


def test_refusals_name_their_cause():
    with pytest.raises(DataError, match="newer version"):
        read_key(f"2{KEY[1:]}")
    with pytest.raises(DataError, match="damaged"):
        read_key(key_of(b"[" * 10**6))
    with pytest.raises(DataError, match="no points yet"):
        playground_points(write_key(replace(SCENES["clean"].sketch, points=())))
