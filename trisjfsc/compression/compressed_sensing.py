"""Multi-label prediction by compressed sensing (Hsu, Kakade, Langford and Zhang, 2009)."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import orthogonal_mp
from sklearn.utils import Tags

from trisjfsc.compression.base import LabelCompressor
from trisjfsc.data.arrays import Floats
from trisjfsc.model.validation import check_number


class CompressedSensing(LabelCompressor):
    """Mixes the labels at random and recovers a few for each row; meant for many rare labels.

    The projection is t random rows of a Hadamard matrix. Decoding is orthogonal matching pursuit, so all but
    `n_nonzero` of a row's scores tie at 0, which ranks badly. Other arguments and attributes are `LabelCompressor`'s.

    Args:
        n_nonzero: The labels to recover for each row, at most t. By default the training mean, rounded up.
        random_state: The seed of the projection.
    """

    def __init__(
        self,
        n_components: int | float = 0.5,
        *,
        regressor: BaseEstimator | None = None,
        alpha: float = 10.0,
        n_nonzero: int | None = None,
        random_state: int | None = 0,
        scale: bool = True,
    ) -> None:
        super().__init__(n_components, regressor=regressor, alpha=alpha, scale=scale)
        self.n_nonzero = n_nonzero
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # few labels get codes that coincide
        return tags

    def _learn_code(self, X: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
        n_labels, n_codes = Y.shape[1], self.n_components_
        tags_per_row = np.average(Y.sum(axis=1), weights=weights).round(9)
        wanted = max(1, int(np.ceil(tags_per_row))) if self.n_nonzero is None else self.n_nonzero
        check_number(wanted, "n_nonzero", whole=True)
        self.n_nonzero_ = min(wanted, n_codes)
        order = 1 << (n_labels - 1).bit_length()
        rows = np.random.default_rng(self.random_state).choice(order, n_codes, replace=False)
        # Entry (i, j) of a Hadamard matrix is −1 to the number of bits that i and j share.
        signs = (-1.0) ** np.bitwise_count(np.arange(n_labels)[:, None] & rows)
        return np.zeros(n_labels), signs / np.sqrt(n_codes)  # centring would destroy the labels' sparsity

    def _decode(self, codes: Floats) -> Floats:
        with warnings.catch_warnings():
            # The pursuit ends early, and rightly, when fewer labels already explain a code.
            warnings.filterwarnings("ignore", "Orthogonal matching pursuit ended prematurely")
            scores = orthogonal_mp(self.projection_.T, codes.T, n_nonzero_coefs=self.n_nonzero_)
        return scores.reshape(-1, len(codes)).T
