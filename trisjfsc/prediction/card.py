"""How well a model predicts each label, on rows that the fit and its choices never saw. It holds only counts.

The whole fit, with its preparation, tuning and cuts, is repeated without each fifth of the rows, until all rows or
3,000 have been held out. Groups, twins and near copies stay together.

| Verdict | When |
|---|---|
| too few cases | Fewer than five held-out groups have the label, or lack it. |
| cannot be predicted | Its tags do not surely beat guessing, by Fisher's exact test. It may still be tagged. |
| weak | They do, but Cohen's kappa is below 0.2. |
| predicted | Otherwise. |

The test allows for the groups and the number of labels. The intervals are Wilson's, at 95%, on the number
of independent rows that the groups are worth. The final model differs from the folds', so they are widened to hold the
interval of its own leave-one-out tags too. Beside the model stand guessing by frequency, and class-balanced logistic
regression at C = 1 on the prepared features.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.metrics import average_precision_score

from trisjfsc.data.agreement import kappa
from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.intervals import LEVEL, interval
from trisjfsc.data.spelling import counted, listing, quoted
from trisjfsc.prediction.counts import beats_guessing, counts_at

CUTS = np.arange(1, 100) / 100
VERDICTS = PREDICTED, WEAK, GUESSED, TOO_FEW = "predicted", "weak", "cannot be predicted", "too few cases"
LEAST_CASES = 5  # groups with the label, and without
MOST_NAMED = 8
WEAK_KAPPA = 0.2  # Landis and Koch's (1977) bound of slight agreement
NO_CARD = "The rows, or their groups, are too few to measure the model on some that it has not seen. Ten are needed."
SHARES = ("precision", "precision low", "precision high", "recall", "recall low", "recall high")


@dataclass(frozen=True, eq=False)
class Margins:
    """What fits without them made of some rows. All but the groups (n,) are (n, c)."""

    Y: Floats
    groups: Ints
    margins: Floats  # the log-odds of each chance, less those of its model's cut


@dataclass(frozen=True, eq=False)
class Outcomes(Margins):
    scores: Floats
    logistic: Floats  # the log-odds of logistic regression


@dataclass(frozen=True, eq=False, repr=False)
class Card:
    """`table` has the figures, and `summary` the answer in words.

    Attributes:
        labels: Each label's name.
        verdicts: Each label's verdict.
        n_rows: The labelled rows.
        n_held_out: Those that were held out in turn.
        n_groups: The groups of those.
        own_cuts: (c,) the cuts that the fit chose.
        totals: (4, c) each label's known held-out cells, its cases, and the average precision of the model and of
            logistic regression.
        counts: (4, 100, c) tags, hits, and the effective rows of precision and of recall: at each cut from .01 to
            .99, and last for logistic regression.
        final_counts: (5, 99, c) the same, and the cases, by the final fit's own held-out scores. Its choices saw
            those rows, so they give no figure, and only widen the intervals.
    """

    labels: list[str]
    verdicts: list[str]
    n_rows: int
    n_held_out: int
    n_groups: int
    own_cuts: Floats
    totals: Floats
    counts: Floats
    final_counts: Floats

    def __repr__(self) -> str:
        return f"<Card: {self.summary()}>"

    @classmethod
    def of(
        cls, labels: Sequence[str], cuts: Floats, found: Outcomes, n_rows: int, final: Margins | None = None
    ) -> Self:
        """Each fold's model has its own cuts. They stand for ``cuts`` (c,), and move along with them."""
        by_cut = [_counts(found, j, cut) for j, cut in enumerate(cuts)]
        measured = (_measured(found, j, cut, by_cut[j]) for j, cut in enumerate(cuts))
        totals, counts, verdicts = zip(*measured, strict=True)
        sizes = n_rows, len(found.Y), len(np.unique(found.groups))
        finals = [_counts(final, j, cut) for j, cut in enumerate(cuts)] if final else by_cut
        arrays = (np.stack(each, axis=-1) for each in (totals, counts, finals))
        return cls(list(labels), list(verdicts), *sizes, cuts, *arrays)

    def table(self, cuts: Floats | None = None) -> pd.DataFrame:
        """A row for each label: its verdict, cases, cut, precision, recall, F1, kappa and average precision.

        Low and high bound a 95% interval. Precision is NaN where no row is tagged. The columns "logistic …" are the
        rival's. "guessing" is the label's frequency, which is a guess's precision, recall, F1 and average precision.

        Args:
            cuts: (c,) such as `Model.cuts`, taken to the nearest hundredth. By default those that the fit chose.
        """
        cuts = self.own_cuts if cuts is None else np.asarray(cuts)
        known, cases, own, logistic = self.totals
        rival = _figures(self.counts[:, -1], cases)
        table = {"label": self.labels, "verdict": self.verdicts, "cases": cases.astype(int), "cut": cuts}
        table |= self._at(_places(cuts), np.arange(len(self.labels)))
        tagged, hits = self.counts[:2, _places(cuts), np.arange(len(self.labels))]
        table["kappa"] = np.nan_to_num(kappa(hits, tagged, cases, known))
        table |= {"average precision": own, "guessing": cases / np.maximum(known, 1)}
        table |= {f"logistic {name}": rival[name] for name in ("precision", "recall", "F1")}
        return pd.DataFrame(table | {"logistic average precision": logistic})

    def curve(self, label: str) -> pd.DataFrame:
        """One label's figures at every cut from 0.01 to 0.99."""
        return pd.DataFrame({"cut": CUTS} | self._at(np.arange(len(CUTS)), self.labels.index(label)))

    def cut_for(self, label: str, precision: float) -> float | None:
        """The lowest cut at which this share of the tags was right, of at least five. None if there is none.

        It is chosen on the card's own rows, so its figures are a little too kind: read their intervals.
        """
        curve = self.curve(label)
        reached = curve["cut"][(curve["precision"] >= precision) & (curve["tagged"] >= LEAST_CASES)]
        return float(reached.iloc[0]) if len(reached) else None

    def summary(self, cuts: Floats | None = None, quote: Callable[[str], str] = quoted) -> str:
        """A few sentences of plain text. Users' names of labels go through ``quote``."""
        table = self.table(cuts)
        named = {verdict: table["label"][table["verdict"] == verdict].tolist() for verdict in VERDICTS}
        own, logistic, guessing = table[["F1", "logistic F1", "guessing"]].fillna(0).mean()
        sentences = [
            f"The model predicts {len(named[PREDICTED]):,} of {counted(len(table), 'label')}. Its mean F1 is "
            f"{own:.2f}, beside {logistic:.2f} for logistic regression and {guessing:.2f} for guessing by frequency."
        ]
        openings = {WEAK: "Only weakly predicted", GUESSED: "Cannot be predicted", TOO_FEW: "Too few cases to tell"}
        for verdict, opening in openings.items():
            if named[verdict]:
                sentences.append(f"{opening}: {listing(named[verdict], MOST_NAMED, quote)}.")
        return " ".join(sentences)

    @property
    def method(self) -> str:
        """Where the figures come from, in plain text."""
        rows = "all" if self.n_held_out == self.n_rows else f"{self.n_held_out:,} of the"
        groups = f", in {self.n_groups:,} groups that were kept whole" if self.n_groups < self.n_held_out else ""
        return (
            f"Measured on {rows} {self.n_rows:,} labelled rows{groups}. Each was scored by a model that was fitted, "
            f"tuned and cut without it, on four fifths of the rows. Intervals are {LEVEL:.0%}."
        )

    def _at(self, places: Ints, labels: Ints | int) -> dict[str, Floats]:
        figures = _figures(self.counts[:, places, labels], self.totals[1, labels])
        final = _figures(self.final_counts[:4, places, labels], self.final_counts[4, places, labels])
        for name in ("precision", "recall"):
            for end, wider in ((f"{name} low", np.fmin), (f"{name} high", np.fmax)):
                figures[end] = np.where(np.isnan(figures[name]), np.nan, wider(figures[end], final[end]))
        return figures


