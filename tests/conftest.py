import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from tests.needs import missing
from trisjfsc.data import DataError
from trisjfsc.data.pretrained.encoders import KINDS, allowed_encoder, download_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.register_profile("long", deadline=None, max_examples=500, database=None)  # --hypothesis-profile=long
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public reference files, which lies beside the clone and is no part of it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing("the reference data folder ../shared/data is missing")
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_vector_store(tmp_path_factory):
    """Not the user's. For the whole session, as the app's workers outlive a test."""
    os.environ["TRISJFSC_VECTORS"] = str(tmp_path_factory.mktemp("vectors"))


@pytest.fixture(scope="session")
def text_encoder():
    return real_encoder("text")


@pytest.fixture(scope="session")
def picture_encoder():
    return real_encoder("picture")


def real_encoder(kind):
    """The default encoder, and its folder. Downloading it is the one way in which tests leave this machine."""
    try:
        download_encoder(kind)
    except DataError as error:
        missing(error.text)
    return allowed_encoder(KINDS[kind])


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with threadpool_limits(1):
        yield
