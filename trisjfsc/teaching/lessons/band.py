"""W and M can both be filled only in a band of μ1."""

from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.settings import Settings
from trisjfsc.model.parameters import GRID
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import DEMO_PARAMETERS, Solved, solved

PRICE = Slider("price", "Shared feature sparsity μ₁", [value for value in GRID if 2.5 <= value <= 25], 8.0)


def fitted(mu1: float) -> Solved:
    return solved("demo", _setup(mu1).settings)


def _setup(mu1: float) -> Setup:
    return Setup("demo", Settings().but(parameters=DEMO_PARAMETERS, mu1=mu1))


def _check(mu1: float) -> Assessment:
    n_shared = int(fitted(mu1).fit.W.any(axis=1).sum())
    found = f"W holds {counted(n_shared, 'feature')}." if n_shared else "W is empty."
    return least_that(lambda price: not fitted(price).fit.W.any(), PRICE, mu1, found)


LESSON = Lesson("2. Shared or specific", (PRICE,), _setup, _check)
