"""What was stored still opens: the vectors, and the part of a model file that names an encoder."""

import hashlib
import json
import shutil
from pathlib import Path

from trisjfsc import Preparation
from trisjfsc.data.pretrained.encoders import Encoder
from trisjfsc.data.pretrained.store import opened_store

STORED = Path(__file__).with_name("stored")
ENCODER = Encoder("text", "own/tiny", "a" * 40, "b" * 64, 2)


def test_vectors_of_version_1(new_store):
    shutil.copytree(STORED, new_store)
    with opened_store(ENCODER) as store:
        assert store.get(hashlib.sha256(b"A cat.").digest()).tolist() == [0.25, -1.5]
        assert store.get(hashlib.sha256(b"A dog.").digest()) is None


def test_the_preparation_in_a_model_file_of_version_3():
    preparation = Preparation.from_dict(json.loads((STORED / "preparation-3.json").read_bytes()))
    assert preparation.encoding_.encoders == {"note": ENCODER}
    assert str(preparation.encoding_.encoders["note"]) == str(ENCODER)
    assert list(preparation.get_feature_names_out()) == ["cat", "embedding 1", "embedding 2"]
