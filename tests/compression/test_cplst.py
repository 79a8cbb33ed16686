import numpy as np
from scipy.stats import ortho_group
from sklearn.linear_model import Ridge

from tests.baselines.problems import problem
from trisjfsc.compression import CPLST, PLST


def test_no_other_projection_has_a_lower_objective():
    X, Y = problem(n_labels=10)
    centred = Y - Y.mean(axis=0)

    def objective(U):
        codes = centred @ U
        fit = Ridge(2).fit(X, codes)
        errors = centred - codes @ U.T, fit.predict(X) - codes, np.sqrt(2) * fit.coef_
        return sum(np.square(part).sum() for part in errors)

    best = CPLST(3, alpha=2, scale=False).fit(X, Y).projection_
    rotations = ortho_group.rvs(10, size=20, random_state=0)[:, :, :3]
    nearby = [np.linalg.qr(best + 0.01 * rotation).Q for rotation in rotations]
    assert objective(best) < min(map(objective, [PLST(3).fit(X, Y).projection_, *rotations, *nearby]))
