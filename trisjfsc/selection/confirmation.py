"""What each of TriS-JFSC's picks adds to the others, label by label.

Beating shuffled columns is not enough: a true driver's neighbours do that too. So every variable is tested given the
label's other drivers, and those that the sparse fit has missed are added first.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.selection.dependence import Groups
from trisjfsc.selection.logistic import LabelFit, Result
from trisjfsc.selection.screening import Screen
from trisjfsc.selection.widening import Effect, Widened

IDLE_ENTRIES = 0.5  # the idle variables that may be expected in a label's model
MOST_EFFECTS, ROUNDS = 30, 4  # limits to the work


class Finding(NamedTuple):
    """A variable's or a pair's test. ``log_p`` allows for the choice among a variable's terms, whose tests follow."""

    log_p: float
    terms: list[Result]
    best: int

    @property
    def result(self) -> Result:
        return self.terms[self.best]

    @property
    def best_plain(self) -> int:
        return int(np.argmin([each.log_p for each in self.terms[:-1] or self.terms]))

    @property
    def is_plain(self) -> bool:
        """Whether a slope or one level holds most of the evidence."""
        return 2 * self.terms[self.best_plain].statistic > self.terms[-1].statistic


def examined(widened: Widened, fit: LabelFit, effect: Effect, donors: Ints | None = None) -> Finding:
    """What a variable or a pair adds to a fit; with ``donors``, what its decoy does."""
    rows = slice(None) if donors is None else donors
    if len(effect) == 2:  # beyond all that the two do alone
        alone = widened.columns(np.concatenate([widened.terms[variable][-1].columns for variable in effect]))
        result = fit.test(widened.products(effect)[rows], alone[rows])
        return Finding(result.log_p, [result], 0)
    terms = widened.terms[effect[0]]
    results = [fit.test(widened.columns(term.columns)[rows]) for term in terms]
    log_p = [result.log_p - math.log(term.weight) for result, term in zip(results, terms, strict=True)]
    return Finding(min(*log_p, 0), results, int(np.argmin(log_p)))


class LabelModel:
    """A label's drivers, found by dropping and adding effects until each adds to the others and no other does.

    Args:
        y: (n,) the label.
        cuts: For each variable, the p-value of which one is expected among all idle variables of its kind.
        pair_cut: The same for a pair.
        picks: The effects to start from, strongest first.
        aside: Variables that are tested, but that the others do not have to add to.

    Attributes:
        fit: With all the drivers.
        findings: The test of each driver given the others, and of each promising effect given them all.
    """

    def __init__(
        self,
        widened: Widened,
        screen: Screen,
        groups: Groups,
        y: Floats,
        cuts: Floats,
        pair_cut: float,
        picks: Sequence[Effect],
        aside: Collection[int],
    ) -> None:
        self._widened, self._screen, self._groups, self._y = widened, screen, groups, y.copy()
        self._cuts, self._pair_cut, self._aside = cuts, pair_cut, set(aside)
        self._weights: dict[Effect, Floats] = {}
        # Each effect with its columns.
        self._model = {effect: self._columns(effect) for effect in picks if self._aside.isdisjoint(effect)}
        self.fit, self.findings = self._fitted(self._model), dict[Effect, Finding]()
        self._keep(self._model, self.fit)
        for _ in range(ROUNDS):
            self._drop()
            if not self._add():
                break
        self._test_drivers()

    def _drop(self) -> None:
        """Weakest first and one at a time, so that one of two twins stays."""
        for effect in reversed(list(self._model)):
            if len(effect) == 1 and any(effect[0] in pair for pair in self._model if len(pair) == 2):
                continue
            others = {other: columns for other, columns in self._model.items() if other != effect}
            fit = self._fitted(others)
            self.findings[effect] = finding = examined(self._widened, fit, effect)
            if not self._enters(effect, finding):
                self._keep(others, fit)
            else:
                self._tested.add(effect)

    def _add(self) -> bool:
        """Variables before pairs, since a pair can mimic a curve."""
        self.findings = {effect: found for effect, found in self.findings.items() if effect in self._model}
        before = len(self._model)
        self._try(self._screen.variables(self._screen.statistics(self.fit), 2 * self._cuts))
        self._try(self._screen.pairs(self.fit, 2 * self._pair_cut))
        return len(self._model) > before

    def _try(self, effects: list[Effect]) -> None:
        for effect in [effect for effect in effects if effect not in self._model][: 2 * MOST_EFFECTS]:
            if len(effect) == 2 and not self._aside.isdisjoint(effect):
                continue
            self.findings[effect] = finding = examined(self._widened, self.fit, effect)
            if self._enters(effect, finding) and len(self._model) < MOST_EFFECTS and effect[0] not in self._aside:
                model = self._model | {effect: self._columns(effect)}
                self._keep(model, self._fitted(model))

    def _test_drivers(self) -> None:
        """Those whose test is out of date. A variable's pairs leave with it."""
        for effect in self._model.keys() - self._tested:
            others = {other: columns for other, columns in self._model.items() if not set(effect) <= set(other)}
            self.findings[effect] = examined(self._widened, self._fitted(others), effect)

    def _enters(self, effect: Effect, finding: Finding) -> bool:
        return finding.log_p < math.log(IDLE_ENTRIES * (self._cuts[effect[0]] if len(effect) == 1 else self._pair_cut))

    def _columns(self, effect: Effect) -> Floats:
        """All of a variable's columns, so that no neighbour can pass for its curve. A pair brings its variables."""
        widened = self._widened
        if len(effect) == 1:
            return widened.columns(widened.terms[effect[0]][-1].columns)
        alone = widened.columns(np.concatenate([widened.plain[variable] for variable in effect]))
        return np.vstack([widened.products(effect).T, alone.T]).T

    def _fitted(self, model: dict[Effect, Floats]) -> LabelFit:
        """From the present weights."""
        weights = [self._weights.get(effect, np.zeros(columns.shape[1])) for effect, columns in model.items()]
        start = np.concatenate([self._weights[()], *weights]) if model and self._weights else None
        return LabelFit(model.values(), self._y, self._groups, start)

    def _keep(self, model: dict[Effect, Floats], fit: LabelFit) -> None:
        ends = np.cumsum([1, *(columns.shape[1] for columns in model.values())])
        self._model, self.fit, self._tested = model, fit, set[Effect]()
        self._weights = dict(zip([(), *model], np.split(fit.coef, ends[:-1]), strict=True))
