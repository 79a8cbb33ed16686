"""What is amiss with the present settings, and the values of the sliders that cure it. Solves have checked them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from trisjfsc.evaluation.accuracy import FREQUENCY
from trisjfsc.evaluation.opening import selects_nothing
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.figures.charts.lines import Json
from trisjfsc.model import Parameters, diagnose, ignores_features
from trisjfsc.model.parameters import snap
from trisjfsc.model.rare_labels import BALANCED
from trisjfsc.ui.explore.frames import Solver, accuracy_of, rivals_of
from trisjfsc.ui.workspace import Workspace

PRICE_FACTORS = (2.5, 1.6, 0.63, 0.4, 0.25, 0.16)  # on both μ, the sparsest first
NOTHING_FOUND = "No selection beats chance on folds of the training rows. What lower prices select may be luck."


@dataclass(frozen=True)
class Advice:
    message: str = ""
    values: Mapping[str, float] = field(default_factory=dict)

    def to_json(self, space: Workspace) -> Json:
        moves = {key: value for key, value in self.values.items() if value != getattr(space.settings, key)}
        steps = [f"{SETTINGS[key].symbol} = {value:g}" for key, value in moves.items()]
        return {"message": self.message, "moves": moves, "button": f"Set {', '.join(steps)}" if moves else ""}


def advise(space: Workspace, solver: Solver) -> Advice:
    return _suited_to_noise(space, solver) or _diagnosed(space, solver)


def _suited_to_noise(space: Workspace, solver: Solver) -> Advice | None:
    """Where noise has cost accuracy: the sparsest prices that win some back, and validate within noise of the best."""
    settings, clean = space.settings, space.but(noise=CLEAN)
    present = accuracy_of(space, solver(space), "validation")
    if present.lead_over(accuracy_of(clean, solver(clean), "validation")) >= 0:
        return None
    others = [space.but(mu1=snap(each * settings.mu1), mu2=snap(each * settings.mu2)) for each in PRICE_FACTORS]
    tried = {other.settings: accuracy_of(other, solver(other), "validation") for other in others}
    best, guessing = max(tried.values(), key=lambda each: each.mean), rivals_of(space, "validation")[FREQUENCY]
    for other, accuracy in tried.items():
        if accuracy.lead_over(best) == 0 and min(accuracy.lead_over(present), accuracy.lead_over(guessing)) > 0:
            way = "Lower" if other.mu1 < settings.mu1 else "Higher"
            return Advice(
                f"These settings are poor at {settings.share:.0%} noise. {way} prices of features score "
                f"{accuracy.mean:.3f} on the validation rows, against {present.mean:.3f}.",
                {"mu1": other.mu1, "mu2": other.mu2},
            )
    return None


def _diagnosed(space: Workspace, solver: Solver) -> Advice:
    """Why a heatmap is empty, if one is."""

    def on_sliders(parameters: Parameters) -> dict[str, float]:
        return asdict(parameters) | {name: snap(getattr(parameters, name) / space.mu_unit) for name in ("mu1", "mu2")}

    findings = diagnose(
        space.problem,
        space.parameters,
        solver(space),
        solver=lambda parameters: solver(space.but(**on_sliders(parameters))),
        mu_unit=space.mu_unit,
    )
    if not findings:
        return Advice()
    finding = findings[0]
    advice = Advice(finding.message, on_sliders(finding.remedy) if finding.remedy else {})
    if finding.kind != "collapsed":
        return advice
    if finding.remedy:
        opened = replace(space, all_rows=False).but(noise=CLEAN).suggested(space.settings.row_weights)
        return replace(advice, message=NOTHING_FOUND) if selects_nothing(opened.problem, opened.parameters) else advice
    weighted = space.but(row_weights=BALANCED)
    if ignores_features(weighted.problem, solver(weighted)):
        return advice
    return Advice(f"{finding.message} Balanced “Row weights”, in the sidebar, cure it.")
