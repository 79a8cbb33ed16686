"""The estimator that needs no parameters."""

from dataclasses import asdict
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from trisjfsc.auto.choice import LEAST_WEIGHT, WIDTHS, Designs, Refit, best_threshold, mixed, skill
from trisjfsc.auto.row_faults import CAUSES, INVERTED, SOUND, SWAPPED, Verdict, first_guess, judge
from trisjfsc.auto.screening import FAR, feature_weights, outlier_scores, sound_scaling
from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.scaling import MinMax
from trisjfsc.model import Problem, TriSJFSC, suggest
from trisjfsc.model.linear import Selector

MIN_ROWS = 4
LINEAR_ROWS, LINEAR_WORK = (500, 3000), 1e8
OUTLIER_SKILL = 0.5
SAME_WEIGHTS = 0.003  # weightings that differ by less, on average, are not both tried


class AutoTriSJFSC(Selector):
    """Finds rows with corrupted features or wrong labels, and refits on what it can trust. It tunes itself.

    ``get_support`` and ``transform`` give the features that ``linear_model_`` keeps. The scores use all features.

    Parameters
    ----------
    random_state : The seed of the rows that are sampled from large data.
    scale : Whether to min-max scale the features first, by the rows that are not outliers.

    Attributes
    ----------
    label_suspicion_, feature_suspicion_ : (n,) Higher is more suspect. The first is the log-odds that a row's
        labels are wrong, the second its distance from its neighbours in robust standard deviations.
    suspect_labels_, suspect_features_ : (n,) The rows that look wrong. There may be none.
    label_faults_ : (n,) Each row's likeliest fault: "inverted", "scrambled" or "swapped".
    suggested_labels_ : (n, c) What each row's labels would be, were they wrong.
    enhanced_labels_ : (n, c) The labels that the refit learned from, with scores in the unknown cells.
    trust_ : (n,) Each row's weight in the refit.
    linear_model_ : The `TriSJFSC` fit. Its W and M are also here, as shared_coef_ and specific_coef_.
    predictor_, threshold_ : The refit that gives the scores, and the cut between absent and present.
    choices_ : What was chosen, by name.
    """

    accepts_unknown_labels = accepts_sparse = True

    def __init__(self, random_state: int | None = 0, *, scale: bool = True) -> None:
        self.random_state, self.scale = random_state, scale

    @property
    def threshold(self) -> float:  # type: ignore[override]
        return self.threshold_

    @property
    def shared_coef_(self) -> Floats:
        return self.linear_model_.shared_coef_

    @property
    def specific_coef_(self) -> Floats:
        return self.linear_model_.specific_coef_

    def suspect_rows(self, rows: Ints) -> None:
        """Rank these training rows first among the suspects. They held wild values, which the fit never saw."""
        self.feature_suspicion_[rows] = max(self.feature_suspicion_.max(), FAR) + 1
        self.suspect_features_[rows] = True

    def fit(self, X: ArrayLike, y: Matrix = None, *, Y: Matrix = None) -> Self:
        """Learn from features (n, d), dense or sparse, and labels (n, c) of 0, 1 and NaN, given as y or Y."""
        super().fit(X, y, Y=Y)
        if self.wild_values_ is not None:
            self.suspect_rows(self.wild_values_.cells(self._checked_features(X, reset=False))[0])
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.linear_model_.get_support()

    def _scaling(self, X: Matrix) -> MinMax:
        return sound_scaling(X)

    def _fit(self, X: Matrix, Y: Floats) -> None:
        if (n_labelled := int((~np.isnan(Y)).any(axis=1).sum())) < MIN_ROWS:
            raise DataError(
                f"The labelled rows (n_samples={n_labelled}) are too few to judge one by the others. "
                f"Give at least {MIN_ROWS}."
            )
        rng = np.random.default_rng(self.random_state)
        self.feature_suspicion_ = outlier_scores(X)
        self.suspect_features_ = self.feature_suspicion_ >= FAR
        reliable = np.maximum(feature_weights(self.feature_suspicion_), LEAST_WEIGHT)
        self.linear_model_ = _linear_model(X, Y, ~self.suspect_features_, rng)
        designs = Designs(X, reliable, rng)

        # Judging and refitting take turns: better scores expose more rows, and cleaner rows score better.
        causes = first_guess(Y, self.linear_model_.decision_function(X), reliable)
        if self.suspect_features_.any() and _outliers_inform(designs, Y, causes[:, SOUND], reliable):
            reliable = np.ones(len(Y))
        refit = designs.refit(WIDTHS[0], Y, causes[:, SOUND] * reliable)
        verdict = judge(Y, refit.left_out, causes, reliable)
        labels, usable = _uninverted(Y, verdict)
        refit = min((designs.refit(width, labels, usable * reliable) for width in WIDTHS), key=_error)
        verdict = judge(Y, refit.left_out, verdict.causes, reliable)
        self._report(Y, verdict, self._refit_finally(designs, refit.width, Y, verdict, reliable))

    def _refit_finally(self, designs: Designs, width: float, Y: Floats, verdict: Verdict, reliable: Floats) -> Floats:
        """Choose which rows to weight down, if any, and the threshold. Returns the leave-one-out scores."""
        labels, usable = _uninverted(Y, verdict)
        plausible = usable + verdict.causes[:, SWAPPED]
        judges = plausible * reliable
        tried: list[Floats] = []
        for weights in (plausible, usable, judges, usable * reliable):
            if all(np.abs(weights - other).mean() > SAME_WEIGHTS for other in tried):
                tried.append(weights)
        best = min((designs.refit(width, labels, weights, judges) for weights in tried), key=_error)
        self.predictor_, scores = mixed(best, labels, judges)
        self.trust_ = best.path.weights
        self.threshold_ = best_threshold(labels, scores, usable * reliable)
        self.enhanced_labels_ = np.where(np.isnan(Y), scores.clip(0, 1), labels)
        self.choices_ = {
            "refit": "kernel" if width else "linear",
            "gamma": self.predictor_.gamma,
            "alpha": best.alpha,
            "rows_weighted_down": int((self.trust_ < 0.5).sum()),
            "threshold": self.threshold_,
        }
        return scores

    def _report(self, Y: Floats, verdict: Verdict, scores: Floats) -> None:
        predicted = scores >= self.threshold_
        if (np.nansum(Y, axis=1) > 0).mean() > 0.95:  # rows of this data have at least one label
            predicted[np.arange(len(Y)), scores.argmax(axis=1)] = True
        turned = (verdict.faults == INVERTED)[:, None] & ~np.isnan(Y)
        self.suggested_labels_ = np.where(turned, 1 - Y, predicted)
        self.label_suspicion_, self.suspect_labels_ = verdict.suspicion, verdict.wrong > 0.5
        self.label_faults_ = np.array(CAUSES)[verdict.faults]

    def _scores(self, X: Matrix) -> Floats:
        return self.predictor_.scores(X)


