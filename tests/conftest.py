import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from tests.needs import missing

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
def one_blas_thread():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with threadpool_limits(1):
        yield
