"""The table of methods, with the paper's figures beside ours where it has some."""

from typing import Any

import pandas as pd
import streamlit as st

from trisjfsc.data import PAPER_SETS
from trisjfsc.evaluation.comparison import Comparison, mean_and_spread
from trisjfsc.evaluation.contender import BY_RUN
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.paper.published import published_scores
from trisjfsc.evaluation.registry import ABLATIONS, ALL_METHODS, MODEL, PREDICTORS
from trisjfsc.metrics import METRICS
from trisjfsc.ui.elements import method_choice, metric_choice, metric_reading, reading
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.link import TOGGLE, linked
from trisjfsc.ui.methods import PartialComparison, compare_methods, export_button, rows_behind, seeds_choice, stamped
from trisjfsc.ui.workspace import Workspace

WINNER = "winner"
FEW_SPLITS = 5
LETTER_PIXELS, PADDING_PIXELS = 6.2, 22
TIE = 0.0005  # a smaller gap does not show in three decimals


def draw(space: Workspace) -> None:
    methods_column, metric_column, splits_column = st.columns([4, 2, 1.2])
    with methods_column:
        methods = method_choice([MODEL, *ABLATIONS, "BR", "ML-kNN", "Ridge", "AutoTriSJFSC"], "methods", PREDICTORS)
        tune = st.toggle(
            "Tune each method",
            key=linked("tuned", TOGGLE, False),
            help="Each method searches its settings on each split's training rows. This is fairer, and slower.",
        )
    with metric_column:
        metric = metric_choice(space)
        against = st.selectbox(
            "Test against",
            [WINNER, *methods],
            format_func=lambda name: "The winner" if name == WINNER else ALL_METHODS[name].title,
            key=linked("against", [WINNER, *methods], WINNER),
        )
    with splits_column:
        seeds = seeds_choice(space)
    design = Design(seeds, [space.settings.noise.canonical()], split=space.settings.split, subset=shown_subset())
    ablations = ""
    if set(ABLATIONS) & set(methods):
        ablations = " Of the ablations, nF selects no features, and nG has a quadratic graph term."

    def show(so_far: PartialComparison) -> None:
        comparison = so_far.comparison
        so_far.warn_of_collapse("Its score is that of always giving the same answer.")
        if not (rows := rows_behind(comparison.runs, metric, design.subset)):
            return
        order = list(comparison.summary(metric).sort_values("rank", kind="stable")["method"])
        reference = against if against in order else order[0]
        published, remark = _published(space)
        table = comparison.table([metric], reference).merge(published, how="left", on=["method", "metric"])
        waiting = [name for name in methods if name not in order and name not in set(comparison.failures["method"])]
        unranked = f" Not ranked until it has all splits: {', '.join(waiting)}." if waiting else ""
        st.markdown(_winner_sentence(comparison, metric, order) + unranked)
        shown = _shown(table.set_index("method").loc[order], comparison, metric, reference)
        st.dataframe(shown, hide_index=True, height="content", placeholder="–", column_config=_fitted_columns(shown))
        n_splits = table["splits"].max()
        basis = f"Means ± standard deviations over {n_splits} splits, each" if n_splits > 1 else "One split, scored"
        tests = (
            "p is from a t-test corrected for splits that share rows, and by Holm's method for the number of methods; "
            "from 0.05 up, it is “within noise”. "
        )
        reading(
            f"{metric_reading(metric)} {basis} on {rows}. {so_far.settings}{ablations} "
            f"{tests if 'p' in shown else ''}{remark}",
            lambda: stamped(
                comparison.table(comparison.scored_metrics, reference).merge(comparison.methods, on="method"),
                space,
                scored_on=design.subset,
            ),
            so_far.key,
        )
        if so_far.finished:
            export_button(comparison, [metric], "methods", reference)

    compare_methods("table", space, methods, design, tune, show)


def _winner_sentence(comparison: Comparison, metric: str, order: list[str]) -> str:
    """The winner against the runner-up."""
    if len(order) < 2:
        return f"**{comparison.titles[order[0]]}** has no rival here."
    winner, second = (comparison.titles[name] for name in order[:2])
    tests = comparison.paired(metric, order[0]).set_index("method")
    if n_tied := int((tests["difference"].abs() < TIE).sum()):
        return f"**{winner} and {second if n_tied == 1 else f'{n_tied} others'} are level** at the top."
    test = tests.loc[order[1]]
    endings = {"worse": "more than chance explains", "within noise": "which chance can explain"}
    ending = endings.get(test["verdict"], "which cannot be tested without splits that differ")
    is_weak = test["verdict"] == "within noise" and comparison.runs["seed"].nunique() < FEW_SPLITS
    advice = " With so few splits, only a large gap can show: raise **Splits**." if is_weak else ""
    return f"**{winner} leads {second} by {abs(test['difference']):.3f}**, {ending}.{advice}"


def _published(space: Workspace) -> tuple[pd.DataFrame, str]:
    scores = published_scores()
    own = scores[scores["dataset"] == space.origin.key].drop(columns="dataset")
    if space.origin.key not in PAPER_SETS:
        return own, "Pick one of the paper's sets to see its published figures here."
    birds = " Those of Birds seem to count a twentieth label, “no bird”." if space.origin.key == "birds" else ""
    return own, f"Published figures are for tuned methods on clean data, over ten splits.{birds}"


def _shown(table: pd.DataFrame, comparison: Comparison, metric: str, reference: str) -> pd.DataFrame:
    tests = [
        None if pd.isna(row.difference) else f"{row.difference:+z.3f}  {row.verdict}" for row in table.itertuples()
    ]
    shown = {
        "Rank": table["rank"].rank(method="min"),
        "Method": table.index.map(comparison.titles),
        METRICS[metric].title: list(map(mean_and_spread, table["mean"], table["std"])),
        f"Against {reference}": tests,
        "p": table["holm"].map("{:.2g}".format, na_action="ignore"),
        "Fit time": [f"{1000 * each:.2g} ms" if each < 0.099 else f"{each:.2f} s" for each in table["seconds"]],
    }
    if table["holm"].isna().all():
        del shown["p"]
    if table["published_mean"].notna().any():
        shown["Published"] = list(map(mean_and_spread, table["published_mean"], table["published_std"]))
    methods = comparison.methods.set_index("method").loc[table.index]
    settings = methods["main settings"].str.replace(f"={BY_RUN}", " by split")
    shown["Settings"] = ("tuned: " + table["tuned"]).where(methods["searched"] != "", settings)
    return pd.DataFrame(shown).reset_index(drop=True)


def _fitted_columns(shown: pd.DataFrame) -> dict[str, Any]:
    """Left to themselves, the columns would keep the widths that they had for the first method."""
    letters = {name: max(len(str(cell)) for cell in [name, *column]) for name, column in shown.items()}
    return {
        name: st.column_config.Column(width=round(LETTER_PIXELS * count) + PADDING_PIXELS)
        for name, count in letters.items()
    }
