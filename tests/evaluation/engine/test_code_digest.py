import importlib
import sys
import threading

import pytest

from trisjfsc.evaluation.engine.code_digest import CodeDigest

METHOD = """
import functools
import numpy as np
import own_helpers
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline

WEIGHTS = {"first": np.array([1.0]), "kinds": {"a", "b"}}

@functools.cache
def cached(n):
    return 11 if n else cached(1)

def rank(X, Y, power=2):
    from own_late import late
    return own_helpers.spread(X) ** power * WEIGHTS["first"] + cached(0) + late() + (lambda: 13)()

class Base(BaseEstimator):
    def fit(self, X, y, sample_weight=None):
        return super().fit(17)

class Own(Base):
    def __init__(self, depth=3):
        self.depth = depth

method = make_pipeline(SelectKBest(functools.partial(rank, power=5)), Own(19))
"""
FILES = {"own_helpers": "def spread(X): return X.var(0)", "own_late": "def late(): return 23", "own_method": METHOD}


@pytest.fixture
def digest_with(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def digest(old="", new=""):
        for name, source in FILES.items():
            (tmp_path / f"{name}.py").write_text(source.replace(old, new))
        importlib.invalidate_caches()
        text = CodeDigest(importlib.import_module("own_method").method).text
        for name in FILES:
            sys.modules.pop(name, None)
        return text

    return digest


@pytest.mark.parametrize("old", ["1.0", "11", "13", "17", "19", "23", "=2", "=5", "var(0)"])
def test_any_change_that_the_method_reaches_changes_its_hash(digest_with, old):
    assert digest_with(old, "std(0)" if old == "var(0)" else f"{old}1") != digest_with()


def test_comments_and_other_code_do_not(digest_with):
    assert digest_with("def rank", "# A remark.\ndef unused(): pass\ndef rank") == digest_with()


def test_what_cannot_be_examined_is_never_the_same():
    lock = threading.Lock()

    def rank(X, Y):
        return lock

    assert CodeDigest(rank).text != CodeDigest(rank).text
