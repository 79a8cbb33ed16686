"""For tables with text: the estimator's scores, blended with those of ridge regression on other views of each text.

The views are all words, character n-grams of 2 to 5, and the embeddings if there are any. Their shares come from
non-negative least squares on held-out scores, so a view stays only if it validates. A pipeline of `Preparation` has
only the commonest whole words: for text, use `Model`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from trisjfsc.auto.calibration import HeldOut
from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.features.grams import SPLITTERS, Grams, Tokens
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.spelling import as_text
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, mean_filled
from trisjfsc.prediction.wide_ridge import wide_ridge

EMBEDDINGS = "embeddings"
MOST_TERMS, MOST_WEIGHTS = 100_000, 4_000_000  # of a view; the second is shared by the columns
LEAST_SHARE = 0.05  # a view that adds less is not worth its place in the file


@dataclass(frozen=True, eq=False)
class View:
    """A column's words or character n-grams; or, without ``grams``, the prepared entries of all embeddings."""

    column: str
    grams: Grams | None
    coef: Floats  # (terms, c) times its share

    @property
    def kind(self) -> str:
        return self.grams.kind if self.grams else EMBEDDINGS


@dataclass(frozen=True, eq=False)
class Blend:
    """Scores ``share`` × the estimator's + each view's features × its weights + ``intercept``."""

    share: float
    views: list[View]
    intercept: Floats

    @classmethod
    def fit(
        cls, encoding: Encoding, rows: pd.DataFrame, X: Matrix, own: HeldOut, seed: int | None
    ) -> tuple[Self | None, HeldOut]:
        """From rows, as they stand and as prepared. Also gives the held-out scores. None if no view helps."""
        weights, known = np.maximum(own.weights, LEAST_WEIGHT), ~np.isnan(own.labels)
        filled = mean_filled(own.labels, weights)
        means = np.average(filled, 0, weights)
        Y = (filled - means) / np.maximum(np.average(known, 0, weights), 0.01)  # unknown cells shrink no label
        views, intercepts = [], [-means]
        held_out: list[Floats] = [own.scores - means]
        for column, grams, features in _learned_views(encoding, rows, X, Y.shape[1]):
            predictor, scores = wide_ridge(features, Y, weights, own.groups, seed)
            views.append(View(column, grams, predictor.coef))
            intercepts.append(predictor.intercept)
            held_out.append(scores)
        table = np.stack(held_out, axis=-1)
        is_held = ~np.isnan(table.sum(axis=(1, 2)))
        cells, roots = known & is_held[:, None], np.sqrt(weights)[:, None]
        shares = nnls((table * roots[..., None])[cells], ((filled - means) * roots)[cells])[0]
        shares[shares < LEAST_SHARE] = 0
        views = [replace(view, coef=share * view.coef) for view, share in zip(views, shares[1:], strict=True) if share]
        if not views:
            return None, own
        blended = replace(own, scores=np.nan_to_num(table) @ shares + means, weights=own.weights * is_held)
        return cls(float(shares[0]), views, shares @ intercepts + means), blended

    def scores(self, own_scores: Floats, encoding: Encoding, rows: pd.DataFrame, X: Matrix) -> Floats:
        rows, scores = encoding.matched(rows), self.share * np.asarray(own_scores) + self.intercept
        texts = {
            column: Tokens.of(as_text(rows[column])) for column in {view.column for view in self.views if view.grams}
        }
        for view in self.views:
            scores += (
                view.grams.weights(texts[view.column]) if view.grams else X[:, encoding.is_embedding]
            ) @ view.coef
        return scores


def _learned_views(
    encoding: Encoding, rows: pd.DataFrame, X: Matrix, n_labels: int
) -> Iterator[tuple[str, Grams | None, Matrix]]:
    most = min(MOST_TERMS, MOST_WEIGHTS // (n_labels * len(encoding.vocabularies)))
    for column in encoding.vocabularies:
        texts = Tokens.of(as_text(rows[column]))
        for kind in SPLITTERS:
            grams, features = Grams.learned(kind, texts, most)
            if grams.terms:
                yield column, grams, features
    if encoding.encoders:
        yield "", None, dense(X[:, encoding.is_embedding])
