"""A comparison's tables, and their spelling in LaTeX, Markdown and plain text."""

import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.comparison import CONDITION, MARKS, Comparison, mean_and_spread, noise_title
from trisjfsc.evaluation.selections import MEASURES, SELECTION_MEASURES
from trisjfsc.evaluation.significance import Friedman
from trisjfsc.figures.paper.latex import latex_text

SIGNATURE = "Written by trisjfsc."
COLLAPSED = " †"
LINE_LETTERS = 78  # so many fit across an article's page, in the tables' type size
FLOATS_A_PAGE = 4  # LaTeX gives up when too many tables wait for a place


@dataclass(frozen=True)
class PrintTable:
    caption: str
    heading: list[str]
    rows: list[list[str]]
    footer: list[list[str]]
    best: frozenset[tuple[int, int]]  # (row, column)

    def frame(self) -> pd.DataFrame:
        """With a star on the best."""
        return pd.DataFrame(self._cells(str, "★ {}") + self.footer, columns=self.heading)

    def upright(self) -> "PrintTable":
        """A table of one row and no footer, with one row a method instead."""
        (data, *cells), methods = self.rows[0], self.heading[1:]
        heading, rows = ["Method", data], [[method, cell] for method, cell in zip(methods, cells, strict=True)]
        return PrintTable(self.caption, heading, rows, [], frozenset((column - 1, 1) for _, column in self.best))

    def latex(self) -> str:
        """Methods that would run off the page go into further blocks, one below the other."""
        tabulars = "\\par\\medskip\n".join(self._tabular([0, *columns]) for columns in self._blocks())
        return (
            "\\begin{table}[htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
            f"\\caption{{{latex_text(self.caption)}}}\\smallskip\n{tabulars}\\end{{table}}\n"
        )

    def markdown(self) -> str:
        rows = [
            list(map(markdown_text, self.heading)),
            ["---"] * len(self.heading),
            *self._cells(markdown_text, "**{}**"),
            *(list(map(markdown_text, row)) for row in self.footer),
        ]
        return f"{markdown_text(self.caption)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def _blocks(self) -> Sequence[Ints]:
        """The methods' columns, in the fewest even blocks that fit a line."""
        widths = np.strings.str_len([self.heading, *self.rows, *self.footer]).max(axis=0) + 2
        for count in range(1, len(widths)):
            blocks = np.array_split(np.arange(1, len(widths)), count)
            if all(widths[0] + widths[block].sum() <= LINE_LETTERS for block in blocks):
                break
        return blocks

    def _tabular(self, columns: Sequence[int]) -> str:
        heading, *footer = (list(map(latex_text, row)) for row in [self.heading, *self.footer])
        body = "\\midrule\n".join(
            "".join(" & ".join(row[column] for column in columns) + " \\\\\n" for row in rows)
            for rows in ([heading], self._cells(latex_text, r"\textbf{{{}}}"), footer)
            if rows
        )
        return f"\\begin{{tabular}}{{l{'c' * (len(columns) - 1)}}}\n\\toprule\n{body}\\bottomrule\n\\end{{tabular}}\n"

    def _cells(self, escaped: Callable[[str], str], emphasis: str) -> list[list[str]]:
        return [
            [emphasis.format(escaped(cell)) if (i, j) in self.best else escaped(cell) for j, cell in enumerate(row)]
            for i, row in enumerate(self.rows)
        ]


def metric_tables(comparison: Comparison, summary: pd.DataFrame, metric: str, reference: str) -> Iterator[PrintTable]:
    """One table a condition, after that of their mean if there are several. One data set has a row a condition.

    ``summary`` is the comparison's `table`, with tests against the reference.
    """
    summary = summary[(summary["metric"] == metric) & (summary["splits"] > 0)]
    summary = summary.assign(text=[_cell(row) for row in summary.itertuples()])
    conditions = summary.groupby(CONDITION, sort=False, dropna=False)
    if len(conditions) > 1 and comparison.runs["data"].nunique() == 1:
        yield _by_condition(comparison, metric, reference, summary)
        return
    if len(conditions) > 1:
        cells = comparison.means(metric).map(lambda mean: mean_and_spread(mean, math.nan))
        reading = f"mean over the splits and all {len(conditions)} conditions."
        yield _by_set(comparison, metric, reference, cells, reading)
    for (*noise, top), own in conditions:
        part = comparison.only(**dict(zip(CONDITION, (*noise, top), strict=True)))
        kept = "" if pd.isna(top) else f", {counted(int(top), comparison.unit)} kept"
        reading = f"{noise_title(*noise)}{kept}. {_cell_reading(own, comparison, reference)}"
        table = _by_set(part, metric, reference, own.pivot(index="data", columns="method", values="text"), reading)
        yield table if len(table.rows) > 1 else table.upright()


def friedman_sentence(test: Friedman) -> str:
    left_out = f" Left out, having failed on some set: {', '.join(test.left_out)}." if test.left_out else ""
    if test.n_sets < 2 or math.isnan(test.pvalue):
        return f"Friedman's test needs at least two methods and two data sets.{left_out}"
    parts = "" if test.pvalue < test.alpha else ", but at this p it parts no pair"
    return (
        f"Friedman's test over {test.n_sets} data sets: χ² = {test.statistic:.2f}, p = {test.pvalue:.3g} by permuting "
        f"the ranks. Nemenyi's critical difference at {test.alpha:.0%} is {test.critical_difference:.2f}{parts}."
        + left_out
    )


