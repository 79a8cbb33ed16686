"""All that a visitor chooses about a run, apart from the data.

Each setting is declared once, as a field of `Settings`. Controls, links, the command's options and cache keys
all follow from that declaration.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from enum import IntEnum
from typing import Any, Self

from trisjfsc.evaluation.noise import NOISE_KINDS, Noise
from trisjfsc.model import Parameters
from trisjfsc.model.parameters import GRID
from trisjfsc.model.rare_labels import BALANCED, EQUAL
from trisjfsc.tuning.splits import SPLITS

SOLVERS = {"certified": "Certified", "paper": "Algorithm 1 (paper)"}
TOLERANCE = 1e-3


class Stage(IntEnum):
    """The stages of a run. Each depends on its own settings, and on those of the earlier ones."""

    SPLIT = 1
    TRIAL = 2
    PROBLEM = 3
    SEARCH = 4  # for parameters
    SOLVE = 5


@dataclass(frozen=True)
class Setting:
    """One setting's declaration."""

    key: str  # stands in users' links, so it never changes
    title: str
    help: str
    options: Sequence[Any]
    default: Any
    stage: Stage  # the first that depends on it
    shown: Callable[[Any], str]
    is_argument: bool  # of `TriSJFSC`, under the same name
    name: str = ""  # of its field

    @property
    def symbol(self) -> str:
        """Of a parameter, whose title ends in it."""
        return self.title.split()[-1]


def _setting(
    key: str,
    title: str,
    help: str,
    options: Sequence[Any] | Mapping[Any, str],
    default: Any,
    stage: Stage,
    *,
    form: str = "{:g}",
    is_argument: bool = False,
) -> Any:
    """A field of `Settings`. A mapping gives each option's title."""
    values, shown = (list(options), options.__getitem__) if isinstance(options, Mapping) else (options, form.format)
    declaration = Setting(key, title, help, values, default, stage, shown, is_argument)
    return field(default=default, metadata={"setting": declaration})


def _parameter(name: str, title: str, help: str, options: Sequence[float] = GRID) -> Any:
    return _setting(name, title, help, options, getattr(Parameters(), name), Stage.SOLVE, is_argument=True)


@dataclass(frozen=True, kw_only=True)
class Settings:
    noise_kind: str = _setting(
        "noise",
        "Noise in the training rows",
        "\n\n".join(f"**{kind.title}**: {kind.meaning}." for kind in NOISE_KINDS.values()),
        {key: kind.title for key, kind in NOISE_KINDS.items()},
        "hybrid",
        Stage.TRIAL,
    )
    share: float = _setting(
        "share",
        "Noisy rows",
        "The share of training rows that get the noise. Held-out rows stay clean.",
        [step / 100 for step in range(51)],
        0.0,
        Stage.TRIAL,
        form="{:.0%}",
    )
    size: float = _setting(
        "size",
        "Noise size",
        "The standard deviation added to features that run from 0 to 1, or the chance that a label is hit.",
        [step / 20 for step in range(1, 21)],
        0.5,
        Stage.TRIAL,
    )
    mu1: float = _parameter(
        "mu1",
        "Shared feature sparsity μ₁",
        "The price of a feature that serves all labels (a row of W). Raise it to keep fewer.",
    )
    mu2: float = _parameter(
        "mu2",
        "Specific feature sparsity μ₂",
        "The price of a feature that serves one label (a cell of M). Raise it to keep fewer.",
    )
    lambda1: float = _parameter(
        "lambda1",
        "Trust in given labels λ₁",
        "The price of moving the enhanced labels Ŷ away from the given ones. Below 1, the model overrules them.",
    )
    lambda2: float = _parameter(
        "lambda2",
        "Neighbour agreement λ₂",
        "The price of neighbouring rows having different enhanced labels. Near λ₁, all rows end up alike.",
        (0.0, *GRID),
    )
    seed: int = _setting(
        "seed",
        "Seed",
        "Draws the split into training and held-out rows, and the noise.",
        range(1_000_000),
        0,
        Stage.SPLIT,
    )
    solver: str = _setting(
        "solver",
        "Solver",
        "The certified solver proves how close it is to the optimum. The paper's can stop short of it.",
        SOLVERS,
        "certified",
        Stage.SEARCH,
        is_argument=True,
    )
    n_neighbors: int = _setting(
        "k",
        "Neighbours a row k",
        "Each row is joined to its k nearest rows.",
        range(1, 31),
        5,
        Stage.PROBLEM,
        is_argument=True,
    )
    row_weights: str = _setting(
        "weights",
        "Row weights",
        "Where most rows share one label set, the paper's objective ignores the features. Balanced weights lighten "
        "those rows. That departs from the paper, and changes nothing on other data.",
        {EQUAL: "Equal, as in the paper", BALANCED: "Balanced, for rare labels"},
        EQUAL,
        Stage.PROBLEM,
        is_argument=True,
    )
    split: str = _setting(
        "split",
        "Split",
        "Two thirds of the rows train the model. Stratifying gives both sides their share of each label.",
        SPLITS,
        "random",
        Stage.SPLIT,
    )

    @classmethod
    def from_keys(cls, values: Mapping[Any, Any]) -> Self:
        """The settings that a mapping holds under their link keys. The others take their defaults."""
        return cls(**{setting.name: values[key] for key, setting in SETTINGS.items() if key in values})

    def by_key(self) -> dict[str, Any]:
        """Each value under its link key."""
        return {key: getattr(self, setting.name) for key, setting in SETTINGS.items()}

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.mu1, self.mu2, self.lambda1, self.lambda2)

    @property
    def noise(self) -> Noise:
        return Noise(self.noise_kind, self.share, self.size)

    def but(self, *, parameters: Parameters | None = None, noise: Noise | None = None, **changes: Any) -> Self:
        """A copy with some fields changed, or all those of the parameters or the noise."""
        if noise:
            changes = {"noise_kind": noise.kind, "share": noise.share, "size": noise.size} | changes
        return replace(self, **(asdict(parameters) if parameters else {}) | changes)

    def cache_key(self, stage: Stage) -> Hashable:
        """The values on which a stage's result depends."""
        canonical = self.but(noise=self.noise.canonical())
        return stage, *(getattr(canonical, setting.name) for setting in SETTINGS.values() if setting.stage <= stage)

    def estimator_arguments(self) -> dict[str, Any]:
        """The arguments that give `TriSJFSC` these settings."""
        return {setting.name: getattr(self, setting.name) for setting in SETTINGS.values() if setting.is_argument}

    def described(self) -> dict[str, str]:
        """Each setting as its control shows it."""
        return {SETTINGS[key].title: SETTINGS[key].shown(value) for key, value in self.by_key().items()}

    def to_dict(self) -> dict[str, Any]:
        """As settings.json holds them."""
        grouped = {"noise_kind", *asdict(self.noise), *asdict(self.parameters)}
        others = {name: value for name, value in asdict(self).items() if name not in grouped}
        return {"parameters": asdict(self.parameters), "noise": asdict(self.noise), **others}


SETTINGS: dict[str, Setting] = {
    each.metadata["setting"].key: replace(each.metadata["setting"], name=each.name) for each in fields(Settings)
}
PARAMETERS = tuple(asdict(Parameters()))
