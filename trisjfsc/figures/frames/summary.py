"""A run in words and numbers: the solver's state, what the run means, and its accuracy."""

from collections.abc import Mapping

from trisjfsc.data.arrays import Floats
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.accuracy import FREQUENCY, RIDGE, Accuracy
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.evaluation.survival import Selection
from trisjfsc.figures.charts.lines import Json, number
from trisjfsc.figures.theme import ACCENT, GREY, method_colour
from trisjfsc.metrics import METRICS
from trisjfsc.model import Iterate

LEADS = {1: "better than", 0: "about as well as", -1: "worse than"}
STOPPING = {
    "certified": "The optimum lies between the objective and its proven lower bound. The solver stops when their gap "
    f"is below {TOLERANCE:.1%}.",
    "paper": "Algorithm 1 stops when its weights settle, or after 100 steps, and proves nothing. The lower bound is "
    "the certified solver's.",
}


def status(latest: Iterate, certified: Iterate, solver: str, *, finished: bool) -> Json:
    """A badge with its tone, and a line on the solve."""
    effort = f"{counted(latest.iteration, 'iteration')} ({latest.seconds:.2f} s)"
    objective = f"Objective {latest.objective:,.2f} after {effort}"
    if solver == "paper":
        excess = latest.objective / certified.objective - 1 if certified.objective else 0
        badge, tone, text = "Algorithm 1", "plain", f"{objective}, {excess:+.2%} against the certified solver."
    else:
        badge, tone = ("Certified", "good") if latest.converged else ("Not certified", "bad")
        text = f"{objective}, within {latest.gap:.2%} of the best."
    if not finished:
        badge, tone = "Solving, not yet certified" if solver == "certified" else "Solving", "busy"
    return {"badge": badge, "tone": tone, "text": text, "reading": STOPPING[solver], "objective": latest.objective}


def meaning(fit: Iterate, own: Accuracy, rivals: Mapping[str, Accuracy], *, collapsed: bool) -> str:
    """One plain sentence on a run."""
    if collapsed:
        return "The model has collapsed: it ignores the features, and can only guess."
    n_used = int((fit.W + fit.M).any(axis=1).sum())
    what = f"The model uses {n_used:,} of {counted(len(fit.W), 'feature')}"
    if len(own.by_case) < 2:
        return f"{what}; too few held-out rows can be scored to say how well it predicts."
    ridge, guessing = (LEADS[own.lead_over(rivals[name])] for name in (RIDGE, FREQUENCY))
    leads = f"{ridge} ridge regression and {guessing} guessing by label frequency"
    if own.shortfall:
        return f"{what}, and {own.shortfall}. Its scores rank them {leads}."
    return f"{what}, and predicts {leads}."


def kinds(weights: Mapping[str, Floats], clean: Mapping[str, Floats] | None) -> str:
    """How the features divide between "W" and "M", and what noise has changed, given the ``clean`` weights."""
    now = Selection.of_weights(**weights)
    n_shared, n_used = int(weights["W"].any(axis=1).sum()), int(now.features.sum())
    text = f"Shared by all labels: {n_shared:,}. Only specific to single labels: {n_used - n_shared:,}."
    if weights["W"].shape[1] == 1:
        text = ""
    if clean is None:
        return text
    before = Selection.of_weights(**clean).features
    added, taken = int((now.features & ~before).sum()), int((before & ~now.features).sum())
    return f"{text} Noise has added {counted(added, 'feature')} and taken away {taken:,}.".lstrip()


def accuracies(own: Accuracy, rivals: Mapping[str, Accuracy], subset: str) -> Json:
    """The bars of the metric that sums up a run, and the table of all metrics."""
    methods = {"TriS-JFSC": own, **rivals}
    colours = {"TriS-JFSC": ACCENT, RIDGE: method_colour(RIDGE), FREQUENCY: GREY}
    return {
        "title": own.title,
        "rows": f"on {counted(len(own.by_case), f'{subset} {own.case}')}",
        "bars": [{"name": name, "value": number(each.mean), "colour": colours[name]} for name, each in methods.items()],
        "metrics": [
            {
                "title": f"{metric.title} {'↑' if metric.higher_is_better else '↓'}",
                "help": metric.meaning,
                "values": [number(each.metrics[key]) for each in methods.values()],
            }
            for key, metric in METRICS.items()
        ],
    }