def latex_file(tables: Sequence[PrintTable], settings: Sequence[str]) -> str:
    """The ``settings`` stand in front, as comments."""
    comments = "".join(f"% {line}\n" for text in settings for line in textwrap.wrap(" ".join(text.split()), 110))
    pages = (tables[start : start + FLOATS_A_PAGE] for start in range(0, len(tables), FLOATS_A_PAGE))
    text = "\n\\clearpage\n".join("\n".join(table.latex() for table in page) for page in pages)
    return f"% {SIGNATURE} It needs \\usepackage{{booktabs}}.\n{comments}{text}"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#])", r"\\\1", " ".join(text.split()))


def _cell(row: Any) -> str:
    return mean_and_spread(row.mean, row.std) + MARKS.get(row.verdict, "") + (COLLAPSED if row.collapsed else "")


def _cell_reading(summary: pd.DataFrame, comparison: Comparison, reference: str) -> str:
    n_splits, subset = summary["splits"].max(), comparison.runs["scored_on"].iloc[0]
    splits = f"Mean ± standard deviation over {n_splits} splits" if n_splits > 1 else "One split"
    rows = counted(summary["rows"].min(), f"{'held-out' if subset == 'all' else subset} row")
    reading = f"{splits}, scored on at least {rows}."
    if (metric := summary["metric"].iloc[0]) in SELECTION_MEASURES:
        reading = f"{splits}. {MEASURES[metric].meaning}"
    if summary["holm"].notna().any():
        reading += (
            f" ▲ marks a method that is better than {comparison.titles[reference]}, and ▼ one that is worse "
            "(corrected resampled t-test, with Holm's correction, at 5%)."
        )
    if summary["collapsed"].any():
        reading += f"{COLLAPSED} marks one that collapsed on some split, and ignored the features."
    return reading


def _by_set(part: Comparison, metric: str, reference: str, cells: pd.DataFrame, reading: str) -> PrintTable:
    ranks, test, names = part.ranks(metric), part.friedman(metric), list(part.titles)
    footer = []
    if len(ranks) > 1:
        footer.append(["Mean rank", *(f"{test.ranks[name]:.2f}" if name in test.ranks else "–" for name in names)])
        if reference in part.names:
            wins = part.wins(metric, reference).set_index("method")
            counts = {name: f"{row.wins}/{row.ties}/{row.losses}" for name, row in wins.iterrows()}
            footer.append(["Wins/ties/losses", *(counts.get(name, "–") for name in names)])
            footer.append(["Wilcoxon p (Holm)", *(_p(wins["holm"].get(name, math.nan)) for name in names)])
            reading += f" Wins and p-values are against {part.titles[reference]}."
        reading += f" {friedman_sentence(test)}"
    return _table(metric, reading, part.titles, cells, ranks.rename_axis("Data set"), footer)


def _by_condition(comparison: Comparison, metric: str, reference: str, summary: pd.DataFrame) -> PrintTable:
    """The conditions share their rows, so no test runs over them."""
    summary = pd.concat(own for _, own in summary.groupby("noise", sort=False))
    noises = summary[["noise", "share", "size"]].drop_duplicates()
    sizes = noises.loc[noises["size"] > 0, "size"].unique()
    fixed, parts = [summary["data"].iloc[0]], {}
    if len(noises) == 1:
        fixed.append(noise_title(*noises.iloc[0]))
    else:
        fixed += [f"noise of size {sizes[0]:g}"] if len(sizes) == 1 else []
        parts["noisy training rows"] = [
            _noise_cell(kind, share, size if len(sizes) > 1 else 0)
            for kind, share, size in summary[list(noises)].itertuples(index=False)
        ]
    if summary["top"].notna().any():
        parts[f"{comparison.unit}s kept"] = [f"{top:.0f}" for top in summary["top"]]
    heading = ", ".join(parts).capitalize()
    rows = summary.assign(**{heading: list(map(", ".join, zip(*parts.values(), strict=True)))})
    cells, ranks = (rows.pivot(index=heading, columns="method", values=name) for name in ("text", "rank"))
    reading = f"{', '.join(fixed)}. {_cell_reading(summary, comparison, reference)}"
    return _table(metric, reading, comparison.titles, cells, ranks.loc[rows[heading].unique()], [])


def _noise_cell(kind: str, share: float, size: float) -> str:
    cell = f"{kind} {100 * share:g}%" if share else kind
    return f"{cell} of size {size:g}" if size else cell


def _table(
    metric: str, reading: str, titles: dict[str, str], cells: pd.DataFrame, ranks: pd.DataFrame, footer: list[list[str]]
) -> PrintTable:
    """``ranks`` gives the rows' order and heading."""
    cells, ranks = cells.reindex(index=ranks.index, columns=titles).fillna("–"), ranks.reindex(columns=titles)
    if ranks.isna().any(axis=None):
        reading += " A dash marks a method that failed"
        reading += ", or whose clean selection is nothing or everything." if metric in SELECTION_MEASURES else "."
    best = ranks.eq(ranks.min(axis="columns"), axis="index").to_numpy().nonzero()
    better = "higher" if MEASURES[metric].higher_is_better else "lower"
    return PrintTable(
        f"{MEASURES[metric].title} ({better} is better), {reading}",
        [ranks.index.name, *titles.values()],
        [[name, *row] for name, row in cells.iterrows()],
        footer,
        frozenset(zip(best[0], best[1] + 1, strict=True)),
    )


def _p(pvalue: float) -> str:
    return "–" if math.isnan(pvalue) else f"{pvalue:.2g}"