def _error(refit: Refit) -> float:
    return refit.error


def _outliers_inform(designs: Designs, Y: Floats, sound: Floats, reliable: Floats) -> bool:
    """Whether the outliers' features predict their labels. If so, they are rare rather than corrupted."""
    scores = designs.refit(WIDTHS[0], Y, sound).left_out
    return skill(Y, scores, sound * (1 - reliable)) > OUTLIER_SKILL


def _linear_model(X: Matrix, Y: Floats, sound: Bools, rng: np.random.Generator) -> TriSJFSC:
    """TriS-JFSC at the values that suit the sound rows, or a sample of them."""
    most = int(np.clip(LINEAR_WORK / (X.shape[1] * Y.shape[1]), *LINEAR_ROWS))
    labelled = ~np.isnan(Y).all(axis=1)
    usable = sound & labelled if (sound & labelled).sum() >= MIN_ROWS else labelled
    rows = np.sort(rng.permutation(np.flatnonzero(usable))[:most])
    parameters = suggest(Problem(X[rows], Y[rows]))
    return TriSJFSC(**asdict(parameters), tol=5e-3, scale=False).fit(X[rows], Y[rows])


def _uninverted(Y: Floats, verdict: Verdict) -> tuple[Floats, Floats]:
    """The labels with inverted rows turned back, and the chance that they are then right."""
    sound, inverted = verdict.causes[:, SOUND], verdict.causes[:, INVERTED]
    usable = sound + inverted
    turned = (inverted / np.maximum(usable, 1e-300))[:, None]
    return (1 - turned) * Y + turned * (1 - Y), usable
