"""Generated features and labels in which no tag is wrong."""

import numpy as np
import pandas as pd

from benchmarks.common import DATA
from trisjfsc.data.arrays import Bools, Floats


def wide(rng: np.random.Generator, n_rows: int = 120) -> tuple[Floats, Bools]:
    """Of 1,500 columns, two bear on each of four labels."""
    X = rng.standard_normal((n_rows, 1500))
    return X, X[:, 0:8:2] + X[:, 1:8:2] > 0.3


def clusters(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Three, of unequal size and spread."""
    cluster = rng.choice(3, 300, p=[0.6, 0.25, 0.15])
    X = rng.normal(0, 6, (3, 20))[cluster] + np.array([0.3, 1, 3])[cluster, None] * rng.standard_normal((300, 20))
    return X, np.eye(3, dtype=bool)[cluster]


def words(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Texts of very different lengths. Any of eight words brings a tag."""
    X = rng.random((300, 300)) * (rng.random((300, 300)) < rng.lognormal(-3, 0.7, (300, 1)))
    return X, np.column_stack([X[:, start : start + 8].any(axis=1) for start in (0, 8, 16)])


def skipped_questions(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Answers from 1 to 5. A third of the people skip most questions, also those that their tags follow from."""
    answers = rng.integers(1, 6, (300, 30)).astype(float)
    Y = answers[:, 0:6:2] + answers[:, 1:6:2] > 6
    answers[:100][rng.random((100, 30)) < 0.8] = np.nan
    return answers, Y


def categories(rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Eight columns with common and rare values, one-hot. Each value shifts the odds of each tag."""
    values = rng.choice(6, (300, 8), p=[0.45, 0.25, 0.15, 0.1, 0.04, 0.01])
    X = np.eye(6)[values].reshape(300, -1)
    return X, X @ rng.standard_normal((48, 4)) + rng.logistic(size=(300, 4)) > 0


def logistic(rng: np.random.Generator, n_rows: int = 600) -> tuple[Floats, Bools]:
    X = rng.standard_normal((n_rows, 10))
    return X, X @ rng.standard_normal((10, 5)) + rng.logistic(size=(n_rows, 5)) > 1


def curved(rng: np.random.Generator, n_rows: int) -> tuple[Floats, Bools]:
    """20 columns, and 10 labels that a kernel predicts better than a line."""
    X = rng.standard_normal((n_rows, 20))
    scores = np.sin(X @ rng.normal(0, 0.3, (20, 10))) + 0.5 * np.abs(X[:, :10])
    return X, scores + 0.3 * rng.standard_normal(scores.shape) > 0.8


def many_texts(n_rows: int) -> bytes:
    """A CSV file. Each text is the start of one cooking question, with its tags, and a few words of another."""
    cooking = pd.read_json(DATA / "wild" / "cooking-train.jsonl", lines=True)
    first, second = (cooking.sample(n_rows, replace=True, random_state=seed, ignore_index=True) for seed in (0, 1))
    tags = [";".join(tag for tag, is_set in each.items() if is_set) for each in first["cats"]]
    texts = first["text"].str[:500] + " " + second["text"].str[:60]
    return pd.DataFrame({"text": texts, "tags": tags}).to_csv(index=False).encode()


SOUND = {
    "Skipped questions": skipped_questions,
    "Categories": categories,
    "Words": words,
    "Clusters": clusters,
    "120 rows of 1,500 columns": wide,
}


def long_tail(n_rows: int = 600, n_tags: int = 3000) -> bytes:
    """A CSV file of 30 numbers and a list of tags. The numbers decide tags of Zipf's shares, down to one row."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, 30))
    scores = X[:, :10] @ rng.normal(size=(10, n_tags)) + 1.5 * rng.normal(size=(n_rows, n_tags))
    has_tag = (-scores).argsort(axis=0).argsort(axis=0) < np.ceil(n_rows / np.arange(2, n_tags + 2))
    tags = [";".join(f"tag{each}" for each in np.flatnonzero(row)) for row in has_tag]
    return pd.DataFrame(X.round(3)).add_prefix("x").assign(tags=tags).to_csv(index=False).encode()
