"""The estimator that needs no parameters."""

from dataclasses import asdict, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from trisjfsc.auto.calibration import Calibration, HeldOut
from trisjfsc.auto.finishing import beats, mixed
from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.features.scaling import MinMax
from trisjfsc.label_noise.cell_model import CellModel
from trisjfsc.label_noise.checks import bounded
from trisjfsc.label_noise.estimation import MIN_ROWS, DistinctRows, Estimate, estimate_noise
from trisjfsc.label_noise.evidence import slip_evidence
from trisjfsc.label_noise.model import LabelNoise
from trisjfsc.label_noise.outliers import FAR, inlier_scaling, outlier_scores
from trisjfsc.label_noise.row_model import CAUSES, INVERTED, SWAPPED, RowPosterior
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, KernelPredictor, Predictor
from trisjfsc.label_noise.scorers.lasso import fit_lasso
from trisjfsc.model import Problem, TriSJFSC, suggest
from trisjfsc.model.linear import Selector

LINEAR_ROWS, LINEAR_WORK = (500, 3000), 1e8
LEAST_WRONG_TAGS = 0.12  # of all tags; fewer are left as they are, since real labels are never quite predictable
COPY_GAP = 0.2  # narrower than the audit's: new rows will have near neighbours too, and the fit should use them
NO_CHANCES = "This model was saved or fitted without chances. Fit it again to get them."
ROW_ATTRIBUTES = (
    *("feature_suspicion_", "suspect_features_", "label_suspicion_", "suspect_labels_", "label_faults_"),
    *("suggested_labels_", "enhanced_labels_", "trust_"),
)


