"""The decoy test: features compete with copies of themselves whose rows are shuffled. See docs/selection.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from threadpoolctl import ThreadpoolController

from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.progress import Progress
from trisjfsc.data.spelling import counted
from trisjfsc.data.twins import equal_rows, split_groups
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.noised import PreparedRows
from trisjfsc.evaluation.trial import CLEAN, Trial
from trisjfsc.model import Parameters, Problem
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.parameters import mid_band
from trisjfsc.model.rare_labels import balancing_weights
from trisjfsc.model.solvers.certified import cold_start
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.solvers.step_sizes import step_sizes
from trisjfsc.selection.confirmation import confirmed, label_deviations
from trisjfsc.selection.evidence import Evidence, decoys_above, q_values

SHUFFLES = 20
QUICK_SHUFFLES = 10  # of the test of one feature at a time, for each fit
MIN_ROWS = 10
PRICE = 0.7  # μ1, against the gradient that a feature has by chance
LAMBDA1 = 2.0
STEPS = 60  # a rough fit will do, since features and decoys are treated alike
PENALTY_STEP = 0.1  # σ4 for each row. It grows with XᵀX, so that many rows need no more steps than few

_thread_pools = cache(ThreadpoolController)
STAND_IN = 0.7  # the correlation from which one feature can take another's place: they share half their variance
BLOCK = 256  # features whose correlations are held at once


@dataclass(frozen=True, eq=False)
class Shuffle:
    """One fit to the features and their decoys, and some quick shuffles."""

    weights: Floats  # (d, c) of the real features
    decoy_links: Floats  # the strengths of the decoys' cells that have any
    decoy_best_links: Floats  # (d,) each decoy's strongest
    decoy_relations: Floats  # (QUICK_SHUFFLES, d)


class DecoyTest:
    """The data of a decoy test, ready to be shuffled. Each shuffle follows from the seed and its number alone.

    Parameters
    ----------
    X : (n, d) finite features, dense or sparse, on any scale.
    Y : (n, c) 0, 1, or NaN where unknown.
    feature_names, label_names : d and c names.
    preparation : The one that gave X, if any. It tells which features come from one column.
    """

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        feature_names: Sequence[str],
        label_names: Sequence[str],
        seed: int,
        preparation: Preparation | None = None,
    ) -> None:
        # A copy of a row adds no evidence, but would make each chance pattern look surer than the decoys' patterns.
        originals = np.unique(equal_rows(split_groups(X)[:, None], Y), return_index=True)[1]
        labelled = originals[~np.isnan(Y[originals]).all(axis=1)]
        if len(labelled) < MIN_ROWS:
            raise DataError(
                f"There are too few labelled rows to tell features from chance: {counted(len(labelled), 'sample')}. "
                f"Give at least {MIN_ROWS}, copies aside; a hundred or more are needed for all but the strongest links."
            )
        self.feature_names, self.label_names, self.seed = list(feature_names), list(label_names), seed
        self.encoding = preparation.encoding_ if preparation else None
        self.Z, self.Y = _standardised(X[labelled]), Y[labelled]
        self.deviations = label_deviations(self.Y)
        if not self.deviations.any():
            raise DataError("No label varies, so no feature can bear on one. Give rows with and without a label.")
        self.row_weights = balancing_weights(self.Y)

    @classmethod
    def of_trial(cls, trial: Trial) -> Self:
        """On a trial's training rows."""
        return cls(trial.X_train, trial.Y_train, trial.feature_names, trial.label_names, trial.seed, trial.preparation)

    @classmethod
    def of_data(cls, data: Dataset, seed: int, noise: Noise = CLEAN) -> Self:
        """On all rows of a data set."""
        rows = PreparedRows.of(data, noise, seed)
        names = rows.preparation.encoding_.feature_names
        return cls(rows.X, rows.Y, names, data.label_names, seed, rows.preparation)

    def run(
        self,
        n_shuffles: int = SHUFFLES,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Evidence:
        """Shuffle through joblib. ``progress`` gets the share of the shuffles that is done, after each."""
        jobs = (delayed(self._shuffle_on_one_thread)(number) for number in range(n_shuffles))
        shuffles = []
        for shuffle in Parallel(n_jobs, return_as="generator")(jobs):
            shuffles.append(shuffle)
            if progress:
                progress(len(shuffles) / n_shuffles)
        return self.evidence(shuffles)

    def shuffle(self, number: int) -> Shuffle:
        """Fit to the features and a copy of them all, shuffled together so that it keeps their correlations."""
        rng, Z = np.random.default_rng([self.seed, 5, number]), self.Z
        n, d = Z.shape
        halves = [Z, Z[rng.permutation(n)]]
        both = sparse.hstack(halves, format="csr") if sparse.issparse(Z) else np.hstack(halves)
        weights = confirmed(both, self.Y, self._fit(both))
        decoys = np.abs(weights[d:])
        relations = [self._relations(self.deviations[rng.permutation(n)]) for _ in range(QUICK_SHUFFLES)]
        return Shuffle(weights[:d], decoys[decoys > 0], decoys.max(axis=1), np.array(relations))

    def evidence(self, shuffles: Sequence[Shuffle]) -> Evidence:
        """What these shuffles show."""
        count = len(shuffles)
        weights = sum((each.weights for each in shuffles), np.zeros_like(shuffles[0].weights)) / count
        links, relations = np.abs(weights), self._relations(self.deviations)
        best_links = links.max(axis=1)
        by_link = decoys_above(best_links, [each.decoy_best_links for each in shuffles])
        by_relation = decoys_above(relations, [row for each in shuffles for row in each.decoy_relations])
        # A feature has two ways in, and chance can use either: so the false ones are counted twice.
        feature_q = q_values(2 * np.minimum(by_link, by_relation))
        link_q = q_values(decoys_above(links, [each.decoy_links for each in shuffles]))
        columns = self.encoding.feature_columns if self.encoding else self.feature_names
        categories = [name if self.encoding and name in self.encoding.categories else None for name in columns]
        spread = np.linalg.norm(self.deviations, axis=0) * math.sqrt(len(self.Y))
        return Evidence(
            feature_names=self.feature_names,
            label_names=self.label_names,
            columns=columns,
            is_category=np.array([category is not None for category in categories]),
            feature_q=feature_q,
            link_q=np.maximum(link_q, feature_q[:, None]),
            weights=weights,
            correlations=self.Z.T @ self.deviations / np.where(spread > 0, spread, 1),
            groups=stand_in_groups(self.Z, np.lexsort((-relations, -best_links)), categories),
            rarer_counts=np.minimum((self.Y == 1).sum(axis=0), (self.Y == 0).sum(axis=0)),
            n_rows=len(self.Y),
            is_weighted=bool(np.ptp(self.row_weights)),
        )

    def _shuffle_on_one_thread(self, number: int) -> Shuffle:
        """The rounding of a product depends on BLAS's threads, and their number on n_jobs."""
        with _thread_pools().limit(limits=1):
            return self.shuffle(number)

    def _relations(self, deviations: Floats) -> Floats:
        """(d,) the norm of each feature's covariances with the labels, rounded so that equal ones tie."""
        return np.linalg.norm(self.Z.T @ deviations / len(deviations), axis=1).round(12)

    def _fit(self, X: Matrix) -> Floats:
        """W + M (features, c), after a fixed number of the solver's steps.

        A gap would be the wrong stop. What a weak link gains does not grow with the rows, but the objective does,
        so on many rows the model without features is within any fixed gap.
        """
        mu1, c = PRICE * float(np.linalg.norm(self.row_weights)), self.Y.shape[1]
        problem, weights = Problem(X, self.Y, sample_weight=self.row_weights), np.zeros((X.shape[1], c))
        parameters = Parameters(mu1, mid_band(mu1, c), LAMBDA1, 0.0)
        sizes = replace(step_sizes(problem, parameters), sigma4=PENALTY_STEP * len(self.Y))
        splitting = Splitting(problem, parameters, sizes, cold_start(problem))
        for _ in range(STEPS):
            splitting.step()
        state = splitting.state()
        weights[problem.features.varying] = state.W + state.M
        return weights


def _standardised(X: Matrix) -> Matrix:
    """Columns of variance 1, and zeros for constant ones. They are centred too, unless they stay sparse."""
    features = CentredFeatures(X)
    scales = np.zeros(X.shape[1])
    scales[features.varying] = np.sqrt(X.shape[0] / features.squares)
    if features.is_sparse:
        return sparse.csr_array(X) @ sparse.diags_array(scales)
    X = dense(X)
    return (X - X.mean(axis=0)) * scales


def stand_in_groups(Z: Matrix, order: Ints, categories: Sequence[str | None]) -> Ints:
    """(d,) the feature that leads each feature's group.

    Each feature in turn, if it is still free, leads the free ones that correlate with it. So groups do not chain.

    Parameters
    ----------
    Z : (n, d) features of variance 1 or 0.
    order : (d,) the features, strongest first.
    categories : The category column of each feature, or None. The features of one category stay together.
    """
    n, d = Z.shape
    codes = pd.factorize(np.array(categories, dtype=object))[0]
    units = np.where(codes < 0, np.arange(d), d + codes)
    means, leaders = np.asarray(Z.mean(axis=0)).ravel(), np.full(d, -1)
    for first in range(0, d, BLOCK):
        block = order[first : first + BLOCK]
        block = block[leaders[block] < 0]
        correlations = dense(Z[:, block].T @ Z) / n - np.outer(means[block], means)
        for feature, close in zip(block, np.abs(correlations) >= STAND_IN, strict=True):
            if leaders[feature] < 0:
                close[feature] = True
                leaders[np.isin(units, units[close]) & (leaders < 0)] = feature
    return leaders
