"""Scores from other views of a text than its words: its runs of characters, and its embedding."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.steps import counting
from trisjfsc.label_noise.evidence import with_one_intercept
from trisjfsc.label_noise.scorers.ridge_scorer import USUAL_WIDTH, RidgeScorer

RUN_LENGTHS, MOST_LETTERS = (1, 4), 1000
MOST_SPELLED_ROWS = 10_000  # with more texts, their words do as well


def character_runs(texts: Sequence[str]) -> Matrix:
    """TF-IDF weights (n, d). They know a word in its other forms and spellings, and punctuation too."""
    counter = HashingVectorizer(
        analyzer="char", ngram_range=RUN_LENGTHS, lowercase=False, alternate_sign=False, norm=None, dtype=np.float32
    )
    counts = counter.transform(text[:MOST_LETTERS] for text in counting(texts, "Counting the characters of text {}."))
    shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
    shared[0] = True  # so that there is a column
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts[:, shared]))


def view_scores(view: Matrix, Y: Floats, weights: Floats, groups: Ints, rng: np.random.Generator) -> Floats:
    """Leave-one-out scores (n, c) of ridge regression, with a Gaussian kernel on the directions of the rows (n, d)."""
    scorer = RidgeScorer(normalize(view), np.ones(len(Y), dtype=bool), rng, groups, distance=_squared_distances)
    return with_one_intercept(scorer.fit(USUAL_WIDTH, Y, weights).held_out, Y, weights, groups)


def _squared_distances(X: Matrix, landmarks: Matrix) -> Floats:
    return np.asarray(euclidean_distances(X.astype(float), landmarks.astype(float), squared=True))
