"""The one metric that sums up every fit on a data set."""

from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.sampling import sample_rows
from trisjfsc.metrics import AUC, PRECISION, rankable_rows
from trisjfsc.model.rare_labels import needs_weights

ENOUGH_ROWS = 5000  # to see how common the commonest label set is


def headline_metric(Y: Floats) -> str:
    """The key in ``METRICS`` for a data set's labels (n, c). Give all its rows, so that no split or half changes it.

    Average precision ranks the labels within a row. With one label there is nothing to rank, and with rare labels
    it skips most rows. What counts there is finding each label's rows, which the AUC measures.
    """
    Y = Y[sample_rows(len(Y), ENOUGH_ROWS, seed=0)]
    return PRECISION if rankable_rows(Y).any() and not needs_weights(Y) else AUC
