"""Registered methods compared on a workspace, as a benchmark compares them, and the notices that go with that."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.pipeline import make_pipeline

from trisjfsc.data.export import zip_bytes
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.comparison import Comparison, noise_columns, rows_column
from trisjfsc.evaluation.contender import OWN_GRID, Contender
from trisjfsc.evaluation.design import Case, Design, Outcome
from trisjfsc.evaluation.measurement import CLASSIFIER, Measurement, described_error, measure
from trisjfsc.evaluation.registry import ALL_METHODS, MODEL, PREDICTORS
from trisjfsc.evaluation.settings import PARAMETERS, Stage
from trisjfsc.evaluation.trial import HALVES, Subset
from trisjfsc.figures.paper.files import paper_files
from trisjfsc.metrics import METRICS, RANKING
from trisjfsc.model import TriSJFSC
from trisjfsc.selection.top_features import AT_RANDOM, random_order
from trisjfsc.tuning.pipelines import takes_unknown_labels
from trisjfsc.ui import acting
from trisjfsc.ui.elements import download, literal
from trisjfsc.ui.link import linked
from trisjfsc.ui.own_split import on_split, sliders_chooser
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace, describe

FEW_ROWS = 20
OWN_SPLIT = "Slider values that were suggested or searched for are chosen anew on each split's training rows."


@dataclass(frozen=True, eq=False)
class PartialComparison:
    """A comparison as far as it has come."""

    comparison: Comparison
    measurements: dict[Case, Measurement]
    settings: str  # a sentence on where the methods' settings come from
    key: str  # for its charts
    finished: bool

    def warn_of_collapse(self, effect: str) -> None:
        """Name the methods that ignored the features in some fit."""
        runs = self.comparison.runs
        if names := list(runs.loc[runs["collapsed"], "method"].unique()):
            on_sliders = any(ALL_METHODS[name].follows_sliders for name in names if name in ALL_METHODS)
            advice = " Lower μ₁, μ₂ and λ₂, or raise λ₁, in the sidebar." if on_sliders else ""
            finding = f"**{', '.join(names)} collapsed** in some fits, and ignores the features there."
            st.warning(f"{finding} {effect}{advice}")


def contender_for(space: Workspace, name: str, tune: bool = False, filtering: int | None = None) -> Contender:
    """The method, with the sidebar's settings if it follows them.

    With ``filtering``, a method that only ranks features predicts by the classifier, from so many of them.
    """
    if name == AT_RANDOM:
        return Contender(random_order)
    method = ALL_METHODS[name]
    arguments = space.settings.estimator_arguments() | asdict(space.parameters) if method.follows_sliders else {}
    estimator = method.build(None, **arguments)
    if name == MODEL:
        estimator.set_params(solver=space.settings.solver)
    if filtering and name not in PREDICTORS:
        estimator = make_pipeline(estimator.set_params(top=filtering), CLASSIFIER.method)
    return Contender(estimator, OWN_GRID if tune else None)


def compare_methods(
    name: str,
    space: Workspace,
    methods: Sequence[str],
    design: Design,
    tune: bool,
    draw: Callable[[PartialComparison], None],
    *,
    selections: bool = False,
) -> None:
    """Work through a design's fits, and draw them as they come. Slow methods go last.

    ``selections``: whether to measure what the noise does to them. The design must then have a case without noise.
    """
    space = with_usable_solver(space)
    contenders = {method: contender_for(space, method, tune, design.best) for method in methods}
    registered = {method: ALL_METHODS[method] for method in methods if method in ALL_METHODS}
    settings = _settings_sentence(list(registered), tune)
    following = [name for name, method in registered.items() if method.follows_sliders]
    chooser = sliders_chooser(space) if following and not tune and len(design.seeds) > 1 else "visitor"
    if chooser != "visitor":
        contenders |= {method: replace(contenders[method], varied=(*PARAMETERS, "row_weights")) for method in following}
    swept = ["share"] if len(design.noises) > 1 else []
    acting.declare(space, [*swept, *(acting.MODEL_KEYS if not following else PARAMETERS if tune else ())])
    # All splits of a point come together, so that what has been drawn stays while more is computed.
    sets = {space.data.name: space.data}
    cases = design.cases(sets, methods)
    cases.sort(key=lambda case: case.method in registered and registered[case.method].slow)

    def key(case: Case) -> Hashable:
        follows = case.method in following
        stage = (Stage.SEARCH if tune else Stage.SOLVE) if follows else Stage.TRIAL  # a search replaces the sliders
        is_chosen_anew = follows and chooser != "visitor" and case.seed != space.settings.seed
        origin = (chooser, space.key(stage)) if is_chosen_anew else None
        top = case.top or (case.method not in PREDICTORS and design.best)
        own = space.but(seed=case.seed, noise=case.noise)
        return "fit", case.method, tune, top, follows and chooser, origin, own.key(stage)

    def attempt(case: Case) -> Outcome:
        trial, contender = space.but(seed=case.seed, noise=case.noise).trial, contenders[case.method]
        try:
            if contender.varied:
                contender = contender_for(on_split(space, case.seed, chooser), case.method).pinned(contender.varied)
            return measure(contender, trial, case.top, HALVES, progress=report)
        except (ValueError, ArithmeticError) as error:
            return described_error(error)

    def show(results: dict[Case, Outcome], chart_key: str) -> None:
        measurements = {case: result for case, result in results.items() if isinstance(result, Measurement)}
        comparison = design.comparison(results, contenders, sets, results if selections else None)
        comparison = replace(comparison, protocol=[*comparison.protocol, settings])
        for method, error in comparison.failures.groupby("method")["error"].first().items():
            st.warning(f"{method} could not run on every split, and is left out there. {literal(error)}")
        if not comparison.runs.empty:
            finished = len(results) == len(cases)
            draw(PartialComparison(with_source(comparison, space), measurements, settings, chart_key, finished))

    if not registered:
        st.info("Pick at least one method.")
        return
    unknown_label_notice(space, list(registered))
    work_through(name, cases, key, attempt, show)


def with_source(comparison: Comparison, space: Workspace) -> Comparison:
    """The comparison, with a line in its protocol that says which rows were used."""
    return replace(comparison, protocol=[describe(space, noise=False), *comparison.protocol])


def _settings_sentence(methods: Sequence[str], tune: bool) -> str:
    if tune:
        return "Each method is tuned on the training rows of each fit, noise and all."
    sources: dict[str, list[str]] = {}
    for name in methods:
        sources.setdefault("the sidebar's" if ALL_METHODS[name].follows_sliders else "the defaults", []).append(name)
    listed = "; ".join(f"{source} for {', '.join(names)}" for source, names in sources.items())
    return f"Settings: {listed}. {OWN_SPLIT}" if "the sidebar's" in sources else f"Settings: {listed}."


def seeds_choice(space: Workspace) -> range:
    """The seeds of the splits. The files' own parts make one split, whatever the seed."""
    if space.settings.split == "file":
        st.caption("One split: the files' own. To test differences, choose a random split in the sidebar.")
        return range(space.settings.seed, space.settings.seed + 1)
    key = linked("splits", range(1, 11), 3)
    count = st.number_input("Splits", 1, 10, key=key, help="Repeats, each with its own split and noise.")
    return range(space.settings.seed, space.settings.seed + count)