class AutoTriSJFSC(Selector):
    """Finds rows with corrupted features or wrong labels, and refits on what it can trust. It tunes itself.

    ``get_support`` and ``transform`` give the features that the refit selected. If it uses all, they give those
    that ``linear_model_`` keeps.

    Twins, near copies and rows of one key are left out together in every fold and leave-one-out. Copies of a row
    count once, until there are four times as many as most rows have; from there they add weight in the final fit.

    Args:
        random_state: The seed of the folds, and of the rows that are sampled from large data.
        scale: Whether to min-max scale the features first, by the rows that are not outliers.

    Attributes:
        label_suspicion_: (n,) the log-odds that each row's labels are wrong.
        feature_suspicion_: (n,) each row's distance from its neighbours, in robust standard deviations. Rows
            with sentinels or other wild values rank first.
        suspect_labels_: (n,) the rows whose labels look wrong as a whole. There may be none. Swapped rows that single
            wrong tags explain as well are not among them, though `label_suspicion_` ranks them.
        suspect_features_: (n,) the rows whose features look corrupted.
        label_faults_: (n,) each row's likeliest fault: "inverted", "scrambled" or "swapped".
        suggested_labels_: (n, c) what each row's labels would be, were they wrong.
        enhanced_labels_: (n, c) the labels that the refit learned from, with scores in the unknown cells. Where
            single tags were corrected, these are the chances of the true tags.
        trust_: (n,) each row's weight in the refit, up to 1.
        linear_model_: The `TriSJFSC` fit. Its W and M are also here, as `shared_coef_` and `specific_coef_`.
        predictor_: The refit that gives the scores.
        cuts_: (c,) the chance from which each label is predicted.
        threshold_: (c,) the same as a score.
        held_out_: The training rows' held-out scores.
        calibration_: The chances that were fitted to them.
        choices_: What was chosen, by name.
    """

    accepts_unknown_labels = accepts_sparse = True
    calibration_: Calibration | None  # None in a model file of version 1 or 2
    threshold_: float | Floats

    def __init__(self, random_state: int | None = 0, *, scale: bool = True) -> None:
        self.random_state, self.scale = random_state, scale

    @property
    def threshold(self) -> float | Floats:  # type: ignore[override]
        return self.threshold_

    @property
    def shared_coef_(self) -> Floats:
        return self.linear_model_.shared_coef_

    @property
    def specific_coef_(self) -> Floats:
        return self.linear_model_.specific_coef_

    @property
    def feature_importances_(self) -> Floats:
        """(d,) the norm of each feature's weights, in the fit that ``get_support`` follows."""
        if "selection" in self.choices_:
            return np.linalg.norm(self.predictor_.coef, axis=1)
        return self.linear_model_.feature_importances_

    def fit(self, X: ArrayLike, y: Matrix, *, groups: ArrayLike | None = None) -> Self:
        """Learn from features and labels.

        Args:
            X: (n, d) finite features, dense or sparse.
            y: (n, c) labels of 0, 1 and NaN (unknown); or (n,) classes, which make this an ordinary classifier.
                At least four rows must be labelled.
            groups: (n,) a key for each row. Rows of one key are left out together.
        """
        self._fit(*self._training_input(X, y)[:2], groups)
        if self.wild_values_ is not None:
            rows = self.wild_values_.cells(self._checked_features(X, reset=False))[0]  # the fit never saw their values
            self.feature_suspicion_[rows] = max(self.feature_suspicion_.max(), FAR) + 1
            self.suspect_features_[rows] = True
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The chances (n, c) of the labels, calibrated on held-out scores. After a fit to classes, those of each."""
        scores = self.label_scores(X)
        if self.calibration_ is None:
            raise DataError(NO_CHANCES)
        chances = self.calibration_.chances(scores)
        if self._is_multiclass:
            return chances / chances.sum(axis=1, keepdims=True)
        return np.hstack([1 - chances, chances])[:, : len(self.classes_)] if self._predicts_classes else chances

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.feature_importances_ > 0

    def _scaling(self, X: Matrix) -> MinMax:
        return inlier_scaling(X)

    def _fit(self, X: Matrix, Y: Floats, keys: ArrayLike | None = None) -> None:
        rng, rows = np.random.default_rng(self.random_state), DistinctRows.of(X, Y, keys, COPY_GAP)
        X, Y = X[rows.kept], Y[rows.kept]
        self.feature_suspicion_ = outlier_scores(X)
        self.suspect_features_ = self.feature_suspicion_ >= FAR
        self.linear_model_ = _linear_model(X, Y, ~self.suspect_features_, rng)
        first_scores = np.asarray(self.linear_model_.label_scores(X))
        found = estimate_noise(X, Y, rows, self.feature_suspicion_, rng, first_scores=first_scores)
        held_out = self._refit_finally(X, Y, found, rows, rng)
        self._calibrate(held_out)
        self._report(Y, found.noise.rows, held_out.scores)
        self.held_out_ = held_out.for_copies(rows.places)
        for name in ROW_ATTRIBUTES:
            setattr(self, name, getattr(self, name)[rows.places])
        self.choices_["rows_weighted_down"] = int((self.trust_ < 0.5).sum())

    def _refit_finally(
        self, X: Matrix, Y: Floats, found: Estimate, distinct: DistinctRows, rng: np.random.Generator
    ) -> HeldOut:
        """The extra weights of rows with many copies play no part in the choices."""
        noise, ridge, lasso, extra = found.noise, found.ridge, found.lasso, distinct.extra_weights
        # A swapped row is not learned from. But it counts in the errors, or these would favour the scores.
        trust, weights = noise.weights, (noise.rows.usable + noise.rows.causes[:, SWAPPED]) * noise.reliability
        given, corrected = noise.rows.expected_labels(Y), _corrected_tags(noise, weights, rng)
        if corrected is not None:
            corrected[extra > 0] = given[extra > 0]  # these rows will come again as they are
        labels = given if corrected is None else corrected
        best = ridge.fit(found.width, labels, trust, weights)
        predictor = ridge.predictor(replace(best, weights=trust + extra), labels)
        predictor, scores = mixed(predictor, best.held_out, labels, weights)
        self.choices_ = {"refit": "kernel" if best.width else "linear", "alpha": best.alpha}
        if lasso:  # compared after mixing, which helps a dense fit far more
            lasso = lasso if corrected is None else fit_lasso(X, labels, trust, lasso.folds, shared=lasso.shared)
            selective, held_out = mixed(lasso.predictor(X, labels, trust + extra), lasso.held_out, labels, weights)
            if beats(given, held_out, scores, weights):  # the corrected tags follow the scores
                predictor, scores = selective, held_out
                kind = "shared" if lasso.shared else "specific"
                self.choices_ = {"refit": "linear", "selection": kind, "alpha": lasso.penalty}
        self.trust_ = np.minimum(trust + extra, 1)
        self.predictor_ = predictor
        self.enhanced_labels_ = np.where(np.isnan(Y), scores.clip(0, 1), labels)
        self.choices_ |= {
            "gamma": predictor.gamma if isinstance(predictor, KernelPredictor) else 0.0,
            "tags_corrected": corrected is not None,
        }
        scores = _at_full_spread(scores, predictor, X, np.isnan(Y))
        return HeldOut(scores, given, corrected, weights, distinct.groups)

    def _calibrate(self, held_out: HeldOut) -> None:
        if self._is_multiclass:  # one curve for all, so that the likeliest class is the one with the highest score
            labels, scores, c = held_out.labels, held_out.scores, len(self.classes_)
            one = Calibration.fit(labels.reshape(-1, 1), scores.reshape(-1, 1), held_out.weights.repeat(c))
            self.calibration_, self.cuts_ = (
                Calibration(one.knots.repeat(c, 1), one.log_odds.repeat(c, 1)),
                np.full(c, 0.5),
            )
        else:
            self.calibration_, self.cuts_ = held_out.calibrated()
        thresholds = self.calibration_.scores_at(self.cuts_)
        self.threshold_ = float(thresholds[0]) if self._predicts_classes else thresholds

    def _report(self, Y: Floats, rows: RowPosterior, scores: Floats) -> None:
        predicted = scores >= self.threshold_
        if (np.nansum(Y, axis=1) > 0).mean() > 0.95:  # rows of this data have at least one label
            predicted[np.arange(len(Y)), scores.argmax(axis=1)] = True
        turned = (rows.faults == INVERTED)[:, None] & ~np.isnan(Y)
        self.suggested_labels_ = np.where(turned, 1 - Y, predicted)
        self.label_suspicion_, self.suspect_labels_ = rows.suspicion, rows.wrong > 0.5
        self.label_faults_ = np.array(CAUSES)[rows.faults]

    def _scores(self, X: Matrix) -> Floats:
        return self.predictor_.scores(X)


def _at_full_spread(scores: Floats, predictor: Predictor, X: Matrix, unknown: Bools) -> Floats:
    """Held-out scores take an unknown cell for its label's mean, and so vary less than the refit's will on new rows.

    The refit has not seen those cells either, so its scores there tell by how much.
    """
    if not unknown.any():
        return scores
    rows, means = np.flatnonzero(unknown.any(axis=1)), scores.mean(axis=0)
    full, held_out = (np.std((each - means)[unknown[rows]]) for each in (predictor.scores(X[rows]), scores[rows]))
    return means + (scores - means) * np.clip(full / max(held_out, 1e-9), 1, 1 / max(1 - unknown.mean(), 0.05))


def _corrected_tags(noise: LabelNoise, weights: Floats, rng: np.random.Generator) -> Floats | None:
    """Each cell's chance of a true tag (n, c), if many single tags are missing or extra."""
    labels, weights = noise.rows.expected_labels(noise.Y), np.maximum(weights, LEAST_WEIGHT)
    Y = labels.round()
    chances = CellModel(Y, slip_evidence(Y, noise.scores, weights), weights).chances(rng)
    wrong = bounded(chances.wrong, noise.predictable) * noise.reliability[:, None]
    are_many = (weights @ wrong).sum() > LEAST_WRONG_TAGS * (weights @ (Y == 1)).sum()
    return np.abs(labels - wrong) if are_many and noise.predictable.any() and not chances.misfit else None


def _linear_model(X: Matrix, Y: Floats, inliers: Bools, rng: np.random.Generator) -> TriSJFSC:
    """TriS-JFSC at the values that suit the inliers, or a sample of them."""
    most = int(np.clip(LINEAR_WORK / (X.shape[1] * Y.shape[1]), *LINEAR_ROWS))
    labelled = ~np.isnan(Y).all(axis=1)
    usable = inliers & labelled if (inliers & labelled).sum() >= MIN_ROWS else labelled
    rows = np.sort(rng.permutation(np.flatnonzero(usable))[:most])
    parameters = suggest(Problem(X[rows], Y[rows]))
    return TriSJFSC(**asdict(parameters), tol=5e-3, row_weights="equal", scale=False).fit(X[rows], Y[rows])
