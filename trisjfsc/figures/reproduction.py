"""The report of a reproduction: its tables and figures, beside the published ones."""

from collections.abc import Iterator, Mapping

import pandas as pd

from trisjfsc.data import PAPER_SETS
from trisjfsc.data.export import csv_bytes
from trisjfsc.data.outputs import FileKind
from trisjfsc.evaluation.comparison import MARKS, mean_and_spread
from trisjfsc.evaluation.paper.claims import SOLVERS, Claim, claims
from trisjfsc.evaluation.paper.protocol import NO_BIRD, set_title
from trisjfsc.evaluation.paper.published import PAPER_METRICS
from trisjfsc.evaluation.paper.studies import RUN_COLUMNS, Reproduction, places, result_tables
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.robustness import PAPER_KINDS
from trisjfsc.figures.plots.curves import robustness_figure, sensitivity_figure
from trisjfsc.figures.report import Block, html_report, report_kind
from trisjfsc.metrics import METRICS, PRECISION

Section = tuple[str, list[Block]]

HOW_TO_READ = (
    "Mean ± standard deviation on test rows, with the published mean in brackets. ▲ and ▼ mark a method that is "
    "better or worse than {reference} by more than the noise between paired splits (a corrected t-test, with "
    "Holm's correction, at 5%)."
)
TITLE = "TriS-JFSC: the paper's experiments, repeated"
_SCORES = FileKind.table("a table of reproduce", "dataset", "method", "metric", "mean", "std")
REPRODUCTION_FILES = {
    "report.html": report_kind("a report of reproduce", TITLE),
    "runs.csv": FileKind.table("the runs of reproduce", *RUN_COLUMNS),
    "table2.csv": _SCORES,
    "table3.csv": _SCORES,
    "test-choice.csv": FileKind.table("a table of reproduce", "dataset", "chosen on training rows"),
    "fig3.csv": FileKind.table("a table of reproduce", "dataset", "method", "kind", "share", "mean"),
    "fig4.csv": FileKind.table("a table of reproduce", "dataset", "method", "parameter", "value", "mean"),
}


def reproduction_files(reproduction: Reproduction) -> dict[str, bytes]:
    """The content of those ``REPRODUCTION_FILES`` that the runs allow."""
    tables = result_tables(reproduction)
    return {
        "report.html": reproduction_report(reproduction, tables).encode(),
        **{
            f"{name}.csv": csv_bytes(table.rename(columns={"margin": "noise"}))
            for name, table in {**tables, "runs": reproduction.runs}.items()
        },
    }


def reproduction_report(reproduction: Reproduction, tables: Mapping[str, pd.DataFrame]) -> str:
    """One HTML page, from a reproduction and its `result_tables`."""
    tested = claims(tables)
    sections = [
        ("Protocol", _protocol(reproduction)),
        *([("The paper's claims", [verdicts(tested)])] if tested else []),
        *_tables(tables),
        *_figures(reproduction, tables),
        *((f"Claim: {claim.statement}", [claim.test, _titled(claim.cases)]) for claim in tested),
        ("Settings", _settings(reproduction)),
    ]
    return html_report(TITLE, sections)


def verdicts(tested: list[Claim]) -> pd.DataFrame:
    """One row a claim, and one column a solver."""
    return pd.DataFrame(
        {"Claim": claim.statement, **{solver: claim.verdict(solver) for solver in SOLVERS}} for claim in tested
    )


