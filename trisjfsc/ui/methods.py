"""Registered methods compared on a workspace, as a benchmark compares them, and the notices that go with that."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from trisjfsc.data.export import zip_bytes
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.benchmark import Design
from trisjfsc.evaluation.comparison import Comparison, noise_columns, place_of, rows_column
from trisjfsc.evaluation.contender import OWN_GRID, Contender
from trisjfsc.evaluation.engine.runner import described_error
from trisjfsc.evaluation.measurement import Measurement, measure
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import ALL_METHODS, MODEL
from trisjfsc.evaluation.settings import Stage
from trisjfsc.evaluation.trial import HALVES, Subset
from trisjfsc.figures.paper.files import paper_files
from trisjfsc.metrics import METRICS
from trisjfsc.selection.top_features import AT_RANDOM, random_order
from trisjfsc.tuning.pipelines import takes_unknown_labels
from trisjfsc.ui.elements import literal, splits_choice
from trisjfsc.ui.progress import work_through
from trisjfsc.ui.solving import with_usable_solver
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace, describe

FEW_ROWS = 20


@dataclass(frozen=True)
class Fit:
    seed: int
    noise: Noise
    method: str


@dataclass(frozen=True, eq=False)
class Frame:
    """A comparison as far as it has come."""

    comparison: Comparison
    measurements: dict[Fit, Measurement]
    key: str  # for its charts
    finished: bool


def contender_for(space: Workspace, name: str, tune: bool = False) -> Contender:
    """The method, with the sidebar's settings if it follows them."""
    if name == AT_RANDOM:
        return Contender(random_order)
    method = ALL_METHODS[name]
    arguments = space.settings.estimator_arguments() | asdict(space.parameters) if method.follows_sliders else {}
    estimator = method.build(None, **arguments)
    if name == MODEL:
        estimator.set_params(solver=space.settings.solver)
    return Contender(estimator, OWN_GRID if tune else None)


def compare_methods(
    name: str, space: Workspace, methods: Sequence[str], design: Design, tune: bool, draw: Callable[[Frame], None]
) -> None:
    """Work through a design's fits, and draw them as they come. Slow methods go last."""
    space = with_usable_solver(space)
    contenders = {method: contender_for(space, method, tune) for method in methods}
    registered = {method: ALL_METHODS[method] for method in methods if method in ALL_METHODS}
    # All splits of a point come together, so that what has been drawn stays while more is computed.
    fits = [Fit(seed, noise, method) for noise, method, seed in product(design.noises, methods, design.seeds)]
    fits.sort(key=lambda fit: fit.method in registered and registered[fit.method].slow)

    def key(fit: Fit) -> Hashable:
        follows = fit.method in registered and registered[fit.method].follows_sliders
        stage = (Stage.SEARCH if tune else Stage.SOLVE) if follows else Stage.TRIAL  # a search replaces the sliders
        return "fit", fit.method, tune, tuple(design.top), space.but(seed=fit.seed, noise=fit.noise).key(stage)

    def attempt(fit: Fit) -> Measurement | str:
        trial = space.but(seed=fit.seed, noise=fit.noise).trial
        try:
            return measure(contenders[fit.method], trial, design.top, HALVES, progress=report)
        except (ValueError, ArithmeticError) as error:
            return described_error(error)

    def show(results: dict[Fit, Measurement | str], chart_key: str) -> None:
        measurements = {fit: result for fit, result in results.items() if isinstance(result, Measurement)}
        data = space.data.name
        places = {fit: place_of(data, fit.method, fit.noise, design.seeds.index(fit.seed), fit.seed) for fit in results}
        comparison = design.comparison(
            (places[fit] | record for fit, each in measurements.items() for record in each.records[design.subset]),
            (places[fit] | {"error": result} for fit, result in results.items() if fit not in measurements),
            contenders,
            {data: space.data},
        )
        for method, error in comparison.failures.groupby("method")["error"].first().items():
            st.warning(f"{method} could not run on every split, and is left out there. {literal(error)}")
        if not comparison.runs.empty:
            draw(Frame(with_source(comparison, space), measurements, chart_key, len(results) == len(fits)))

    if not registered:
        st.info("Pick at least one method.")
        return
    unknown_label_notice(space, list(registered))
    work_through(name, fits, key, attempt, show)


