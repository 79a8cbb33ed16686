"""A flat curve proves nothing; a lower bound does."""

from dataclasses import dataclass

from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import Settings
from trisjfsc.model.parameters import snap
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider
from trisjfsc.teaching.lessons.runs import solved

LAST_STEPS = 10
FLAT, FAR = 0.01, 0.1  # the task's fall in the last steps, and its excess over the optimum
TRUST = Slider("trust", "Trust in given labels λ₁ (μ₁ and μ₂ follow it)", [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0], 1.0)


@dataclass(frozen=True, eq=False)
class BothSolvers:
    """Both solvers on one problem."""

    certified: Run
    paper: Run

    @property
    def excess(self) -> float:
        """Of the paper's objective over the certified one."""
        return self.paper.latest.objective / self.certified.latest.objective - 1

    @property
    def last_fall(self) -> float:
        """The share by which the paper's objective fell in its last steps."""
        return max(0, 1 - self.paper.latest.objective / self.paper.records[-1 - LAST_STEPS]["objective"])

    @property
    def looks_flat(self) -> bool:
        return self.last_fall < FLAT


def both_solvers(lambda1: float) -> BothSolvers:
    settings = _setup(lambda1).settings
    return BothSolvers(solved("demo", settings).run, solved("demo", settings.but(solver="paper")).run)


def _setup(lambda1: float) -> Setup:
    # Without the graph, and up to λ1 = 1, these prices only scale the objective: the best weights stay the same.
    settings = Settings(mu1=snap(8 * lambda1), mu2=snap(5 * lambda1), lambda1=lambda1, lambda2=0.0)
    return Setup("demo", settings, query={"overlay": "true", "finer": "true"})


def _check(lambda1: float) -> Assessment:
    result = both_solvers(lambda1)
    if not result.looks_flat:
        return Assessment(False, "Its curve is still falling when it stops.")
    is_far = result.excess > FAR
    return Assessment(is_far, f"Its curve is flat, {'yet' if is_far else 'but only'} {result.excess:.1%} too high.")


LESSON = Lesson("4. The lower bound", (TRUST,), _setup, _check)
