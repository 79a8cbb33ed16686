"""The paper's claims, each put to a test of ours, which its `Claim` states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from trisjfsc.evaluation.paper.published import RIVALS
from trisjfsc.evaluation.paper.studies import places
from trisjfsc.evaluation.registry import ABLATIONS, MODEL, PAPER_SOLVER
from trisjfsc.evaluation.settings import PARAMETERS
from trisjfsc.metrics import PRECISION

SOLVERS = (MODEL, PAPER_SOLVER)
SMALL = 0.1  # the largest value that the paper calls small
TIE = 0.005  # average precisions that differ by less count as equal
LITTLE = 0.02  # a change of average precision that counts as little
LITTLE_EFFECT = {"lambda1": "λ₁", "n_neighbors": "k", "rho_growth": "β"}


@dataclass(frozen=True, eq=False)
class Claim:
    statement: str
    test: str
    cases: pd.DataFrame  # one row a case, with the columns method and holds

    def verdict(self, method: str) -> str:
        """Whether it holds in all of a solver's cases, in at least half, or in fewer."""
        holds = self.cases.loc[self.cases["method"] == method, "holds"]
        if holds.empty:
            return "not tested"
        word = "holds" if holds.all() else "holds in part" if holds.mean() >= 0.5 else "does not hold"
        return f"{word} ({holds.sum()} of {len(holds)})"


def claims(tables: Mapping[str, pd.DataFrame]) -> list[Claim]:
    """Those claims that the `result_tables` can test."""
    tests = {"table2": _best_overall, "fig3": _stable, "table3": _ablations_worse, "fig4": _sensitivity}
    # With a single label there is no average precision, and so no case for or against a claim.
    scored = {name: tables[name].dropna(subset="mean") for name in tests if name in tables}
    found = [claim for name, table in scored.items() for claim in tests[name](table)]
    return [claim for claim in found if not claim.cases.empty]


def _best_overall(table2: pd.DataFrame) -> Iterator[Claim]:
    cases = []
    for model in [name for name in SOLVERS if name in set(table2["method"])]:
        counts = places(table2, model).set_index("method")
        top_two = counts["first"] + counts["second"]
        rivals = top_two.drop(model)
        if not rivals.empty:
            best = {"best rival": rivals.idxmax(), "its places": rivals.max()}
            cases.append({"method": model, "places": top_two[model], **best, "holds": top_two[model] > rivals.max()})
    yield Claim(
        "Best overall",
        "Over the sets and the five metrics, it takes more first and second places than any of the paper's rivals.",
        pd.DataFrame(cases),
    )


def _stable(fig3: pd.DataFrame) -> Iterator[Claim]:
    for kind, curves in fig3.groupby("kind", sort=False):
        cases = []
        for dataset, part in curves.groupby("dataset", sort=False):
            means = part.pivot(index="method", columns="share", values="mean")
            fall = means.iloc[:, 0] - means.iloc[:, -1]
            rivals = fall[fall.index.isin(RIVALS)].dropna()
            cases += [
                {
                    "dataset": dataset,
                    "method": model,
                    "fall": fall[model],
                    "steadiest rival": rivals.idxmin(),
                    "its fall": rivals.min(),
                    "holds": fall[model] <= max(rivals.min(), LITTLE),
                }
                for model in SOLVERS
                if model in fall and not rivals.empty
            ]
        yield Claim(
            f"Stable under {kind} noise",
            f"From no noise to the most, average precision falls by at most {LITTLE}, or by less than any rival's.",
            pd.DataFrame(cases),
        )


def _ablations_worse(table3: pd.DataFrame) -> Iterator[Claim]:
    tested = table3[(table3["metric"] == PRECISION) & (table3["reference"] == MODEL) & (table3["verdict"] != "")]
    for ablation in ABLATIONS:
        rows = tested[tested["method"] == ablation]
        yield Claim(
            f"{ablation} is worse",
            "Its average precision is below that of TriS-JFSC by more than the noise between paired splits.",
            rows[["dataset", "difference", "margin"]].assign(method=MODEL, holds=rows["verdict"] == "worse"),
        )


def _sensitivity(fig4: pd.DataFrame) -> Iterator[Claim]:
    curve = ["dataset", "method", "parameter"]
    weights = fig4[fig4["parameter"].isin(PARAMETERS)]
    tops = pd.DataFrame(
        {
            "best": weights.groupby(curve, sort=False)["mean"].max(),
            "best small": weights[weights["value"] <= SMALL].groupby(curve, sort=False)["mean"].max(),
        }
    )
    yield Claim(
        "Small parameters are best",
        f"For each parameter, with the others as tuned, a value of {SMALL} or less comes within {TIE} of the "
        "best average precision.",
        tops.assign(holds=tops["best"] - tops["best small"] <= TIE).reset_index(),
    )
    for parameter, symbol in LITTLE_EFFECT.items():
        means = fig4[fig4["parameter"] == parameter].groupby(curve[:2], sort=False)["mean"]
        ends = means.agg(lowest="min", highest="max")
        yield Claim(
            f"{symbol} has little effect",
            f"Over its values, with the others as tuned, average precision moves by at most {LITTLE}.",
            ends.assign(holds=ends["highest"] - ends["lowest"] <= LITTLE).reset_index(),
        )
