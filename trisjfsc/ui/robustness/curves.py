"""Each method's accuracy against each kind of noise."""

from collections.abc import Sequence

from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.robustness import curve_noises, curve_points
from trisjfsc.figures.plots.curves import robustness_figure
from trisjfsc.ui.elements import metric_reading, plot, reading
from trisjfsc.ui.finished_points import finished_points
from trisjfsc.ui.held_out import shown_subset
from trisjfsc.ui.methods import PartialComparison, compare_methods, export_button, rows_behind, stamped
from trisjfsc.ui.workspace import Workspace


def draw_curves(
    space: Workspace, methods: Sequence[str], kinds: Sequence[str], seeds: range, metric: str, tune: bool
) -> None:
    settings = space.settings
    design = Design(seeds, curve_noises(kinds, settings.noise.size), split=settings.split, subset=shown_subset())

    def show(so_far: PartialComparison) -> None:
        runs = finished_points(so_far.comparison.runs, ["method", "noise", "share"], len(seeds))
        so_far.warn_of_collapse("Crosses mark those points: a flat line there is no resistance to noise.")
        if runs.empty or not (rows := rows_behind(runs, metric, design.subset)):
            return
        plot(robustness_figure(curve_points(runs, kinds), metric, kinds), so_far.key)
        reading(
            f"{metric_reading(metric)} A method resists the noise if its line starts well and stays so. Lines are "
            f"means over the splits, each on {rows}, and bands are one standard deviation. {so_far.settings}",
            lambda: stamped(runs.merge(so_far.comparison.methods[["method", "settings"]]), space),
            so_far.key,
        )
        if so_far.finished:
            export_button(so_far.comparison, metric, "robustness")

    compare_methods("robustness", space, methods, design, tune, show)