def with_source(comparison: Comparison, space: Workspace) -> Comparison:
    """The comparison, with a line in its protocol that says which rows were used."""
    return replace(comparison, protocol=[describe(space, noise=False), *comparison.protocol])


def settings_sentence(methods: Sequence[str], tune: bool) -> str:
    """Where the methods' settings come from."""
    if tune:
        return "Each method is tuned on the training rows of each fit, noise and all."
    sources: dict[str, list[str]] = {}
    for name in methods:
        sources.setdefault("the sidebar's" if ALL_METHODS[name].follows_sliders else "the defaults", []).append(name)
    return "Settings: " + "; ".join(f"{source} for {', '.join(names)}" for source, names in sources.items()) + "."


def seeds_choice(space: Workspace) -> range:
    """The seeds of the splits. The files' own parts make one split, whatever the seed."""
    if space.settings.split == "file":
        st.caption("One split: the files' own. To test differences, choose a random split in the sidebar.")
        return range(space.settings.seed, space.settings.seed + 1)
    return range(space.settings.seed, space.settings.seed + splits_choice())


def unknown_label_notice(space: Workspace, names: Sequence[str]) -> None:
    """Say which methods are given unknown labels as absent ones, if there are any."""
    unable = [name for name in names if not takes_unknown_labels(contender_for(space, name).method)]
    if unable and (space.settings.noise.kind == "hide" or np.isnan(space.data.Y).any()):
        st.info(f"{', '.join(unable)} cannot leave unknown labels out, and will take them as absent.")


def rows_behind(runs: pd.DataFrame, metric: str, subset: Subset) -> str:
    """How many rows each score rests on, in words; "" if none has any. It warns where they are few."""
    counts, title = runs[rows_column(metric)], METRICS[metric].title
    if not counts.any():
        st.info(
            f"{title} cannot be computed here: no {subset} row has both a label that is present and one that is "
            "absent. Pick Hamming loss or an F1 as the metric."
        )
        return ""
    fewest, most = counts[counts > 0].min(), counts.max()
    rows = f"{fewest:,} to " * bool(fewest < most) + counted(most, f"clean {subset} row")
    if fewest < FEW_ROWS:
        skipped = " Rows with no label or with every label cannot be ranked." * (rows_column(metric) == "rows")
        empty = " Splits without such a row are left out." * (not counts.all())
        st.warning(f"Each score rests on only {rows}, so it is mostly luck.{skipped}{empty}")
    return rows


def collapse_notice(comparison: Comparison, effect: str) -> None:
    """Name the methods that ignored the features in some fit."""
    runs = comparison.runs
    if names := list(runs.loc[runs["collapsed"], "method"].unique()):
        on_sliders = any(ALL_METHODS[name].follows_sliders for name in names if name in ALL_METHODS)
        advice = " Lower μ₁, μ₂ and λ₂, or raise λ₁, in the sidebar." * on_sliders
        st.warning(f"**{', '.join(names)} collapsed** in some fits, and ignores the features there. {effect}{advice}")


def stamped(table: pd.DataFrame, space: Workspace, **more: Any) -> pd.DataFrame:
    """A table for a download, with columns in front that say what it was made from."""
    noise = dict(zip(("noise", "share", "size"), noise_columns(space.settings.noise), strict=True))
    source = {"data": space.data.name, "rows_used": space.n_rows, "split_by": space.settings.split}
    stamp = source | noise | {"seed": space.settings.seed} | more
    return table.assign(**{name: value for name, value in stamp.items() if name not in table})[
        [*stamp, *(name for name in table if name not in stamp)]
    ]


def export_button(comparison: Comparison, metric: str, name: str, reference: str | None = None) -> None:
    """The files that a benchmark saves, in one archive."""
    st.download_button(
        "Tables and figures for a paper",
        lambda: zip_bytes(paper_files(comparison, reference, [metric])),
        file_name=f"trisjfsc-{name}.zip",
        mime="application/zip",
        key=f"export_{name}",
        help="An offline report with the protocol, every run, LaTeX and Markdown tables, and curves as SVG and PDF.",
        icon=":material/download:",
        on_click="ignore",
    )
