"""The exports that people have, and the speed of reading."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.common import DATA, print_table, run_sections, seconds
from benchmarks.generated_exports import EXPORTS, Export
from trisjfsc.data import DataError, Dataset, LabelChoiceNeeded, Source, load
from trisjfsc.review.corrected import corrected_file

HEADER = ["File", "Answers needed", "Warnings", "Reading", "Corrected file"]


def shared() -> None:
    """Target: each is right with at most one answer from the user, and none is silently wrong."""
    print_table("Shared exports", HEADER, map(_row, _shared_exports()))


def generated() -> None:
    """The same, for exports in the shapes of other tools."""
    print_table("Generated exports", HEADER, (_row(export()) for export in EXPORTS))


def speed() -> None:
    """Target: 600 rows and 1,000 columns of numbers within 5 times pandas.read_csv."""

    def row(n_rows: int, n_columns: int, digits: int | None) -> list[str]:
        X = np.random.default_rng(0).normal(size=(n_rows, n_columns))
        frame = pd.DataFrame(X if digits is None else X.round(digits)).add_prefix("x")
        content = frame.join((frame.iloc[:, :5] > 0).astype(int).add_prefix("y")).to_csv(index=False).encode()
        readers = lambda: load(Source("numbers.csv", content), labels=-5), lambda: pd.read_csv(io.BytesIO(content))
        ours, theirs = np.min([[seconds(reader, 1) for reader in readers] for _ in range(7)], axis=0)  # in turns
        return [f"{n_rows:,} × {n_columns:,}", str(digits or "all"), f"{ours:.2f}", f"{ours / theirs:.1f}"]

    sizes = (600, 1000, None), (600, 1000, 4), (20_000, 30, 4)
    print_table("Numbers", ["Table", "Decimals", "Processor s", "Times read_csv"], (row(*size) for size in sizes))


def _shared_exports() -> Iterator[Export]:
    Y, measured = pd.read_csv(DATA / "exports" / "truth.csv").to_numpy(float), {"age", "km", "income", "area"}
    asked = {"How old are you?", "How far is work?", "Income", "Where do you live?"}
    features = {"repeated-header.csv": {"Summary", "Issue Type", "Priority"}, "fasttext.txt": {"text"}}
    features["three-header-rows.csv"] = asked
    for path in sorted((DATA / "exports").iterdir()):
        if path.name not in ("truth.csv", "orders.csv"):
            is_unknown = (np.arange(len(Y)) % 24 == 0)[:, None] & (path.name == "one-two-nine.csv")
            file = Source(path.name, path.read_bytes())
            yield Export(file, features.get(path.name, measured), np.where(is_unknown, np.nan, Y))


def _row(export: Export) -> list[object]:
    n_answers = 0
    try:
        try:
            data = load(export.file)
        except LabelChoiceNeeded as question:
            data, n_answers = load(export.file, labels=question.proposed), 1
    except DataError as error:
        return [export.file.name, "", "", f"REFUSED: {error.text}", ""]
    used = set(data.feature_columns)
    faults = [f"uses {name}" for name in sorted(used - export.features - export.may_use)]
    faults += [f"lacks {name}" for name in sorted(export.features - used)]
    if not np.array_equal(data.Y, export.Y, equal_nan=True):
        faults.append(f"other labels, of shape {data.Y.shape}")
    reading = f"WRONG: {', '.join(faults)}" if faults else "right"
    return [export.file.name, n_answers, len(data.schema.questions), reading, _corrected(data)]


def _corrected(data: Dataset) -> str:
    wanted = data.Y.copy()
    wanted[1:12, 1] = 1 - wanted[1:12, 1]
    try:
        again = load(*corrected_file(data, wanted).files, **data.choices.arguments())
    except DataError as error:
        return f"REFUSED: {error.text}"
    return "right" if np.array_equal(again.Y, wanted, equal_nan=True) and again.X.shape == data.X.shape else "WRONG"


if __name__ == "__main__":
    run_sections(shared, generated, speed)
