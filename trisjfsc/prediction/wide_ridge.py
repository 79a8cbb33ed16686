"""Ridge regression on all the terms of texts: the fit to all rows, and scores that never saw their row."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.steps import tell
from trisjfsc.label_noise.evidence import with_one_intercept
from trisjfsc.label_noise.scorers.designs import Predictor, squared_error
from trisjfsc.label_noise.scorers.ridge import DualPath
from trisjfsc.label_noise.scorers.ridge_scorer import PENALTIES, RidgeFit, descend
from trisjfsc.tuning.splits import enough_folds

EXACT_ROWS = 3500  # of more, as many choose the penalty, which hardly depends on their number
FIRST_PENALTY = 0.7
COMMON = 0.02  # columns that more of the rows use are multiplied quicker as dense ones
TOLERANCE, MOST_STEPS = 0.01, 100


def wide_ridge(X: Matrix, Y: Floats, weights: Floats, groups: Ints, seed: int | None) -> tuple[Predictor, Floats]:
    """The fit to features (n, d) and known labels (n, c), and the held-out scores (n, c).

    Of many rows only some are held out, the same for every X. The others' scores are NaN.
    """
    rng = np.random.default_rng(seed)
    some = np.sort(rng.permutation(len(Y))[:EXACT_ROWS])
    path = DualPath(_gram(X[some]), weights[some], groups[some])

    def fit_at(penalty: float) -> RidgeFit:
        tell("Fitting.")
        scores = path.left_out(Y[some], path.unit * penalty)
        return RidgeFit(0, weights, path.unit * penalty, scores, squared_error(Y[some], scores, weights[some]))

    best = descend(fit_at, PENALTIES, FIRST_PENALTY)[1]
    if len(some) == len(Y):
        dual = path.predictor(Y, best.alpha)
        return Predictor(X.T @ dual.coef, dual.intercept), with_one_intercept(best.held_out, Y, weights, groups)
    scores = np.full(Y.shape, np.nan)
    for held in enough_folds(groups, rng):
        scores[held] = _iterated(X[~held], Y[~held], weights[~held], best.alpha).scores(X[held])
    return _iterated(X, Y, weights, best.alpha), scores


def _gram(X: Matrix) -> Matrix:
    X = sparse.csr_array(X, dtype=np.float32)
    common = np.bincount(X.indices, minlength=X.shape[1]) > COMMON * X.shape[0]
    block, rest = X[:, common].toarray(), X[:, ~common]
    return block @ block.T + (rest @ rest.T).toarray()


def _iterated(X: Matrix, Y: Floats, weights: Floats, alpha: float) -> Predictor:
    """By conjugate gradients on (SKS + αI)u = SY, with the centred rows' K, and S = √W."""
    shares, roots = weights / weights.sum(), np.sqrt(weights)[:, None]
    mean = dense(X.T @ shares)

    def coef_of(u: Floats) -> Floats:
        dual = roots * u.reshape(Y.shape)
        return X.T @ np.float32(dual) - np.outer(mean, dual.sum(axis=0))

    def product(u: Floats) -> Floats:
        tell("Fitting.")
        coef = coef_of(u)
        return (roots * (X @ np.float32(coef) - mean @ coef)).ravel() + alpha * u

    system = LinearOperator((Y.size, Y.size), product, dtype=float)
    coef = coef_of(cg(system, (roots * (Y - shares @ Y)).ravel(), rtol=TOLERANCE, maxiter=MOST_STEPS)[0])
    return Predictor(coef, shares @ Y - mean @ coef)
