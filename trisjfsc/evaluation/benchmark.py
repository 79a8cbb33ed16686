"""Any methods on any data sets, on the same splits and the same noise.

| You give | With `top` | Without `top` |
|---|---|---|
| A function, or a selector that predicts nothing | Its scores rank the features | Refused |
| An estimator | Ranked by `feature_importances_`, `scores_`, `ranking_` or the norms of `coef_` | A predictor |
| A pipeline | The last step that scores the original features ranks them | A predictor |

Methods get features scaled to 0..1. Ours get `scale=False`, within a pipeline too: scaling again would change the size
of the noise. A `random_state` that is None becomes the split's seed, in a function too. Ties between features are
broken at random. A method that fails on one split is left out of that data set under that noise, and of Friedman's
test.
"""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.data.outputs import write_folder
from trisjfsc.evaluation.comparison import Comparison
from trisjfsc.evaluation.design import Design
from trisjfsc.evaluation.engine.runner import running
from trisjfsc.evaluation.entries import classifier_of, contenders_of, noises_of, sets_of
from trisjfsc.evaluation.measurement import CLASSIFIER
from trisjfsc.evaluation.noise import Noise
from trisjfsc.model.validation import check_number
from trisjfsc.tuning.splits import split_rows


class MethodFailedWarning(UserWarning):
    """A method of a benchmark failed, and the others went on."""


class Benchmark(Comparison):
    """What `benchmark` returns: a `Comparison` that can be saved.

    Each statistic takes a metric or a measure of the selection, by default average precision. A single label has no
    ranking metrics: name another, as in `means("auc")`.
    """

    def save(
        self, folder: str | os.PathLike[str], *, reference: str | None = None, figures: Sequence[str] | None = None
    ) -> Path:
        """Write the report, the runs, LaTeX and Markdown tables, and figures as SVG and PDF.

        | File | Content |
        |---|---|
        | `report.html` | All tables and figures, the protocol, settings, versions and failures. It opens offline. |
        | `METRIC.tex`, `tables.md` | The tables of each metric and measure. LaTeX needs only `booktabs`. |
        | `METRIC-critical-difference.svg`, `.pdf` | Given two sets |
        | `METRIC-features-kept`, `-noise`, `-means` | Given two of `top`; given two noises; or else |
        | `runs.csv` | Every run, with its `kept_features`. In `settings`, `<by run>` marks a value in `tuned`. |
        | `summary.csv`, `failures.csv` | Means, ranks and tests; each error |

        Characters that pdfLaTeX lacks are transliterated there, and kept for XeLaTeX and LuaLaTeX.

        Args:
            folder: It is made if need be. Only files of an earlier `save` are replaced: all, or none. Those that get
                no successor move to a folder `earlier-1`, `earlier-2`, and so on.
            reference: The method that the others are tested against; by default, the first.
            figures: The metrics to draw; by default, average precision, the sets' headline metrics and the measures
                of the selection. The tables have every metric.

        Returns:
            The report's path.
        """
        # The one import of a higher layer: as with pandas' `plot`, the result only offers what the figures do.
        from trisjfsc.figures.paper.files import PAPER_FILES, paper_files

        write_folder(Path(folder), paper_files(self, reference, figures), PAPER_FILES)
        return Path(folder) / "report.html"


def benchmark(
    methods: Any,
    data: Any,
    *,
    top: int | Iterable[int] | None = None,
    noise: Noise | Iterable[Noise] | Mapping[str, Any] | None = None,
    splits: int = 10,
    split: str = "random",
    seed: int = 0,
    grids: Mapping[str, Any] | str | None = None,
    classifier: Any = None,
    folder: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Benchmark:
    """Compare methods over data sets, noise and paired splits.

    Args:
        methods: A dict by name, or a list. Each is an estimator, a pipeline, the name of one of ours, or a function
            `f(X, Y)` that gives one score (d,) for each of the features (n, d), higher for better ones.
        data: A dict by name, a list, or one. Each is a `Dataset`, a pair (X, Y), a file, or one of the paper's sets.
        top: The numbers of best features to keep. Without it, the methods are compared as predictors.
        noise: The shares of training rows for each kind, as in `{"label": [0, 0.2]}`, or a list of `Noise`.
            Methods that select features are also fitted without it, to measure how much of their selection survives.
        splits: How many. Two thirds of the rows train, and all the others are scored.
        split: "random", "stratified", or "file" for the files' own parts, which make one split.
        seed: Split i and its noise are drawn with the seed `seed + i`.
        grids: For some methods by name, the values to search for each argument or keyword, as in
            `{"RFS": {"gamma": [0.1, 1]}}`, or "default" for our method's own grid. "default" alone asks that of all.
            They are searched by the data set's headline metric on the training rows, for each split, noise and `top`.
        classifier: What is fitted to the kept features, given as a method is; by default, ML-kNN with k = 10.
        folder: Where finished jobs are kept, so that the same call resumes. A changed method is run again.
        jobs: How many run at a time; by default, one for each core. 1 runs them in this process. The results do not
            depend on it.
        scheduler: The address of a Dask cluster whose workers have the same code of trisjfsc. Your method's code is
            sent to them. It needs the extra `cluster`.
        progress: Whether to show a bar.

    Warns:
        MethodFailedWarning: For each method that raised, or gave NaN or the wrong shape. The others go on, and the
            result's `failures` lists each case.
    """
    counts = [] if top is None else list(top) if isinstance(top, Iterable) else [top]
    for name, value in [("splits", splits), *(("top", count) for count in counts)]:
        check_number(value, name, whole=True)
    check_number(seed, "seed", whole=True, zero=True)
    contenders, sets = contenders_of(methods, grids, selecting=bool(counts)), sets_of(data)
    if classifier is not None and not counts:
        raise DataError("The classifier scores kept features. Give top, the numbers of features to keep.")
    for each in sets.values():
        split_rows(each, seed, split)  # refuses now what it would refuse hours later
    design = Design(
        range(seed, seed + (1 if split == "file" else splits)),
        noises_of(noise),
        sorted(set(map(int, counts))),
        split,
        CLASSIFIER if classifier is None else classifier_of(classifier),
    )
    place = None if folder is None else Path(folder)
    with running(
        sets, contenders, design.classifier, folder=place, jobs=jobs, scheduler=scheduler, progress=progress
    ) as runner:
        outcomes = runner.run("benchmark", design.cases(sets, contenders))
        is_noisy = any(each.share for each in design.noises)
        clean = runner.run("selections without noise", design.clean_cases(sets, contenders) if is_noisy else [])
    result = Benchmark(**vars(design.comparison(outcomes, contenders, sets, clean)))
    for method, failures in result.failures.groupby("method", sort=False):
        where, error = ", ".join(failures["data"].unique()), failures["error"].iloc[0]
        warnings.warn(
            f"{method} failed on {where}, and is not ranked there. {error}", MethodFailedWarning, stacklevel=2
        )
    return result
