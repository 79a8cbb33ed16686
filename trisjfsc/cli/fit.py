"""The command that makes a model file."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.cli.arguments import OUTPUT_FLAGS, add_seed, whole
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.outputs import check_output
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.model import TriSJFSC, suggest
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.model_file import MODEL_FILE, SUFFIX, save_model

SUMMARY = "fit a model to all rows of a data set, and save it"
ARGUMENTS = [setting for setting in SETTINGS.values() if setting.is_argument]


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument(*OUTPUT_FLAGS, type=Path, default=Path(f"model{SUFFIX}"), help="the model file")
    command.add_argument(
        "--method",
        type=str.lower,
        choices=["auto", "trisjfsc"],
        help="auto tunes itself, and is the default unless one of the settings below is given",
    )
    add_seed(command, "for auto")
    for setting in ARGUMENTS:
        flags = [f"--{setting.name.replace('_', '-')}"]
        if len(setting.key) == 1:
            flags.insert(0, f"-{setting.key}")
        kind: Any = {float: float, int: whole(1), str: str}[type(setting.default)]
        default = "suggested from the data" if setting.name in (*PARAMETERS, "row_weights") else setting.default
        choices = setting.options if kind is str else None
        command.add_argument(*flags, type=kind, choices=choices, help=f"for trisjfsc; by default {default}")


def run(options: argparse.Namespace) -> None:
    given = {each.name: value for each in ARGUMENTS if (value := getattr(options, each.name)) is not None}
    if given and options.method == "auto":
        raise DataError(f"The method auto chooses {', '.join(given)} itself. Use --method trisjfsc to set that.")
    check_output(options.output, MODEL_FILE, options.files)
    data = load_and_tell(options)
    by_hand = given or options.method == "trisjfsc"
    model = Model.fit(data, _trisjfsc(data, given) if by_hand else AutoTriSJFSC(options.seed))
    save_model(model, options.output)
    print(f"Wrote {options.output}: {model.estimator}, fitted to {len(data.Y):,} rows.")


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
