"""What drives each label, as plain data that can be sent: sentences, rates, counts and intervals."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.features.words import without_markup
from trisjfsc.data.inspection.rows import row_places
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.progress import Progress
from trisjfsc.data.spelling import counted
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.evidence import FALSE_SHARE, SHARED, SPECIFIC, Evidence, Link, check_false_share
from trisjfsc.selection.observations import WORD, Observations, Variable
from trisjfsc.selection.rates import Rate, rates_across, rates_along
from trisjfsc.selection.wording import FALLS, PAIR, RISES, named, several, worded, worded_pair

RATES_FILE = FileKind.table("a table of rates", "label", "rank", "driver")
EXAMPLES, EXAMPLE_LETTERS = 3, 140


@dataclass(frozen=True)
class Example:
    """A row with a word and its label: where it stands in the file, and the text around the word."""

    place: str
    text: str


@dataclass(frozen=True)
class Driver:
    """A column, a word, a part of a date or a pair that goes with a label, beyond the label's other drivers.

    Attributes:
        label: The label's name.
        names: Two for a pair, else one. Each starts with its column's, unless that is a lone text.
        columns: The columns that those come from.
        way: "rises", "falls", "curve", "values" (some of a category, month or weekday) or "pair".
        claim: The first part of the `sentence`: what the label goes with.
        contrast: The second part: the rates that show it. It is empty if there are none to compare.
        rates: Along the column, each with counts and a 95% interval that allows for groups. They ignore the label's
            other drivers. Empty for a pair.
        table: Of a pair: for each range or value of the first, the rates along the second.
        q: The least false share that keeps it.
        strength: The χ² by which the drivers are ordered.
        is_shared: Whether it, or half of the pair, drives another label too.
        stand_ins: The features that follow it so closely that they could take its place.
        caution: A sentence, if the plain rates hide or reverse the link that the test found.
        examples: For a word. These are raw rows.
    """

    label: str
    names: tuple[str, ...]
    columns: tuple[str, ...]
    way: str
    claim: str
    contrast: str
    rates: list[Rate]
    table: dict[str, list[Rate]]
    q: float
    strength: float
    is_shared: bool = False
    stand_ins: list[str] = field(default_factory=list)
    caution: str = ""
    examples: list[Example] = field(default_factory=list)

    @property
    def title(self) -> str:
        return " × ".join(self.names)

    @property
    def sentence(self) -> str:
        """The link in the data's own units. It holds the user's names and values as plain text."""
        return f"{self.claim}: {self.contrast}." if self.contrast else f"{self.claim}."

    @property
    def remarks(self) -> str:
        """The caution and the stand-ins, as sentences."""
        close = (
            f"It moves closely with {several(self.stand_ins, 3)}, which could take its place." if self.stand_ins else ""
        )
        return f"{self.caution} {close}".strip()


@dataclass(frozen=True)
class LabelDrivers:
    """One label's ``rate`` over all rows, and its ``drivers``, strongest first. If it has none, ``note`` says why.

    ``suspects`` go with it too, but their columns all but decide a label, as one does that is filled in afterwards.
    """

    name: str
    rate: Rate
    drivers: list[Driver]
    suspects: list[Driver]
    note: str


@dataclass(frozen=True)
class Drivers:
    """What goes with each label. All texts are plain, and hold the user's names.

    A driver is *shared* if it goes with several labels, and else *specific*.

    Attributes:
        labels: A `LabelDrivers` each, which ``drivers["name"]`` gives too.
        leaks: A question about each column that is kept out of the drivers, by column.
        limits: Sentences on what was tested, and how far to trust it.
        false_share: The share of false links that was accepted.
    """

    labels: list[LabelDrivers]
    leaks: dict[str, str]
    limits: list[str]
    false_share: float

    def __getitem__(self, label: str) -> LabelDrivers:
        return {each.name: each for each in self.labels}[label]

    def __str__(self) -> str:
        return self.text()

    @property
    def strongest(self) -> list[Driver]:
        """Each label's first driver, strongest first. No suspected leak is among them."""
        return sorted((each.drivers[0] for each in self.labels if each.drivers), key=lambda driver: -driver.strength)

    @property
    def headline(self) -> str:
        """The count of what was found. It holds none of the user's text."""
        if not self.strongest:
            return "No driver was found for any label."
        shared = {name for name, kind in self.kinds.items() if kind == SHARED}
        return (
            f"{counted(len(self.kinds), 'driver')} found for {len(self.strongest):,} of "
            f"{counted(len(self.labels), 'label')}: {len(shared):,} shared by several labels, and "
            f"{len(self.kinds) - len(shared):,} specific to one."
        )

    @property
    def kinds(self) -> dict[str, str]:
        """By name, whether each driver or half of a pair is "shared" by several labels or "specific" to one."""
        counts = Counter(
            name for each in self.labels for name in dict.fromkeys(n for d in each.drivers for n in d.names)
        )
        return {name: SHARED if count > 1 else SPECIFIC for name, count in counts.items()}

    def text(self, most: int = 5) -> str:
        """All in lines of text, with the ``most`` strongest drivers of each label."""
        lines = [self.headline, *self.leaks.values()]
        for label in self.labels:
            lines += ["", f"{named(label.name)}, in {label.rate.n_cases:,} of {counted(label.rate.n_rows, 'row')}"]
            for rank, driver in enumerate(label.drivers[:most], 1):
                lines.append(f"  {rank}. {driver.sentence} {driver.remarks}".rstrip())
            if more := [driver.title for driver in label.drivers[most:]]:
                lines.append(f"  It also goes with {several(more)}.")
            lines += [f"  {label.note}"] if label.note else []
        return "\n".join([*lines, "", *self.limits])

    def table(self) -> pd.DataFrame:
        """One row for each rate of each driver, with its counts, its interval and the driver's sentence."""
        records = [
            (
                driver.label,
                rank,
                driver.title,
                SHARED if driver.is_shared else SPECIFIC,
                driver.q,
                values,
                *numbers,
                driver.sentence,
            )
            for label in self.labels
            for rank, driver in enumerate(label.drivers, 1)
            for values, *numbers in _rate_records(driver)
        ]
        names = ["label", "rank", "driver", "kind", "q", "values", "cases", "rows", "rate", "low", "high", "sentence"]
        return pd.DataFrame(records, columns=names).round(4)


