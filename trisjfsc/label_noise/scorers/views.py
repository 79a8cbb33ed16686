"""Scores from other views of the rows: a text's character n-grams and its embedding, or the ranks of numbers."""

import sys
from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import rankdata
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.grams import CHARACTERS, Grams, Tokens
from trisjfsc.data.features.scaling import dense
from trisjfsc.label_noise.estimation import ROUGH_LANDMARKS
from trisjfsc.label_noise.evidence import with_one_intercept
from trisjfsc.label_noise.scorers.designs import SPARSE_SHARE, city_block
from trisjfsc.label_noise.scorers.ridge_scorer import USUAL_WIDTH, RidgeScorer

MOST_SPELLED_ROWS = 10_000  # with more texts, their words do as well


def character_view(texts: Sequence[str]) -> list[Matrix]:
    """The TF-IDF weights (n, d) of the texts' character n-grams, if they share any and are not too many."""
    if len(texts) > MOST_SPELLED_ROWS:
        return []
    grams, weights = Grams.learned(CHARACTERS, Tokens.of(texts), sys.maxsize)
    return [weights] if grams.terms else []


def view_scores(
    X: Matrix, views: list[Matrix], Y: Floats, weights: Floats, groups: Ints, rng: np.random.Generator
) -> list[Floats]:
    """Leave-one-out scores (n, c) of kernel ridge regression: on each of the texts' ``views`` (n, …), if there are any.

    Otherwise on the ranks of the scaled features (n, d), which part the values that skew crowds together. Features that
    are mostly zero, or all 0 and 1, have no use for that.
    """

    def scores(view: Matrix, distance: Callable[[Matrix, Matrix], Floats], n_landmarks: int | None = None) -> Floats:
        scorer = RidgeScorer(view, np.ones(len(Y), dtype=bool), rng, groups, n_landmarks, distance=distance)
        return with_one_intercept(scorer.fit(USUAL_WIDTH, Y, weights).held_out, Y, weights, groups)

    if views:
        return [scores(normalize(view), _squared_distances) for view in views]
    n_nonzero = (X != 0).sum()
    if n_nonzero < SPARSE_SHARE * np.prod(X.shape) or n_nonzero == (X == 1).sum():
        return []
    return [scores(rankdata(dense(X), axis=0) / len(Y), city_block, ROUGH_LANDMARKS)]


def _squared_distances(X: Matrix, landmarks: Matrix) -> Floats:
    return np.asarray(euclidean_distances(X.astype(float), landmarks.astype(float), squared=True))
