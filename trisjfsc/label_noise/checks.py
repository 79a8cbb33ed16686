"""What checked cells teach about the others: a Bayesian logistic regression of "this cell was wrong".

It starts from each account of the errors in turn, and the accounts are weighed by how well they foretold the checks.
People's habits differ by label and by direction, so each has terms of its own, which shrink to the common ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit, softmax

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense

# Prior standard deviations of log-odds: of all cells, of a direction, of a label, and of a label in one direction.
# They are about what the tables of benchmarks/real_mistakes.py differ by.
LEVEL_SPREADS = (0.5, 0.6, 0.3, 0.5)
WEIGHT_SPREAD = 0.25  # the same for the weight of each kind of evidence, in both directions and in one
FLAG = 0.5  # a cell is flagged above this chance
DRAWS, DRAWN_CELLS = 40, 100_000


@dataclass(frozen=True, eq=False)
class Suspicion:
    """All that is known of the cells before any is checked."""

    given: Floats  # (n, c) with NaN for unknown
    accounts: Floats  # (a, n, c) the log-odds that each cell is wrong, under each account of the errors
    shares: Floats  # (a,) the chance of each account
    evidence: Floats  # (k, n, c) what the checks may find to matter more, or less
    can_tell: Bools  # (c,) the labels that the features say enough about
    faulty_rows: Bools  # (n,) those that are plainly wrong as a whole

    @cached_property
    def supported(self) -> Bools:
        """(n, c) the cells that may be flagged."""
        return self.can_tell | self.faulty_rows[:, None]

    def after(self, decisions: Floats, checked: Bools) -> "Belief":
        """``decisions`` (n, c) hold true values amid NaN. Those of the known cells that were ``checked`` teach."""
        rows, labels = np.nonzero(checked)
        wrong = (decisions[rows, labels] != self.given[rows, labels]).astype(float)
        design, spreads = self.design(rows, labels), self.spreads
        used = np.union1d(design.indices, 0)  # the other parameters keep their prior
        fits = [logistic_mode(design[:, used], each[rows, labels], wrong, spreads[used]) for each in self.accounts]
        is_open = np.isnan(decisions) & ~np.isnan(self.given)
        return Belief(self, is_open, used, fits, softmax(np.log(self.shares) + [fit.log_evidence for fit in fits]))

    @cached_property
    def spreads(self) -> Floats:
        n_labels, n_weights = self.given.shape[1], 3 * len(self.evidence)
        return np.repeat([*LEVEL_SPREADS, WEIGHT_SPREAD], [1, 2, n_labels, 2 * n_labels, n_weights])

    def design(self, rows: Ints, labels: Ints) -> sparse.csr_array:
        """A row for each of these known cells, and a column for each parameter of `spreads`."""
        tags, (k, _, c) = self.given[rows, labels].astype(int), self.evidence.shape
        weights, evidence = 3 + 3 * c + np.arange(k)[:, None] + 0 * tags, self.evidence[:, rows, labels]
        columns = np.vstack(
            [0 * tags, 1 + tags, 3 + labels, 3 + c * (1 + tags) + labels, weights, weights + k * (1 + tags)]
        )
        values = np.vstack([np.ones((len(LEVEL_SPREADS), len(tags))), evidence, evidence])
        starts = np.arange(len(tags) + 1) * len(values)
        return sparse.csr_array((values.T.ravel(), columns.T.ravel(), starts), (len(tags), len(self.spreads)))

    def shifts(self, parameters: Floats, rows: slice = slice(None)) -> Floats:
        """The `design` times the parameters, for all cells of these rows."""
        k, _, c = self.evidence.shape
        common, directions, labels, both, weights = np.split(parameters, np.cumsum([1, 2, c, 2 * c]))
        levels, weights = common + directions[:, None] + labels + both.reshape(2, c), weights.reshape(3, k)
        absent, present = (
            np.tensordot(np.float32(weights[0] + weights[1:]), self.evidence[:, rows], 1) + levels[:, None]
        )
        return np.where(self.given[rows] == 1, present, absent)


@dataclass(frozen=True, eq=False)
class Mode:
    parameters: Floats  # (p,)
    root: Floats  # (p, p) the Cholesky factor of their precision
    log_evidence: float  # by Laplace's approximation, up to a constant of the prior


@dataclass(frozen=True, eq=False)
class Belief:
    """The chances after some checks, or none."""

    suspicion: Suspicion
    is_open: Bools  # (n, c) known, and not decided
    used: Ints  # the parameters that the checks bear on
    fits: list[Mode]
    shares: Floats  # (a,) as in `Suspicion`, after the checks

    @cached_property
    def chances(self) -> Floats:
        """(n, c) that each open cell is wrong; 0 for the others."""
        chances, parameters = np.zeros(self.is_open.shape), np.zeros(len(self.suspicion.spreads))
        for share, account, fit in zip(self.shares, self.suspicion.accounts, self.fits, strict=True):
            parameters[self.used] = fit.parameters
            chances += share * expit(account + self.suspicion.shifts(parameters))
        return np.asarray(self.is_open * bounded(chances, self.suspicion.supported))

    @cached_property
    def counts(self) -> Floats:
        """(DRAWS, 2, c) each label's open missing and extra tags, under draws of the parameters and of the cells."""
        rng, given = np.random.default_rng(0), self.suspicion.given
        rows = slice(None, None, -(-given.size // DRAWN_CELLS))
        kinds = np.stack([self.is_open & (given == value) for value in (0, 1)])
        drawn = np.array([(kinds[:, rows] * chances).sum(axis=1) for chances in self._drawn_chances(rows, rng)])
        cells = kinds.sum(axis=1)
        return np.asarray(rng.binomial(cells, (drawn / np.maximum(kinds[:, rows].sum(axis=1), 1)).clip(0, 1)), float)

    def _drawn_chances(self, rows: slice, rng: np.random.Generator) -> Iterator[Floats]:
        suspicion = self.suspicion
        for account in np.searchsorted(self.shares.cumsum(), (np.arange(DRAWS) + 0.5) / DRAWS):
            fit, normal = self.fits[account], rng.standard_normal(len(suspicion.spreads))
            parameters = normal * suspicion.spreads
            parameters[self.used] = fit.parameters + np.linalg.solve(fit.root.T, normal[self.used])
            chances = expit(suspicion.accounts[account, rows] + suspicion.shifts(parameters, rows))
            yield bounded(chances, suspicion.supported[rows])


def bounded(chances: Floats, supported: Bools) -> Floats:
    """The chances (n, c), with those that are not supported drawn below `FLAG`, in their order."""
    return np.where(supported, chances, FLAG * np.tanh(chances / FLAG))


def logistic_mode(design: Matrix, offsets: Floats, targets: Floats, spreads: Floats) -> Mode:
    """The likeliest β if the targets (m,) have the log-odds offsets + design·β, and β a normal prior around 0."""

    def loss(beta: Floats) -> tuple[float, Floats]:
        log_odds = offsets + design @ beta
        value = np.square(beta / spreads).sum() / 2 - targets @ log_odds - log_expit(-log_odds).sum()
        return value, beta / spreads**2 + design.T @ (expit(log_odds) - targets)

    def precision(beta: Floats) -> Floats:
        chances = expit(offsets + design @ beta)
        return dense(design.T @ ((chances * (1 - chances))[:, None] * design)) + np.diag(spreads**-2.0)

    fit = minimize(loss, np.zeros(len(spreads)), method="trust-exact", jac=True, hess=precision)
    root = np.linalg.cholesky(fit.hess)
    return Mode(fit.x, root, -fit.fun - float(np.log(root.diagonal()).sum()))
