"""Any methods on any data sets: the benchmark as users call it."""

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
    """What `benchmark` returns: a `Comparison` that can be saved."""

    def save(
        self, folder: str | os.PathLike[str], *, reference: str | None = None, figures: Sequence[str] | None = None
    ) -> Path:
        """Write the report, the runs, LaTeX and Markdown tables, and figures as SVG and PDF. Returns the report's path.

        Parameters
        ----------
        folder : It is made if need be. Of the files there, only those of an earlier `save` are replaced: all, or none.
        reference : The method that the others are tested against; by default, the first.
        figures : The metrics to draw; by default, average precision, the sets' headline metrics and the measures of
            the selection. The tables have every metric.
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

    Parameters
    ----------
    methods : A dict by name, or a list. Each is an estimator, a pipeline, the name of one of ours, or a function
        ``f(X, Y)`` that gives one score (d,) for each of the features (n, d), higher for better ones.
    data : A dict by name, a list, or one. Each is a `Dataset`, a pair (X, Y), a file, or one of the paper's sets.
    top : The numbers of best features to keep. Without it, the methods are compared as predictors.
    noise : The shares of training rows for each kind, as in ``{"label": [0, 0.2]}``, or a list of `Noise`.
        Methods that select features are also fitted without it, to measure how much of their selection survives.
    splits, seed : Split i and its noise are drawn with the seed ``seed + i``.
    split : "random", "stratified", or "file" for the files' own parts, which make one split.
    grids : For some methods by name, the values to search for each argument, or "default" for our method's own
        grid. "default" alone asks that of all. Only training rows are searched on.
    classifier : What is fitted to the kept features, given as a method is; by default, ML-kNN with k = 10.
    folder : Where finished jobs are kept, so that the same call resumes. A changed method is run again.
    jobs : How many run at a time; by default, one for each core. 1 runs them in this process.
    scheduler : The address of a Dask cluster to run on.
    progress : Whether to show a bar.

    Warns
    -----
    MethodFailedWarning
        For each method that raised, or gave NaN or the wrong shape. The result's ``failures`` lists each case.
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
