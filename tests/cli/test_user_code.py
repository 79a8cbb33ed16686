import sys
from pathlib import Path

import pytest

from trisjfsc import DataError
from trisjfsc.cli.benchmark_words import methods


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder in map(Path, ["old", "new"]):
        folder.mkdir()
        (folder / "helping.py").write_text(f"WORD = '{folder}'")
        for name in ("ranking", "select", "ranking.v2"):
            (folder / f"{name}.py").write_text(f"import helping\ndef rank(): return '{folder}', helping.WORD")
    yield
    for name in ("helping", "ranking", "ranking_v2", "select_"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["ranking", "select", "ranking.v2"])
def test_each_file_gives_its_own_code_whatever_its_name(name):
    found = methods([f"Old=old/{name}.py:rank", f"New=new/{name}.py:rank"])
    assert (found["Old"](), found["New"]()) == (("old", "old"), ("new", "new"))


def test_a_missing_file_is_not_replaced_by_its_namesake():
    with pytest.raises(DataError, match="No such file"):
        methods(["Old=old/ranking.py:rank", "New=nwe/ranking.py:rank"])
