"""Every method that the pages and commands offer. To add one, write its class and list it here."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from trisjfsc import baselines, compression, model
from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.baselines.filters import FilterSelector
from trisjfsc.model.base import MultiLabelEstimator

MODEL = "TriS-JFSC"
PAPER_SOLVER = "TriS-JFSC (Algorithm 1)"
ABLATIONS = ("TriS-JFSC-nF", "TriS-JFSC-nG")


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    estimator: type[MultiLabelEstimator | FilterSelector]
    preset: Mapping[str, Any] = field(default_factory=dict)  # arguments that make it this method
    slow: bool = False  # pages run it after the others

    @property
    def title(self) -> str:
        """The name to show."""
        return f"{self.name} (reconstructed)" if self.estimator.reconstructed else self.name

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.estimator) or "").partition("\n")[0]

    @property
    def follows_sliders(self) -> bool:
        """Whether it is TriS-JFSC or an ablation, whose parameters the sidebar sets."""
        return "lambda1" in self._signature

    @property
    def selects_features(self) -> bool:
        scores_features = issubclass(self.estimator, FilterSelector) or hasattr(self.estimator, "feature_importances_")
        return scores_features and self.estimator not in (model.TriSJFSCnF, AutoTriSJFSC)

    def build(self, seed: int | None = 0, **arguments: Any) -> Any:
        """An estimator for prepared features, given those of the arguments that it takes."""
        offered = {"scale": False, "random_state": seed, **arguments, **self.preset}
        return self.estimator(**{name: value for name, value in offered.items() if name in self._signature})

    @property
    def _signature(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.estimator).parameters


METHODS = {
    method.name: method
    for method in [
        Method(MODEL, model.TriSJFSC, {"solver": "certified"}),
        Method("BR", baselines.BR),
        Method("ML-kNN", baselines.MLkNN),
        Method("AutoTriSJFSC", AutoTriSJFSC, slow=True),
        Method("Ridge", baselines.Ridge),
        Method(PAPER_SOLVER, model.TriSJFSC, {"solver": "paper"}, slow=True),
        Method("TriS-JFSC-nF", model.TriSJFSCnF),
        Method("TriS-JFSC-nG", model.TriSJFSCnG, {"solver": "certified"}),
        Method("RFS", baselines.RFS),
        Method("SFUS", baselines.SFUS),
        Method("JFSC", baselines.JFSC),
        Method("HNOML", baselines.HNOML),
        Method("RLC", compression.RLC),
        Method("PLST", compression.PLST),
        Method("CPLST", compression.CPLST),
        Method("Compressed sensing", compression.CompressedSensing),
    ]
}
# These rivals are for choosing features. They are no part of `reproduce`.
ALL_METHODS = METHODS | {
    method.name: method
    for method in [
        Method("Mutual information", baselines.MutualInformation),
        Method("ReliefF", baselines.ReliefF),
        Method("Multi-task Lasso", baselines.MultiTaskLasso),
    ]
}
RECONSTRUCTED = [name for name, method in ALL_METHODS.items() if method.estimator.reconstructed]
PREDICTORS = [name for name, method in ALL_METHODS.items() if not issubclass(method.estimator, FilterSelector)]
SELECTORS = [name for name, method in ALL_METHODS.items() if method.selects_features]
