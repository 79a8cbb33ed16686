"""All the files of a comparison, for a folder or a download."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from trisjfsc.data.export import csv_bytes
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.comparison import CONDITION, FAILURE_COLUMNS, PLACE, Comparison, noise_title
from trisjfsc.evaluation.contender import BY_RUN
from trisjfsc.evaluation.engine.code_digest import library_digest, versions
from trisjfsc.evaluation.selections import MEASURES
from trisjfsc.figures.paper import drawings
from trisjfsc.figures.paper.tables import (
    SIGNATURE,
    PrintTable,
    friedman_sentence,
    latex_file,
    markdown_text,
    metric_tables,
)
from trisjfsc.figures.report import Block, Drawing, html_report, report_kind
from trisjfsc.metrics import PRECISION

TITLE = "A comparison of multi-label methods"
BANDS = "Lines are means over the splits, and bands one standard deviation."

FIGURES = {  # what draws each, and its caption
    "critical-difference": (
        drawings.critical_difference,
        "Mean ranks over the data sets; lower is better. A bar joins methods that the tests cannot tell apart.",
    ),
    "means": (drawings.means, "Points are means over the splits, and bars one standard deviation."),
    "features-kept": (drawings.against_kept, f"Against the number of features kept. {BANDS}"),
    "codes-kept": (drawings.against_kept, "Against the number of codes that the labels are compressed to."),
    "noise": (drawings.against_noise, f"Against noise, averaged over any numbers of features kept. {BANDS}"),
}
_SIGNED = FileKind.opening_with("a file of a benchmark", rf"(?s)(%|<!--|<\?xml).*{re.escape(SIGNATURE)}")
PAPER_FILES = {
    "report.html": report_kind("the report of a benchmark", TITLE),
    "runs.csv": FileKind.table("the runs of a benchmark", *PLACE, "top"),
    "failures.csv": FileKind.table("a table of a benchmark", *FAILURE_COLUMNS),
    "summary.csv": FileKind.table("a table of a benchmark", "metric", "data", *CONDITION),
    "tables.md": _SIGNED,
    **{f"{metric}.tex": _SIGNED for metric in MEASURES},
    **{f"{metric}-{name}.{end}": _SIGNED for metric in MEASURES for name in FIGURES for end in drawings.FORMATS},
}


def paper_files(
    comparison: Comparison, reference: str | None = None, figures: Sequence[str] | None = None
) -> dict[str, bytes]:
    """The content of those ``PAPER_FILES`` that the runs allow. `Benchmark.save` explains the arguments."""
    scored = comparison.scored_metrics
    if figures is None:
        figures = [PRECISION, *comparison.headlines, *comparison.selection_measures]
    drawn = [figures] if isinstance(figures, str) else figures
    if strangers := set(drawn) - set(MEASURES):
        raise ValueError(f"The figures' metrics must be among {', '.join(MEASURES)}, not {', '.join(strangers)}.")
    reference = comparison.checked_reference(reference) if scored else ""
    parts = dict.fromkeys(scored, comparison) | {key: comparison.having(key) for key in comparison.selection_measures}
    against = {key: reference if reference in part.names else part.names[0] for key, part in parts.items()}
    summaries = [part.table([key], against[key]) for key, part in parts.items()]
    summary = pd.concat(summaries or [comparison.table([PRECISION], reference)], ignore_index=True)
    tables = {key: list(metric_tables(part, summary, key, against[key])) for key, part in parts.items()}
    stated = _stated(comparison)
    files = {f"{metric}.tex": latex_file(own, stated).encode() for metric, own in tables.items()}
    sections: list[tuple[str, list[Block]]] = [("Protocol", _protocol(comparison)), *_problems(comparison)]
    for metric, part in parts.items():
        blocks: list[Block] = [f"{MEASURES[metric].meaning} {friedman_sentence(part.friedman(metric))}"]
        for name in _possible_figures(part, metric) if metric in drawn else ():
            draw, caption = FIGURES[name]
            formats = drawings.rendered(draw, part, metric)
            files |= {f"{metric}-{name}.{ending}": content for ending, content in formats.items()}
            blocks += [Drawing(formats["svg"], caption), caption]
        blocks += [block for table in tables[metric] for block in (table.caption, table.frame())]
        sections.append((MEASURES[metric].title, blocks))
    sections.append(("Settings", _settings(comparison)))
    files |= {
        "runs.csv": csv_bytes(with_settings(comparison.runs, comparison)),
        "failures.csv": csv_bytes(comparison.failures),
        "summary.csv": csv_bytes(with_settings(summary, comparison)),
        "tables.md": _markdown(comparison, tables).encode(),
    }
    return files | {"report.html": html_report(TITLE, sections).encode()}


def with_settings(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """A table that has a ``method`` column, with each one's settings. Its ``tuned`` column has those that vary."""
    return table.assign(settings=table["method"].map(comparison.methods.set_index("method")["settings"]))


