"""The lessons' pictures, as assets/scripts/worksheet.js takes them. Axes hold still during a drag."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from trisjfsc.evaluation.registry import ALL_METHODS
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.figures.charts.convergence import convergence_charts
from trisjfsc.figures.charts.heatmaps import Layout, colour_limit
from trisjfsc.figures.charts.lines import Json, dots, line
from trisjfsc.figures.frames import summary
from trisjfsc.figures.frames.heatmaps import HeatmapFramer
from trisjfsc.figures.frames.pictures import picture_url, shown_pictures, strip_maps
from trisjfsc.figures.theme import ACCENT, BLUE, GREEN, GREY, NOISED, ORANGE, PINK, method_colour
from trisjfsc.selection.weights import weight_table
from trisjfsc.teaching.lessons import (
    LESSONS,
    band,
    bound,
    chance,
    compression,
    enhancement,
    features,
    missing,
    norms,
    pictures,
)
from trisjfsc.teaching.lessons.runs import DEMO_PARAMETERS, dataset

LABEL_SETS = {"neither": (0, 0, GREY), "east": (1, 0, BLUE), "north": (0, 1, ORANGE), "both": (1, 1, GREEN)}
PLANE = {"x": {"title": "Feature x", "range": [-0.03, 1.03]}, "y": {"title": "Feature y", "range": [-0.03, 1.03]}}
LOW_ROW = 10  # pixels: forty features fit on a small screen
MAP_LIMIT = 1200  # hundredths of a score: a patch that gets the full colour


@dataclass(frozen=True, eq=False)
class Picture:
    panels: list[Json]
    reading: str  # in which **this** is bold
    numbers: pd.DataFrame


def _panel(height: int, chart: Json, title: str = "", **look: object) -> Json:
    """``look`` may make it ``half`` as wide, and set an upright ``marker``."""
    return {"height": height, "title": title, "chart": {"lines": []} | chart, **look}


def _norms(share: float, distance: float) -> Picture:
    cloud = norms.cloud(share, distance)
    chart = {
        "x": {"title": "First value of a row", "range": [-4, norms.DISTANCE.options[-1] + 4]},
        "y": {"title": "Second value", "range": [-4, 4]},
        "dots": [
            dots("sound rows", cloud.points[~cloud.moved], GREY),
            dots("outliers", cloud.points[cloud.moved], NOISED),
            dots("centre by squares", cloud.mean[None], ORANGE, "square", 7),
            dots("centre by the norm", cloud.median[None], ACCENT, "diamond", 9),
        ],
    }
    accuracy = summary.accuracies(*norms.accuracies(share), "validation")
    whole = f"The whole model, with inverted labels in {share:.0%} of the rows: {accuracy['title'].lower()}"
    return Picture(
        [_panel(320, chart), {"accuracy": accuracy | {"title": whole}}],
        f"Squares miss the true centre by **{cloud.mean_error:.2f}**, and the norm by **{cloud.median_error:.2f}**. "
        f"The bars are from the planted demo, {accuracy['rows']}; ridge regression uses squares, and higher is better.",
        pd.DataFrame(cloud.points, columns=["first", "second"]).assign(outlier=cloud.moved),
    )


def _band(mu1: float) -> Picture:
    result, start = band.fitted(mu1), band.fitted(band.PRICE.start).fit
    W, M, trial = result.fit.W, result.fit.M, result.trial
    everything = Layout(dict.fromkeys("WM", np.arange(len(W))), np.arange(W.shape[1]), colour_limit(start.W, start.M))
    maps = HeatmapFramer(trial.feature_names, trial.label_names).frame(W, M, everything)
    mu2, top = DEMO_PARAMETERS.band(W.shape[1])
    tables = {"W": weight_table(W, trial), "M": weight_table(M, trial)}
    return Picture(
        [{"heatmaps": {name: each | {"row": LOW_ROW, "title": name} for name, each in maps.items()}}],
        f"With μ₂ = {mu2:g} and {W.shape[1]} labels, both can be filled for {mu2:g} < μ₁ < {top:.1f}.",
        pd.concat(tables, names=["matrix"]).reset_index(0),
    )


def _enhancement(lambda2: float, share: float) -> Picture:
    result = enhancement.fitted(lambda2, share)
    trial, enhanced, wrong = result.trial, result.fit.enhanced_labels, enhancement.wrong_rows(result)
    points = trial.X_train
    x, y = points.round(3).T.tolist()
    chart = PLANE | {
        "graph": {"x": x, "y": y, "edges": result.problem.graph.edges.tolist()},
        "dots": [
            *(
                dots(name, points[((enhanced >= 0.5) == (east, north)).all(axis=1)], colour, radius=4)
                for name, (east, north, colour) in LABEL_SETS.items()
            ),
            dots("wrong", points[wrong], "currentColor", "ring", 7.5),
        ],
    }
    return Picture(
        [_panel(390, chart)],
        f"Colours are the enhanced labels Ŷ, rounded. {trial.label_noised.sum()} of the {len(wrong)} rows were given "
        f"wrong labels; in Ŷ, **{wrong.sum()}** are wrong.",
        pd.DataFrame(np.hstack([points, enhanced]), columns=trial.feature_names + trial.label_names).assign(
            wrong=wrong
        ),
    )


def _bound(lambda1: float) -> Picture:
    both = bound.both_solvers(lambda1)
    runs, best = {"certified": both.certified, "paper": both.paper}, both.certified.latest
    charts = convergence_charts(runs, "certified", both.certified)
    low, high = 0.9 * best.objective, 1.7 * best.objective
    steps = {"title": "Iteration", "range": [0, 100], "whole": True}
    onwards = line("lower bound", [best.iteration, 100], [best.lower_bound] * 2, ACCENT, "dash", faint=True)
    objective = {
        "x": steps,
        "y": {"title": "Objective", "range": [low, high]},
        "lines": [*charts["objective"]["lines"], onwards],
    }
    gap = charts["gap"] | {"x": steps, "y": charts["gap"]["y"] | {"range": [np.log10(TOLERANCE / 10), 0]}}
    return Picture(
        [_panel(230, objective), _panel(140, gap)],
        f"The optimum lies between {best.lower_bound:.5g} and {best.objective:.5g}. Algorithm 1 stops after "
        f"{both.paper.latest.iteration} steps, **{both.excess:.1%}** higher. In its last {bound.LAST_STEPS} steps it "
        f"fell by **{both.last_fall:.1%}**. Curves are cut where they leave the chart.",
        pd.concat({name: run.history for name, run in runs.items()}, names=["solver"]).reset_index(0),
    )


def _features(size: float) -> Picture:
    rows = features.symptoms(size)
    points = rows[["residual", "distance"]].to_numpy()
    labels, corrupted = rows[features.LABELS].to_numpy(), rows[features.FEATURES].to_numpy()
    ends = pd.concat(features.symptoms(features.SIZE.options[end]) for end in (0, -1))
    spans = {name: [0.9 * ends[name].min(), 1.05 * ends[name].max()] for name in ("residual", "distance")}
    chart = {
        "x": {"title": "Residual: labels against scores", "range": spans["residual"]},
        "y": {"title": "Distance to its neighbours", "range": spans["distance"]},
        "dots": [
            dots("sound", points[~labels & ~corrupted], GREY),
            dots(features.LABELS, points[labels], NOISED, radius=3.5),
            dots(features.FEATURES, points[corrupted], PINK, "frame", 4.5),
        ],
    }
    found = " ".join(
        f"{fault.capitalize()}: residual **{features.auc(size, fault, 'residual'):.2f}**, distance "
        f"**{features.auc(size, fault, 'distance'):.2f}**."
        for fault in (features.LABELS, features.FEATURES)
    )
    reading = f"How well each axis finds each fault (AUC: 1 is perfect, 0.5 is chance). {found}"
    return Picture([_panel(380, chart)], reading, rows)


def _compression(codes: int, share: float) -> Picture:
    table = compression.precisions(share)
    chart = {
        "x": {"title": "Codes", "whole": True},
        "y": {"title": "Average precision", "range": [0.9, 1]},
        "lines": [
            line(ALL_METHODS[name].title, table.index.tolist(), table[name], method_colour(name), dash)
            for name, dash in zip(table, ("", "dash"), strict=True)
        ],
    }
    return Picture(
        [_panel(360, chart, marker=codes)],
        f"On the digits' validation rows. With {codes} of the 7 dimensions, RLC's average precision is "
        f"{table['RLC'].loc[codes]:.3f}: **{compression.kept_share(codes, share):.1%}** of what it is with all.",
        table.reset_index(),
    )


def _chance(mu1: float, false_share: float) -> Picture:
    panels, counts, tables = [], [], {}
    for name, shuffled in {"True labels": False, "Shuffled labels": True}.items():
        result = chance.selection(mu1, shuffled=shuffled)
        selected, useful, kept = result.selected, result.useful, result.q_values <= false_share
        points = np.column_stack([np.arange(len(kept)) + 1, result.strengths])
        chart = {
            "x": {"title": "Feature", "range": [0, len(kept) + 1], "whole": True},
            "y": {"title": "Size of its weights", "range": [-0.2, 2.5]},
            "dots": [
                dots("not selected", points[~selected], GREY, radius=1.5),
                dots("selected, useful", points[selected & useful], BLUE, radius=3),
                dots("selected, useless", points[selected & ~useful], NOISED, "diamond", 4),
                dots("kept by DecoySelector", points[kept], GREEN, "ring", 5.5),
            ],
        }
        panels.append(_panel(175, chart, name))
        counts.append(
            f"{name}: the model selects {selected.sum()} (**{(selected & ~useful).sum()}** useless), "
            f"and DecoySelector keeps {kept.sum()} (**{(kept & ~useful).sum()}** useless)."
        )
        columns = {"strength": result.strengths, "q": result.q_values, "useful": useful}
        tables[name] = pd.DataFrame({"feature": dataset("demo").feature_names} | columns)
    return Picture(panels, " ".join(counts), pd.concat(tables, names=["labels"]).reset_index(0))


def _missing(checked: int, share: float) -> Picture:
    result, names = missing.search(share), dataset("regions").label_names
    points, looked = result.points, result.ranks < checked

    def plane(label: int) -> Json:
        tagged, lost = result.given[:, label] == 1, result.lost[:, label]
        marks = [
            dots("tagged", points[tagged], BLUE, radius=2.2),
            dots("not tagged", points[~tagged], GREY, "cross", 1.5),
            dots("hit", points[looked[:, label] & lost], GREEN, "ring", 5),
            dots("false alarm", points[looked[:, label] & ~lost], NOISED, "frame", 4),
        ]
        return _panel(235, PLANE | {"dots": marks}, f"The tag “{names[label]}”", half=True)

    steps, n_lost = list(missing.CHECKED.options), int(result.lost.sum())
    so_far, n_untagged = range(checked + 1), int((result.given == 0).sum())
    curve = {
        "x": {"title": "Cells checked", "range": [0, steps[-1]]},
        "y": {"title": "Tags found", "range": [0, n_lost]},
        "lines": [
            line("in the audit's order", so_far, map(result.found, so_far), ACCENT),
            line("at random", steps, np.multiply(steps, n_lost / n_untagged), GREY, "dash"),
        ],
    }
    rows, labels = np.nonzero(result.given == 0)
    cells = {"rank": result.ranks + 1, "chance": result.chance, "missing": result.lost}
    table = pd.DataFrame({"row": rows + 1, "label": np.take(names, labels)})
    return Picture(
        [*map(plane, range(len(names))), _panel(125, curve)],
        f"Of the {n_untagged} untagged cells, {n_lost} are missing tags. You have checked {checked}, the most "
        f"suspect first, and found **{result.found(checked)}**.",
        table.assign(**{name: values[rows, labels] for name, values in cells.items()}).sort_values("rank"),
    )


def _pictures(tag: int, mu1: float, share: float) -> Picture:
    result, data, rows = pictures.fitted(mu1, share), dataset(pictures.DATA), pictures.shown_rows()
    maps = strip_maps(pictures.maps(), result.fit, tag, result.trial.X_train.mean(axis=0))
    names = data.features["picture"].iloc[rows].tolist()
    shown = shown_pictures([""] * len(rows), names, data.Y[rows, tag])
    reading = (
        "A {} adds **{:z.2f}** through W and **{:z.2f}** through M.".format(
            thing, *pictures.effect(thing, tag, mu1, share)
        )
        for thing in ("rainbow", pictures.THINGS[tag])
    )
    parts = {name: [each["mean"] for each in maps[name]] for name in "WM"}
    return Picture(
        [{"strip": {"pictures": shown, "label": data.label_names[tag], "maps": maps, "limit": MAP_LIMIT}}],
        " ".join(reading),
        pd.DataFrame({"picture": names, "average": maps["average"], **parts, "score": maps["scores"]}),
    )


# By the lesson's name. Each takes the values of its sliders.
PICTURES: dict[str, Callable[..., Picture]] = {
    "norms": _norms,
    "band": _band,
    "enhancement": _enhancement,
    "bound": _bound,
    "features": _features,
    "compression": _compression,
    "chance": _chance,
    "missing": _missing,
    "pictures": _pictures,
}


def lesson_images(name: str) -> list[str]:
    """Those of its strip, which no frame repeats."""
    return list(map(picture_url, pictures.patches().pictures)) if name == "pictures" else []


def lesson_frame(name: str, *values: float) -> Json:
    """A lesson's picture at these values of its sliders, and the verdict on its task."""
    picture, verdict = PICTURES[name](*values), LESSONS[name].check(*values)
    return {"finished": True, "panels": picture.panels, "reading": picture.reading, "verdict": asdict(verdict)}
