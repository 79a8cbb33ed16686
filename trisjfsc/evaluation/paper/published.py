"""Tables 2 and 3 of Xu, Song and Chen, IEEE Access 8, 2020, doi:10.1109/ACCESS.2020.3001274."""

from pathlib import Path

import pandas as pd

from trisjfsc.evaluation.registry import MODEL, PAPER_SOLVER

RIVALS = ("BR", "ML-kNN", "RFS", "SFUS", "JFSC", "HNOML")
PAPER_METRICS = ("average_precision", "hamming_loss", "ranking_loss", "one_error", "coverage")


def published_scores() -> pd.DataFrame:
    """The columns dataset, method, metric, published_mean and published_std.

    The paper's figures for TriS-JFSC stand for both of our solvers.
    """
    table = pd.read_csv(Path(__file__).with_suffix(".csv")).drop(columns="table")
    both = pd.concat([table, table[table["method"] == MODEL].assign(method=PAPER_SOLVER)], ignore_index=True)
    return both.rename(columns={"mean": "published_mean", "std": "published_std"})
