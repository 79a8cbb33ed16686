"""Leaks and the profile on public data."""

import numpy as np

from benchmarks.common import dataset, print_table, run_sections, seconds
from trisjfsc.data import Dataset
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.inspection.contrast import contrasts
from trisjfsc.data.inspection.leaks import find_leaks
from trisjfsc.data.inspection.profile import profile_columns

HELD_OUT = ("bibtex", "arts.mat", "mirflickr.mat")  # no choice in the rule was made on these
PAPER = ("birds", "cal500", "emotions", "genbase", "langlog", "scene", "yeast")
SETS = (*PAPER, "medical", "enron", "flags", "Corel5k", "cooking-train.jsonl", *HELD_OUT)
SHUFFLES = 3
RECORDED = 0.75  # of a label's rows, in a planted leak


def leaks() -> None:
    def row(name: str) -> list[object]:
        data, rng = dataset(name), np.random.default_rng(0)
        found, columns = find_leaks(data), profile_columns(data)
        suspects = {leak.column for leak in found if leak.is_suspect}
        shuffled = [data.with_labels(rng.permutation(data.Y)) for _ in range(SHUFFLES)]
        label = int(np.argsort(np.abs(np.nanmean(data.Y, axis=0) - 0.1))[0])
        inputs = [each for each in columns if each.use == "feature"]
        differing = (contrasts(each, inputs, data.label_names[label]).values() for each in shuffled)
        return [
            name,
            len(inputs),
            len(suspects),
            len({leak.column for leak in found} - suspects),
            sum(len(find_leaks(each)) for each in shuffled),
            _finds_a_planted_leak(data, label, rng),
            sum(any(each.is_clear for each in contrasted) for contrasted in differing),
        ]

    header = [
        "Data",
        "Columns",
        "Suspects",
        "Markers",
        "Leaks, shuffled",
        "Planted leak found",
        "Any differs, shuffled",
    ]
    print_table(f"Columns that give a label away; {SHUFFLES} shuffles of the labels", header, map(row, SETS))


def _finds_a_planted_leak(data: Dataset, label: int, rng: np.random.Generator) -> bool:
    amounts = rng.lognormal(size=len(data.Y)) * (data.Y[:, label] == 1) * (rng.random(len(data.Y)) < RECORDED)
    planted = from_arrays(np.column_stack([amounts, dense(data.X[:, :100])]), data.Y)
    return any(leak.is_suspect and leak.column == "feature 1" for leak in find_leaks(planted))


def speed() -> None:
    def row(n_rows: int) -> list[object]:
        rng = np.random.default_rng(0)
        data = from_arrays(rng.normal(size=(n_rows, 344)), rng.random((n_rows, 6)) < 0.2)
        columns = profile_columns(data)
        steps = lambda: profile_columns(data), lambda: contrasts(data, columns, "label 1"), lambda: find_leaks(data)
        return [n_rows, *(f"{seconds(step, 2):.2f}" for step in steps)]

    print_table("Processor seconds at 350 columns", ["Rows", "Profile", "A label", "Leaks"], map(row, (2000, 20_000)))


if __name__ == "__main__":
    run_sections(leaks, speed)
