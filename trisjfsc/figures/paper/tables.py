"""A comparison's tables, and their spelling in LaTeX, Markdown and plain text."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.comparison import Comparison, mean_and_spread
from trisjfsc.evaluation.significance import Friedman
from trisjfsc.metrics import METRICS

SIGNATURE = "Written by trisjfsc."
MARKS = {"better": " ▲", "worse": " ▼"}
FLOATS_A_PAGE = 4  # LaTeX gives up when too many tables wait for a place
_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "[": "{[}",  # at the start of a row, these two would be read as arguments of the line break
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "▲": r"$\bullet$",
    "▼": r"$\circ$",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau"
_LATEX |= {
    chr(ord("α") + place): f"$\\{name}$" for place, name in enumerate(f"{_GREEK} upsilon phi chi psi omega".split())
}
_CAPITALS = ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
_LATEX |= {letter: f"$\\{name}$" for letter, name in zip("ΓΔΘΛΞΠΣΦΨΩ", _CAPITALS, strict=True)}
_LATEX |= {digit: f"$_{place}$" for place, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}


@dataclass(frozen=True)
class Table:
    caption: str
    heading: list[str]
    rows: list[list[str]]
    footer: list[list[str]]
    best: frozenset[tuple[int, int]]  # (row, column)

    def frame(self) -> pd.DataFrame:
        """With a star on the best of each row."""
        return pd.DataFrame(self._cells(str, "★ {}") + self.footer, columns=self.heading)

    def latex(self) -> str:
        def lines(rows: Sequence[Sequence[str]]) -> str:
            return "".join(" & ".join(row) + " \\\\\n" for row in rows)

        footer = lines([list(map(latex_text, row)) for row in self.footer])
        parts = [lines([list(map(latex_text, self.heading))]), lines(self._cells(latex_text, r"\textbf{{{}}}")), footer]
        body = "\\midrule\n".join(part for part in parts if part)
        return (
            f"\\begin{{table}}[htbp]\n\\centering\\footnotesize\n\\caption{{{latex_text(self.caption)}}}\n"
            f"\\begin{{tabular}}{{l{'c' * (len(self.heading) - 1)}}}\n\\toprule\n{body}\\bottomrule\n"
            "\\end{tabular}\n\\end{table}\n"
        )

    def markdown(self) -> str:
        rows = [
            list(map(markdown_text, self.heading)),
            ["---"] * len(self.heading),
            *self._cells(markdown_text, "**{}**"),
            *(list(map(markdown_text, row)) for row in self.footer),
        ]
        return f"{markdown_text(self.caption)}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def _cells(self, escaped: Callable[[str], str], emphasis: str) -> list[list[str]]:
        return [
            [emphasis.format(escaped(cell)) if (i, j) in self.best else escaped(cell) for j, cell in enumerate(row)]
            for i, row in enumerate(self.rows)
        ]


def metric_tables(comparison: Comparison, metric: str, reference: str) -> Iterator[Table]:
    """One table a condition, after that of their mean if there are several. None if the metric has no values."""
    conditions = list(comparison.conditions())
    if len(conditions) > 1 and not comparison.means(metric).empty:
        means = comparison.means(metric)
        cells = means.map(lambda mean: mean_and_spread(mean, math.nan))
        yield _table(
            comparison, metric, reference, cells, f"mean over the splits and all {len(conditions)} conditions."
        )
    for title, part in conditions:
        if part.means(metric).empty:
            continue
        table = part.summary(metric).set_index(["data", "method"])
        texts = pd.Series(list(map(mean_and_spread, table["mean"], table["std"])), table.index)
        n_splits, fewest = table["splits"].max(), table.loc[table["splits"] > 0, "rows"].min()
        reading = (
            f"{title}. Mean ± standard deviation over {n_splits} splits" if n_splits > 1 else f"{title}. One split"
        )
        reading += f", scored on at least {counted(fewest, 'row')}."
        if reference in part.names and n_splits > 1:
            verdicts = part.paired(metric, reference).set_index(["data", "method"])["verdict"]
            texts += verdicts.map(MARKS).reindex(texts.index).fillna("").astype(str)
            reading += (
                f" ▲ marks a method that is better than {comparison.titles[reference]}, and ▼ one that is worse "
                "(corrected resampled t-test, with Holm's correction, at 5%)."
            )
        yield _table(part, metric, reference, texts.unstack(), reading)


def friedman_sentence(test: Friedman) -> str:
    left_out = f" Left out, having failed on some set: {', '.join(test.left_out)}." * bool(test.left_out)
    if test.n_sets < 2 or math.isnan(test.pvalue):
        return f"Friedman's test needs at least two methods and two data sets.{left_out}"
    return (
        f"Friedman's test over {test.n_sets} data sets: χ² = {test.statistic:.2f}, p = {test.pvalue:.3g}. Nemenyi's "
        f"critical difference at {test.alpha:.0%} is {test.critical_difference:.2f}.{left_out}"
    )


def latex_file(tables: Sequence[Table]) -> str:
    texts = [
        "\\clearpage\n" * (place > 0 and place % FLOATS_A_PAGE == 0) + table.latex()
        for place, table in enumerate(tables)
    ]
    return f"% {SIGNATURE} It needs \\usepackage{{booktabs}}.\n" + "\n".join(texts)


def latex_text(text: str) -> str:
    """Text that LaTeX prints as it stands. Scripts other than Latin and Greek stay, and need a Unicode engine."""
    line = re.sub(r"-(?=-)", "-\0", " ".join(unicodedata.normalize("NFC", text).split()))
    return line.translate(str.maketrans(_LATEX | {"\0": "{}"}))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#])", r"\\\1", " ".join(text.split()))


def _table(part: Comparison, metric: str, reference: str, cells: pd.DataFrame, reading: str) -> Table:
    ranks, test, titles = part.ranks(metric), part.friedman(metric), part.titles
    names = list(titles)
    cells, ranks = cells.reindex(index=ranks.index, columns=names).fillna("–"), ranks.reindex(columns=names)
    footer = []
    if len(ranks) > 1:
        footer.append(["Mean rank", *(f"{test.ranks[name]:.2f}" if name in test.ranks else "–" for name in names)])
        if reference in part.names:
            wins = part.wins(metric, reference).set_index("method")
            counts = {name: f"{row.wins}/{row.ties}/{row.losses}" for name, row in wins.iterrows()}
            footer.append(["Wins/ties/losses", *(counts.get(name, "–") for name in names)])
            footer.append(["Wilcoxon p (Holm)", *(_p(wins["holm"].get(name, math.nan)) for name in names)])
            reading += f" Wins and p-values are against {titles[reference]}."
        reading += f" {friedman_sentence(test)}"
    reading += " A dash marks a method that failed." * bool(ranks.isna().any(axis=None))
    best = ranks.eq(ranks.min(axis="columns"), axis="index").to_numpy().nonzero()
    better = "higher" if METRICS[metric].higher_is_better else "lower"
    return Table(
        f"{METRICS[metric].title} ({better} is better), {reading}",
        ["Data set", *titles.values()],
        [[name, *row] for name, row in cells.iterrows()],
        footer,
        frozenset(zip(best[0], best[1] + 1, strict=True)),
    )


def _p(pvalue: float) -> str:
    return "–" if math.isnan(pvalue) else f"{pvalue:.2g}"
