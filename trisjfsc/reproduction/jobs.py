"""The jobs of a reproduction: one search, or one fit and its scores."""

from dataclasses import asdict, dataclass
from typing import Any

from trisjfsc.data import DataError, Dataset
from trisjfsc.evaluation.engine.runner import Result
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.search import tune

# Stored jobs are older than these arguments, so their defaults are no part of a job's inputs.
LATER_DEFAULTS = (("row_weights", None), ("neighbor_search", "auto"))


@dataclass(frozen=True)
class PaperJob:
    """A method on one split of a set: a search if ``setting`` is None, or else a fit at that setting."""

    dataset: str
    method: str
    seed: int
    noise: Noise
    setting: tuple[tuple[str, Any], ...] | None = None
    full_grid: bool = False

    @property
    def estimator(self) -> MultiLabelEstimator:
        return METHODS[self.method].build(self.seed).set_params(**dict(self.setting or ()))

    def inputs(self, data: Dataset) -> dict[str, Any]:
        """All that the result depends on, with defaults spelled out."""
        estimator, revision = self.estimator, METHODS[self.method].revision
        searched = candidates(estimator, data.Y.shape[1], full=self.full_grid) if self.setting is None else None
        return {
            "data": data.fingerprint,
            "seed": self.seed,
            "noise": asdict(self.noise),
            "estimator": type(estimator).__name__,
            "arguments": {
                name: value for name, value in estimator.get_params().items() if (name, value) not in LATER_DEFAULTS
            },
            "searched": searched,
            **({"revision": revision} if revision else {}),
        }

    def compute(self, clean: Trial) -> Result:
        """The best setting, or the fit's metrics, or the ``refusal`` of a method that cannot run the job."""
        trial, estimator = clean.with_noise(self.noise), self.estimator
        X, Y = trial.X_train, trial.training_labels_for(estimator)
        try:
            if self.setting is None:
                return {
                    "best": tune(estimator, X, Y, full=self.full_grid, seed=self.seed, groups=trial.train_groups).best
                }
            return {**trial.score(trial.fit(estimator)), "gap": getattr(estimator, "gap_", None)}
        except DataError as error:
            return {"refusal": str(error)}

    def __str__(self) -> str:
        return f"{self.method} on {self.dataset}"