def worded_table(table: pd.DataFrame) -> pd.DataFrame:
    """The main columns of `Card.table`, as texts such as "0.82 (0.75–0.88)"."""
    texts = table.drop(columns=["label", "verdict"]).map(lambda value: "–" if np.isnan(value) else f"{value:.2f}")
    shares = {
        name: (texts[name] + " (" + texts[f"{name} low"] + "–" + texts[f"{name} high"] + ")").mask(
            table[name].isna(), "–"
        )
        for name in ("precision", "recall")
    }
    beside = texts[["F1", "logistic F1", "guessing"]]
    return table[["label", "verdict", "cases"]].assign(cut=texts["cut"], **shares).join(beside)


def _places(cuts: Floats) -> Ints:
    return np.abs(CUTS[:, None] - cuts).argmin(axis=0)


def _counts(found: Margins, j: int, cut: float) -> Floats:
    """(5, cuts) `counts_at` each of ``CUTS``, and the cases."""
    known, own = ~np.isnan(found.Y[:, j]), CUTS[_places(np.array([cut]))]
    present = found.Y[known, j] == 1
    counts = counts_at(present, found.margins[known, j], logit(CUTS) - logit(own), found.groups[known])
    return np.vstack([counts, np.full(len(CUTS), present.sum())])


def _measured(found: Outcomes, j: int, cut: float, by_cut: Floats) -> tuple[Floats, Floats, str]:
    known = ~np.isnan(found.Y[:, j])
    present, groups = found.Y[known, j] == 1, found.groups[known]
    scores, logistic = found.scores[known, j], found.logistic[known, j]
    own = _places(np.array([cut]))[0]
    counts = np.hstack([by_cut[:4], counts_at(present, logistic, np.zeros(1), groups)])
    precisions = [average_precision_score(present, each) if present.any() else 0 for each in (scores, logistic)]
    if min(len(np.unique(groups[rows])) for rows in (present, ~present)) < LEAST_CASES:
        verdict = TOO_FEW
    elif not beats_guessing(counts[:, own], known.sum(), present.sum(), found.Y.shape[1]):
        verdict = GUESSED
    else:
        tagged, hits = counts[:2, own]  # unlike F1, kappa gives nothing for tagging every row with a common label
        verdict = WEAK if kappa(hits, tagged, present.sum(), known.sum()) < WEAK_KAPPA else PREDICTED
    return np.array([known.sum(), present.sum(), *precisions]), counts, verdict


def _figures(counts: Floats, cases: Floats) -> dict[str, Floats]:
    tagged, hits, *worth = counts
    with np.errstate(invalid="ignore"):
        precision, recall, f1 = hits / tagged, hits / cases, 2 * hits / (tagged + cases)
    shares = precision, *interval(precision, worth[0]), recall, *interval(recall, worth[1])
    return {"tagged": tagged.astype(int), **dict(zip(SHARES, shares, strict=True)), "F1": f1}