def score_table(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One row a method and one column a set, as `HOW_TO_READ` says."""
    rows = scores[scores["metric"] == metric]
    texts = [
        mean_and_spread(row.mean, row.std)
        + MARKS.get(row.verdict, "")
        + (f" ({row.published_mean:.3f})" if pd.notna(row.published_mean) else "")
        for row in rows.itertuples()
    ]
    return _by_set(rows.assign(text=texts), "text")


def _protocol(reproduction: Reproduction) -> list[Block]:
    blocks: list[Block] = [
        "After L. Xu, C. Song and L. Chen, IEEE Access 8, 2020, doi:10.1109/ACCESS.2020.3001274.",
        *reproduction.protocol.described(),
        *([NO_BIRD] if "birds" in reproduction.sets else []),
        f"The jobs took {reproduction.seconds / 60:.1f} minutes of processor time in all.",
        pd.DataFrame(
            {
                "Set": set_title(key),
                "Rows": len(data.Y),
                "Features": data.X.shape[1],
                "Labels": data.Y.shape[1],
                "Credit": PAPER_SETS[key].credit if key in PAPER_SETS else data.credit,
            }
            for key, data in reproduction.sets.items()
        ),
    ]
    return blocks if reproduction.failures.empty else [*blocks, "These could not run:", _titled(reproduction.failures)]


def _tables(tables: Mapping[str, pd.DataFrame]) -> Iterator[Section]:
    if (table2 := tables.get("table2")) is not None:
        reading = HOW_TO_READ.format(reference=table2["reference"].iloc[0])
        for metric in PAPER_METRICS:
            better = "Higher" if METRICS[metric].higher_is_better else "Lower"
            yield f"Table 2: {METRICS[metric].title}", [f"{better} is better. {reading}", score_table(table2, metric)]
        for solver in [name for name in SOLVERS if name in set(table2["method"])]:
            text = "Over the five metrics and the sets that it ran on. Equal means share a place."
            yield f"First and second places of {solver}", [text, _titled(places(table2, solver))]
        yield "Seconds for one fit", [_by_set(table2[table2["metric"] == PRECISION], "seconds")]
    if (table3 := tables.get("table3")) is not None:
        text = "Average precision without feature selection (nF), and with a quadratic graph term (nG). "
        reading = HOW_TO_READ.format(reference=table3["reference"].iloc[0])
        yield "Table 3: ablations", [text + reading, score_table(table3, PRECISION)]
    if "test-choice" in tables:
        text = (
            "Average precision of TriS-JFSC, on the figures' splits. The columns chosen on test rows are not fair "
            "estimates: they show how much that practice would add. The paper does not say on which rows it chose."
        )
        yield "The gain from choosing parameters on test rows", [text, _titled(tables["test-choice"])]


def _figures(reproduction: Reproduction, tables: Mapping[str, pd.DataFrame]) -> Iterator[Section]:
    bands = "Lines are means on clean test rows, and bands one standard deviation."
    for key, points in reproduction.of("robustness").groupby("dataset", sort=False):
        chart = robustness_figure(points, {PRECISION: METRICS[PRECISION].title}, PAPER_KINDS)
        text = f"A line that starts high and stays so resists the noise. {bands}"
        yield f"Fig. 3: noise on {set_title(key)}", [text, chart]
    for key, curves in tables["fig4"].groupby("dataset", sort=False) if "fig4" in tables else ():
        chart = sensitivity_figure(curves, PRECISION, list(curves["parameter"].unique()), columns=3)
        text = f"One parameter varies, and the others stay as tuned. {bands}"
        yield f"Fig. 4: sensitivity on {set_title(key)}", [text, chart]


def _settings(reproduction: Reproduction) -> list[Block]:
    chosen = reproduction.of("tables").query("seed == 0")[["dataset", "method", "setting"]]
    searched = next(iter(reproduction.studies.values())).methods[["method", "searched"]]
    return [
        "The values searched. In the subgrid of the certified solver, μ₂ is μ₁·c^(−1/4) for c labels, rounded.",
        _titled(searched),
        *([] if chosen.empty else ["The settings chosen for the first split.", _titled(chosen)]),
    ]


def _by_set(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    table = rows.pivot(index="method", columns="dataset", values=column)
    ordered = table.loc[[name for name in METHODS if name in table.index], rows["dataset"].unique()]
    titles = [METHODS[name].title for name in ordered.index]
    return ordered.rename(columns=set_title).set_axis(titles).rename_axis(index="Method", columns=None).reset_index()


def _titled(table: pd.DataFrame) -> pd.DataFrame:
    """The table with the titles of its sets and methods for their keys."""
    methods = {name: method.title for name, method in METHODS.items()}
    titles = {"dataset": {key: set_title(key) for key in PAPER_SETS}}
    titles |= dict.fromkeys(["method", "best rival", "steadiest rival"], methods)
    return table.replace(titles).rename(columns=lambda name: name[0].upper() + name[1:])
