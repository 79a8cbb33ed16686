"""What each of TriS-JFSC's picks adds to the others, label by label.

Beating shuffled columns is not enough: a true driver's neighbours do that too. So every variable is tested given the
label's other drivers, and those that the sparse fit has missed are added first.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.selection.dependence import Groups
from trisjfsc.selection.logistic import LabelFit, Result
from trisjfsc.selection.screening import Screen
from trisjfsc.selection.widening import Effect, Widened

IDLE_ENTRIES = 0.5  # the idle variables that may be expected in a label's model
MOST_EFFECTS = 30  # a limit to the work


class Finding(NamedTuple):
    """A variable's or a pair's test. ``log_p`` allows for the choice among a variable's terms, whose tests follow."""

    log_p: float
    terms: list[Result]
    result: Result  # of the best term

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
        alone = widened.columns(np.concatenate([widened.terms[variable][-1] for variable in effect]))
        result = fit.test(widened.products(effect)[rows], alone[rows])
        return Finding(result.log_p, [result], result)
    results = [fit.test(widened.columns(term)[rows]) for term in widened.terms[effect[0]]]
    best = min(results, key=lambda result: result.log_p)
    return Finding(min(best.log_p + math.log(len(results)), 0), results, best)


class LabelModel:
    """A label's drivers, found by dropping the picks that add nothing, adding all that does, and dropping again.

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
        self._model = {effect: self._columns(effect) for effect in picks if self._aside.isdisjoint(effect)}
        self._keep(self._model, self._fitted(self._model))
        self._drop()
        while self._add():
            pass
        self._drop()
        self.findings = {effect: self._test(effect) for effect in [*self._model, *self._promising()]}

    def _drop(self) -> None:
        """Weakest first and one at a time, so that one of two twins stays."""
        for effect in reversed(list(self._model)):
            if effect not in self._tested and len(others := self._without(effect)) == len(self._model) - 1:
                fit = self._fitted(others)
                self._tested[effect] = finding = examined(self._widened, fit, effect)
                if not self._enters(effect, finding):
                    self._keep(others, fit)

    def _add(self) -> bool:
        before = len(self._model)
        for effect in self._promising():
            if len(self._model) == MOST_EFFECTS:
                return False
            if self._aside.isdisjoint(effect) and self._enters(effect, self._test(effect)):
                model = self._model | {effect: self._columns(effect)}
                self._keep(model, self._fitted(model))
        return len(self._model) > before

    def _promising(self) -> Iterator[Effect]:
        """Variables before pairs, since a pair can mimic a curve."""
        variables = self._screen.variables(self._screen.statistics(self.fit), self._cuts)
        yield from [effect for effect in variables if effect not in self._model][: 2 * MOST_EFFECTS]
        pairs = self._screen.pairs(self.fit, self._pair_cut)
        yield from [pair for pair in pairs if pair not in self._model and self._aside.isdisjoint(pair)][:MOST_EFFECTS]

    def _test(self, effect: Effect) -> Finding:
        """Given the model's other effects."""
        if effect not in self._tested:
            fit = self._fitted(self._without(effect)) if effect in self._model else self.fit
            self._tested[effect] = examined(self._widened, fit, effect)
        return self._tested[effect]

    def _without(self, effect: Effect) -> dict[Effect, Floats]:
        """A variable's pairs leave with it."""
        return {other: columns for other, columns in self._model.items() if not set(effect) <= set(other)}

    def _enters(self, effect: Effect, finding: Finding) -> bool:
        return finding.log_p < math.log(IDLE_ENTRIES * (self._cuts[effect[0]] if len(effect) == 1 else self._pair_cut))

    def _columns(self, effect: Effect) -> Floats:
        """All of a variable's columns, so that no neighbour can pass for its curve. A pair brings its variables."""
        widened = self._widened
        if len(effect) == 1:
            return widened.columns(widened.terms[effect[0]][-1])
        alone = widened.columns(np.concatenate([widened.plain[variable] for variable in effect]))
        return np.vstack([widened.products(effect).T, alone.T]).T

    def _fitted(self, model: dict[Effect, Floats]) -> LabelFit:
        """From the present weights."""
        weights = [self._weights.get(effect, np.zeros(columns.shape[1])) for effect, columns in model.items()]
        start = np.concatenate([self._weights[()], *weights]) if model and self._weights else None
        return LabelFit(model.values(), self._y, self._groups, start)

    def _keep(self, model: dict[Effect, Floats], fit: LabelFit) -> None:
        ends = np.cumsum([1, *(columns.shape[1] for columns in model.values())])
        self._model, self.fit, self._tested = model, fit, dict[Effect, Finding]()
        self._weights = dict(zip([(), *model], np.split(fit.coef, ends[:-1]), strict=True))
