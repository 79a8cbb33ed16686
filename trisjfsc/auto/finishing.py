"""The last steps of the refit, on held-out scores: choosing, and mixing the labels."""

from dataclasses import replace

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, LinearDesign, Predictor, squared_error
from trisjfsc.label_noise.scorers.ridge import RidgePath
from trisjfsc.metrics import tuning_metric


def beats(Y: Floats, scores: Floats, rival: Floats, weights: Floats) -> bool:
    """Whether held-out scores (n, c) have less squared error than the rival's, for their average precision.

    The error alone hardly sees rare labels, whose scores are all near zero.
    """
    own, other = (tuning_metric(Y.round(), each, each >= 0.5, weights) for each in (scores, rival))
    return squared_error(Y, scores, weights) * other < squared_error(Y, rival, weights) * own


def mixed(predictor: Predictor, scores: Floats, Y: Floats, weights: Floats) -> tuple[Predictor, Floats]:
    """A predictor and its held-out scores (n, c), with each label corrected by the others' scores.

    One penalty shrinks all labels alike. Ridge regression of the residuals on the scores lets the combinations
    of labels that are well predicted shrink less. It is linear, so it folds into the weights. Its penalty is
    fixed: each row's labels are in the other rows' scores, so a second leave-one-out error would mislead.
    """
    path = RidgePath(LinearDesign(scores, scores), np.maximum(weights, LEAST_WEIGHT))
    mixing = path.predictor(Y - scores, path.unit * Y.shape[1])
    coef, intercept = predictor.coef, predictor.intercept
    corrected = replace(predictor, coef=coef + coef @ mixing.coef, intercept=intercept + mixing.scores(intercept))
    return corrected, scores + mixing.scores(scores)
