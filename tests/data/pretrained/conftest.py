import pytest


@pytest.fixture
def new_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TRISJFSC_VECTORS", str(tmp_path / "vectors"))
    return tmp_path / "vectors"