def unknown_label_notice(space: Workspace, names: Sequence[str]) -> None:
    """Say which methods are given unknown labels as absent ones, if there are any."""
    unable = [name for name in names if not takes_unknown_labels(contender_for(space, name).method)]
    if unable and (space.settings.noise.kind == "hide" or np.isnan(space.data.Y).any()):
        st.info(f"{', '.join(unable)} cannot leave unknown labels out, and will take them as absent.")


def rows_behind(runs: pd.DataFrame, metric: str, subset: Subset) -> str:
    """How many rows each score rests on, in words; "" if none has any. It warns where they are few."""
    counts, title = runs[rows_column(metric)].where(runs[metric].notna(), 0), METRICS[metric].title
    if not counts.any():
        st.info(
            f"{title} cannot be computed on these {subset} rows: no {'row' if metric in RANKING else 'label'} has "
            "both a present and an absent cell. Pick Hamming loss or an F1 as the metric."
        )
        return ""
    fewest, most = counts[counts > 0].min(), counts.max()
    rows = counted(most, f"clean {subset} row")
    if fewest < most:
        rows = f"{fewest:,} to {rows}"
    if fewest < FEW_ROWS:
        warning = f"Each score rests on only {rows}, so it is mostly luck."
        if rows_column(metric) == "rows":
            warning += " Rows with no label or with every label cannot be ranked."
        st.warning(warning if counts.all() else f"{warning} Splits without such a row are left out.")
    return rows


def stamped(table: pd.DataFrame, space: Workspace, **more: Any) -> pd.DataFrame:
    """A table for a download, with columns in front that say what it was made from."""
    noise = dict(zip(("noise", "share", "size"), noise_columns(space.settings.noise), strict=True))
    source = {"data": space.data.name, "rows_used": space.n_rows, "split_by": space.settings.split}
    stamp = source | noise | {"seed": space.settings.seed} | more
    return table.assign(**{name: value for name, value in stamp.items() if name not in table})[
        [*stamp, *(name for name in table if name not in stamp)]
    ]


def export_button(comparison: Comparison, figures: Sequence[str], name: str, reference: str | None = None) -> None:
    """The files that a benchmark saves, in one archive."""
    download(
        "Tables and figures for a paper",
        lambda: zip_bytes(paper_files(comparison, reference, figures)),
        f"trisjfsc-{name}.zip",
        key=f"export_{name}",
        help="An offline report with the protocol, every run, LaTeX and Markdown tables, and curves as SVG and PDF.",
    )


def sidebar_model(space: Workspace) -> TriSJFSC:
    """Unfitted, at the sidebar's settings, with the certified solver: the paper's leaves no weight at zero."""
    return contender_for(space.but(solver="certified"), MODEL).method
