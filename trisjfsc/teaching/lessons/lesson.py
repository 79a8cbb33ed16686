"""What a lesson is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from trisjfsc.evaluation.settings import Settings


@dataclass(frozen=True)
class Slider:
    key: str  # stands in users' links, which leave out a slider at its start: neither may change
    title: str
    options: Sequence[float]
    start: float
    form: str = "{:g}"
    names: Sequence[str] = ()  # of its steps, if they are no amounts

    def shown(self, value: float) -> str:
        return self.names[self.options.index(value)] if self.names else self.form.format(value)

    def below(self, value: float) -> float | None:
        """The step before this one, if there is one."""
        place = self.options.index(value)
        return self.options[place - 1] if place else None


@dataclass(frozen=True)
class Assessment:
    """Whether a position of the sliders solves the task, and the result that says so."""

    solved: bool
    reason: str


@dataclass(frozen=True)
class Setup:
    """A lesson's run, as a page of the app repeats it. Every value is a step of that page's controls."""

    data: str  # the key of a built-in set
    settings: Settings
    page: str = "explore"
    query: Mapping[str, str] = field(default_factory=dict)  # for the page's own controls


@dataclass(frozen=True)
class Lesson:
    """``setup`` and ``check`` take the sliders' values, in their order."""

    title: str
    sliders: tuple[Slider, ...]
    setup: Callable[..., Setup]
    check: Callable[..., Assessment]

    @property
    def positions(self) -> list[tuple[float, ...]]:
        """Every combination of the sliders' steps."""
        return list(product(*(slider.options for slider in self.sliders)))


def least_that(holds: Callable[[float], bool], slider: Slider, value: float, found: str) -> Assessment:
    """The verdict on a task to find the lowest step at which something ``holds``. ``found`` tells of this step."""
    if not holds(value):
        return Assessment(False, found)
    if (below := slider.below(value)) is not None and holds(below):
        return Assessment(False, f"{found} But a lower step does it too.")
    return Assessment(True, f"{found} One step lower does not do it.")
