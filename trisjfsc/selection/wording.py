"""A driver's rates in one plain sentence. It says "goes with": the data cannot show a cause."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trisjfsc.data.inspection.profile import BLANK, percent
from trisjfsc.data.spelling import cut_middle
from trisjfsc.selection.observations import ANSWER, EMBEDDING, HOUR, MONTH, TREND, WEEKDAY, WORD, Variable
from trisjfsc.selection.rates import Rate

RISES, FALLS, CURVE, VALUES, PAIR = "rises", "falls", "curve", "values", "pair"  # the ways of a driver
_INSTRUCTION = re.compile(r"\(?(please )?(select|check|tick|choose|mark) all that appl(y|ies)\.?\)?", re.IGNORECASE)


def brief(name: str, most: int) -> str:
    """Cut in the middle: the columns of one survey question differ only at their ends."""
    return cut_middle(" ".join((name if len(name) <= most else _INSTRUCTION.sub(" ", name)).split()), most)


def named(name: str) -> str:
    return f"'{brief(name, 70)}'"


def several(names: Sequence[str], most: int = 6) -> str:
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return _joined([*map(named, names[:most]), *more], "and")


def subject(variable: Variable) -> str:
    """A variable as a sentence names it."""
    column = named(variable.column)
    if variable.kind in (WORD, ANSWER):
        return f"the {variable.kind} {named(variable.levels[0])} in {column}"
    if variable.kind in (MONTH, WEEKDAY, HOUR):
        return f"the {variable.kind} of {column}"
    return named(variable.name) if variable.kind == EMBEDDING else column


def worded(label: str, variable: Variable, rates: list[Rate], *, is_plain: bool) -> tuple[str, str, str]:
    """The way in which a label goes with a variable; the clause that says so, and that on the rates which show it."""
    opening, name = f"{named(label)} goes with", subject(variable)
    if len(rates) < 2:
        return VALUES, f"{opening} {name}", ""
    if variable.kind in (WORD, ANSWER):
        lacking, having = rates[:2]
        way, side, high, low = RISES, "with", having, lacking
        if having.share < lacking.share:
            way, side, high, low, name = FALLS, "without", lacking, having, f"the absence of {name}"
        higher = f"{percent(high.share)} of the rows {side} that {variable.kind} have it"
        return way, f"{opening} {name}", f"{higher}, against {percent(low.share)} of the others"
    if variable.levels or variable.kind == HOUR:
        chosen, others = _split(rates, 4)
        if variable.kind == HOUR:
            where = f"at {_joined([each.title for each in chosen], 'and')}"
        elif variable.kind in (MONTH, WEEKDAY):
            where = f"{'in' if variable.kind == MONTH else 'on'} {_joined([each.title for each in chosen], 'and')}"
        else:
            where = f"where it is {_joined([_value(variable, each.title) for each in chosen], 'or')}"
        contrast = f"{_share(chosen)} of the rows {where} have it, against {_share(others)} of the others"
        return VALUES, f"{opening} {name}", contrast
    way, words, chosen, others = _shape(
        rates, ("earlier", "later") if variable.kind == TREND else ("lower", "higher"), is_plain
    )
    at, (first, *more) = "from" if variable.kind == TREND else "where it is", chosen
    is_dated = variable.kind == TREND and first.title != BLANK
    where = f"from {first.title}" if is_dated else f"where it is {_value(variable, first.title)}"
    also = "".join(f", and {percent(each.share)} {at} {each.title}" for each in more)
    against = f"{_share(others)} {f'{at} {others[0].title}' if len(others) == 1 else 'of the others'}"
    return way, f"{opening} {words} {name}", f"{_share([first])} of the rows {where} have it{also}, against {against}"


def worded_pair(label: str, pair: Sequence[Variable], table: dict[str, list[Rate]]) -> tuple[str, str]:
    first, second = pair
    cells = [
        replace(rate, title=f"{_condition(first, line)} and {_condition(second, rate.title)}")
        for line, rates in table.items()
        for rate in rates
        if rate.n_rows
    ]
    opening = f"{named(label)} goes with {subject(first)} and {subject(second)} together"
    if len(cells) < 2:
        return opening, ""
    chosen, others = _split(cells, 2)
    where = ", or where ".join(each.title for each in chosen)
    return opening, f"{_share(chosen)} of the rows have it where {where}, against {_share(others)} of the others"


def _shape(rates: list[Rate], ends: tuple[str, str], is_plain: bool) -> tuple[str, str, list[Rate], list[Rate]]:
    """The way of a number, its words, and the ranges to set against each other."""
    ranges = [each for each in rates if each.title != BLANK]
    if len(ranges) < 2 or (not is_plain and [each.title for each in _split(rates, 1)[0]] == [BLANK]):
        return VALUES, "blanks in", rates[-1:], ranges
    first, *middle, last = ranges
    if middle:
        dip, peak = min(middle, key=lambda each: each.share), max(middle, key=lambda each: each.share)
        # A plain link must show its bend surely, and a curved one only show it.
        if dip.high < min(first.low, last.low) if is_plain else dip.high < min(first.share, last.share):
            return CURVE, f"both {ends[0]} and {ends[1]}", [first, last], [dip]
        if peak.low > max(first.high, last.high) if is_plain else peak.low > max(first.share, last.share):
            return CURVE, "the middle range of", [peak], [min(first, last, key=lambda each: each.share)]
    return (RISES, ends[1], [last], [first]) if last.share > first.share else (FALLS, ends[0], [first], [last])


def _split(rates: list[Rate], most: int) -> tuple[list[Rate], list[Rate]]:
    """The few with the highest or the lowest rates that differ most surely from the rest, by χ²; and the rest."""
    order = sorted(rates, key=lambda each: -each.share)
    cases, sizes = np.cumsum([(each.n_cases, each.n_rows) for each in order], axis=0).T
    statistics = (cases - sizes * cases[-1] / sizes[-1])[:-1] ** 2 / (sizes * (sizes[-1] - sizes))[:-1]
    cut = max(
        (at for at in range(1, len(order)) if min(at, len(order) - at) <= most), key=lambda at: statistics[at - 1]
    )
    chosen = order[:cut] if cut <= min(most, max(len(order) - cut, 2)) else order[cut:]
    return [each for each in rates if each in chosen], [each for each in rates if each not in chosen]


def _share(rates: Sequence[Rate]) -> str:
    return percent(sum(each.n_cases for each in rates) / sum(each.n_rows for each in rates))


def _condition(variable: Variable, title: str) -> str:
    if variable.kind == ANSWER:
        return f"{subject(variable)} is {'given' if title == 'with it' else 'not given'}"
    return f"{subject(variable)} is {_value(variable, title)}"


def _value(variable: Variable, title: str) -> str:
    if variable.is_tick_box:
        return title
    if variable.levels and title not in (*variable.levels, BLANK):
        return "one of the other values"
    return "blank" if title == BLANK else named(title) if variable.levels and variable.values is None else title


def _joined(words: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