def _stated(comparison: Comparison) -> list[str]:
    """All that made the runs, in sentences."""
    lines = [*comparison.protocol]
    for method in comparison.methods.itertuples():
        chosen = comparison.runs.loc[comparison.runs["method"] == method.method, "tuned"].value_counts()
        used = "; ".join(f"{values} ({counted(count, 'run')})" for values, count in chosen.items() if values)
        lines.append(f"{comparison.titles[method.method]}: {method.settings}." + (f" By run: {used}." if used else ""))
    return [*lines, _versions()]


def _possible_figures(comparison: Comparison, metric: str) -> Iterator[str]:
    test, runs = comparison.friedman(metric), comparison.runs
    n_tops, n_noises = runs["top"].nunique(), len(runs[["noise", "share", "size"]].drop_duplicates())
    if len(test.ranks) > 1 and test.n_sets > 1:
        yield "critical-difference"
    if n_tops > 1:
        yield f"{comparison.unit}s-kept"
    if n_noises > 1:
        yield "noise"
    if n_tops <= 1 and n_noises == 1:
        yield "means"


def _versions() -> str:
    listed = ", ".join(f"{name} {number}" for name, number in versions().items())
    return f"Versions: {listed}. The source of trisjfsc has the hash {library_digest()[:12]}."


def _protocol(comparison: Comparison) -> list[Block]:
    star = "In the tables, ★ marks the best method."
    return [*comparison.protocol, _versions(), star, comparison.sets.rename(columns=str.capitalize)]


def _problems(comparison: Comparison) -> Iterator[tuple[str, list[Block]]]:
    if len(failures := comparison.failures):
        text = "A method that failed on a split is left out of that data set under that noise, and of Friedman's test."
        yield "Failures", [text, _counted(failures, "error")]
    if len(collapsed := comparison.runs[comparison.runs["collapsed"]]):
        text = "These fits gave all rows the same scores, or all features the same rank: they ignore the features."
        yield "Collapsed fits", [text, _counted(collapsed)]


def _counted(runs: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """On how many splits each case arose."""
    noise = list(map(noise_title, runs["noise"], runs["share"], runs["size"]))
    groups = runs.assign(noise=noise).groupby(["method", "data", "noise", *columns], sort=False)
    return groups["seed"].nunique().reset_index(name="splits").rename(columns=str.capitalize)


def _settings(comparison: Comparison) -> list[Block]:
    methods = comparison.methods.assign(method=comparison.methods["method"].map(comparison.titles))
    blocks: list[Block] = [
        f"{BY_RUN} marks a setting that each run chose. A reconstructed method is our reading of a partial source.",
        methods.drop(columns=["reconstructed", "main settings"]).replace("", "–").rename(columns=str.capitalize),
    ]
    if len(tuned := comparison.runs[comparison.runs["tuned"] != ""]):
        counts = tuned.groupby(["method", "data", "tuned"], sort=False).size().reset_index(name="runs")
        blocks += ["What the runs chose. runs.csv has it for each run.", counts.rename(columns=str.capitalize)]
    return blocks


def _markdown(comparison: Comparison, tables: dict[str, list[PrintTable]]) -> str:
    parts = [f"<!-- {SIGNATURE} -->", f"# {TITLE}", *map(markdown_text, _stated(comparison))]
    for metric, own in tables.items():
        parts += [f"## {MEASURES[metric].title}", *(table.markdown() for table in own)]
    return "\n\n".join(parts)
