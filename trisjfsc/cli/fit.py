"""The command that makes a model file."""

import argparse
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.cli.arguments import OUTPUT_FLAGS, add_seed, whole
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.outputs import check_output
from trisjfsc.data.progress import progress_bar
from trisjfsc.data.spelling import quoted
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.model import TriSJFSC, suggest
from trisjfsc.prediction.card import NO_CARD, Card, worded_table
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.model_file import MODEL_FILE, SUFFIX, save_model

SUMMARY = "fit a model to all rows of a data set, save it, and print its card"
WIDTH = 100
ARGUMENTS = [setting for setting in SETTINGS.values() if setting.is_argument]


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument(
        *OUTPUT_FLAGS, type=Path, default=Path(f"model{SUFFIX}"), help="the model file; by default %(default)s"
    )
    command.add_argument(
        "--method",
        type=str.lower,
        choices=["auto", "trisjfsc"],
        help="auto tunes itself, and is the default unless one of the settings below is given",
    )
    add_seed(command, "of auto's folds")
    command.add_argument("--no-card", action="store_true", help="do not measure the model, which saves up to five fits")
    for setting in ARGUMENTS:
        flags = [f"--{setting.name.replace('_', '-')}"]
        if len(setting.key) == 1:
            flags.insert(0, f"-{setting.key}")
        kind: Any = {float: float, int: whole(1), str: str}[type(setting.default)]
        default = "suggested from the data" if setting.name in (*PARAMETERS, "row_weights") else setting.default
        choices = setting.options if kind is str else None
        meaning = f"For trisjfsc. {setting.help} By default: {default}"
        command.add_argument(*flags, type=kind, choices=choices, help=meaning)


def run(options: argparse.Namespace) -> None:
    given = {each.name: value for each in ARGUMENTS if (value := getattr(options, each.name)) is not None}
    if given and options.method == "auto":
        raise DataError(f"The method auto chooses {', '.join(given)} itself. Use --method trisjfsc to set that.")
    check_output(options.output, MODEL_FILE, options.files)
    data = load_and_tell(options)
    by_hand = given or options.method == "trisjfsc"
    estimator = _trisjfsc(data, given) if by_hand else AutoTriSJFSC(options.seed)
    with progress_bar() as progress:
        model = Model.fit(data, estimator, card=not options.no_card, progress=progress)
    save_model(model, options.output)
    n_rows = (~np.isnan(data.Y).all(axis=1)).sum()
    print(f"Wrote {options.output}: {model.estimator}, fitted to {n_rows:,} rows.")
    if model.card:
        print("", _printed(model.card), sep="\n")
    elif not options.no_card:
        print(NO_CARD)


def _printed(card: Card) -> str:
    table = worded_table(card.table())
    table["label"] = table["label"].map(quoted)
    return "\n\n".join(
        [textwrap.fill(card.summary(), WIDTH), table.to_string(index=False), textwrap.fill(card.method, WIDTH)]
    )


def _trisjfsc(data: Dataset, given: dict[str, Any]) -> TriSJFSC:
    estimator = TriSJFSC(**given)
    try:
        estimator.parameters  # noqa: B018 (checks their ranges)
    except ValueError as error:
        raise DataError(str(error)) from None
    if given.keys() >= set(PARAMETERS):
        return estimator
    problem = estimator.problem(Preparation().fit_transform(data.frame), data.Y)
    return estimator.set_params(**asdict(suggest(problem)) | given)