def _rate_records(driver: Driver) -> Iterator[tuple[str, int, int, float, float, float]]:
    cells = [replace(rate, title=f"{line} × {rate.title}") for line, rates in driver.table.items() for rate in rates]
    for rate in (each for each in driver.rates + cells if each.n_rows):
        yield rate.title, rate.n_cases, rate.n_rows, rate.share, rate.low, rate.high


def find_drivers(
    data: Dataset,
    false_share: float = FALSE_SHARE,
    *,
    seed: int = 0,
    ask_about_leaks: bool = True,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Drivers:
    """Run the decoy test on all rows of a data set, with its groups, and say what goes with each label.

    Args:
        data: With at least ten labelled rows, and a label that varies.
        false_share: The share of false links to accept, above 0 and below 1.
        seed: Of the shuffles.
        ask_about_leaks: A column that all but decides a label is asked about in ``leaks``, and is no driver. If it
            does so by being filled in or by its categories, the other columns need not add to it. With False, it
            counts like any other.
        n_jobs: The processes that joblib uses for the shuffles. The results do not depend on it.
        progress: Gets the share of the shuffles that is done, after each.
    """
    check_false_share(false_share)
    test = DecoyTest(Observations.of_data(data, seed, ask_about_leaks=ask_about_leaks), seed)
    return described(data, test, test.run(n_jobs=n_jobs, progress=progress), false_share)


def described(data: Dataset, test: DecoyTest, evidence: Evidence, share: float) -> Drivers:
    """The links of a test on all rows of ``data``."""
    rows, groups = test.rows, test.row_groups
    leaks = {leak.column: leak for leak in reversed(rows.leaks)}
    links = _without_halves([link for link in evidence.found if link.q <= share])
    uses = Counter(variable for variable, _ in {(at, link.label) for link in links for at in link.variables})
    places, labels = row_places(data), []
    for label, name in enumerate(rows.label_names):
        found = [
            replace(
                _driver(data, places, test, evidence, link, share), is_shared=any(uses[at] > 1 for at in link.variables)
            )
            for link in links
            if link.label == label
        ]
        drivers = [each for each in found if leaks.keys().isdisjoint(each.columns)]
        suspects = [each for each in found if each not in drivers]
        note = "" if drivers else evidence.without_links(label, named(name))
        if suspects and not drivers:
            note = f"{named(name)} goes only with {several([each.title for each in suspects])}, which may be a leak."
        known = ~np.isnan(rows.Y[:, label])
        labels.append(
            LabelDrivers(name, Rate.of("all rows", rows.Y[known, label], groups[known]), drivers, suspects, note)
        )
    question = "Is it known only afterwards? It is not counted as a driver."
    questions = {column: f"{leak.sentence} {question}" for column, leak in reversed(leaks.items())}
    return Drivers(labels, questions, list(_limits(evidence, int((~np.isnan(rows.Y)).any(axis=1).sum()), share)), share)


def _without_halves(links: list[Link]) -> list[Link]:
    """A pair's table speaks for a half that is weaker on its own."""
    pairs = [link for link in links if len(link.variables) == 2]
    return [
        link
        for link in links
        if not any(
            pair.label == link.label and set(link.variables) < set(pair.variables) and pair.statistic > link.statistic
            for pair in pairs
        )
    ]


def _driver(
    data: Dataset, places: pd.DataFrame, test: DecoyTest, evidence: Evidence, link: Link, share: float
) -> Driver:
    rows, label = test.rows, test.rows.label_names[link.label]
    variables = [rows.variables[at] for at in link.variables]
    names, columns = tuple(each.name for each in variables), tuple(each.column for each in variables)
    if len(variables) == 2:
        table = rates_across(rows, test.row_groups, variables, link.label)
        claim, contrast = worded_pair(label, variables, table)
        return Driver(label, names, columns, PAIR, claim, contrast, [], table, link.q, link.statistic)
    (variable,) = variables
    rates = rates_along(rows, test.row_groups, variable, link.label)
    way, claim, contrast = worded(label, variable, rates, is_plain=link.is_plain)
    caution = ""
    if link.is_plain and way in (RISES, FALLS) and (way == RISES) != (link.size > 0):
        caution = "Among rows that are alike in the label's other drivers, it is the other way round."
    elif all(
        each.low <= np.average([r.share for r in rates], weights=[r.n_rows for r in rates]) <= each.high
        for each in rates
    ):
        caution = "These rates differ little: the link shows among rows that are alike in the label's other drivers."
    close = np.flatnonzero(
        (evidence.groups == evidence.groups[link.features[0]]) & (evidence.link_q[:, link.label] > share)
    )
    stand_ins = [evidence.feature_names[at] for at in close if at not in variable.features]
    examples = _examples(data, places, rows, variable, link.label, way) if variable.kind == WORD else []
    driver = Driver(label, names, columns, way, claim, contrast, rates, {}, link.q, link.statistic)
    return replace(driver, stand_ins=stand_ins, caution=caution, examples=examples)


def _examples(
    data: Dataset, places: pd.DataFrame, rows: Observations, word: Variable, label: int, way: str
) -> list[Example]:
    """The first rows that have the word, and that bear the sentence out."""
    chosen = np.flatnonzero((rows.own_values(word) == 1) & (rows.Y[:, label] == (way == RISES)))[:EXAMPLES]
    examples = []
    for row, cell in zip(chosen, data.frame[word.column].iloc[chosen], strict=True):
        text = " ".join(without_markup(str(cell)).split())
        start = max(text.lower().find(word.levels[0]) - EXAMPLE_LETTERS // 2, 0)
        end = start + EXAMPLE_LETTERS
        snippet = f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
        *files, number = places.iloc[row]
        examples.append(Example(" of ".join([f"{data.row_unit} {number}", *files]), snippet))
    return examples


def _limits(evidence: Evidence, n_rows: int, share: float) -> Iterator[str]:
    yield f"“Goes with” is not “causes”. Up to about {100 * share:g}% of these links may be there by chance."
    if evidence.n_groups < n_rows:
        yield (
            f"Rows that share a key, or repeat the same values, are not counted as separate evidence: the {n_rows:,} "
            f"rows make {counted(evidence.n_groups, 'independent group')}."
        )
    pairs = (
        "pairs of columns" if evidence.n_paired is None else f"pairs among the {evidence.n_paired:,} strongest columns"
    )
    yield (
        "The search covered rises, falls and U-shapes in numbers, the values of categories, the month, weekday and "
        f"trend of dates, single words, and {pairs}."
    )
    if evidence.untested:
        yield f"Not tested, as free text or as dates that are unclear: {several(evidence.untested, 4)}."
