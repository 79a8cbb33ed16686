"""The command that uses a model file."""

import argparse
from pathlib import Path

from trisjfsc.cli.arguments import add_table_output, check_table_output, write_table
from trisjfsc.data import read_frame
from trisjfsc.data.progress import progress_bar
from trisjfsc.data.steps import steps_told_to
from trisjfsc.prediction.model import PREDICTIONS_FILE
from trisjfsc.prediction.model_file import load_model

SUMMARY = "score new rows with a saved model: each row's number, ID, labels as 0 or 1, scores and chances"


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "model", type=Path, metavar="MODEL", help="a file from trisjfsc fit, save_model or the Model page"
    )
    command.add_argument("files", nargs="+", metavar="FILE", help="read as the training file was; columns go by name")
    command.add_argument("--sheet", help="the sheet of a workbook")
    add_table_output(command)


def run(options: argparse.Namespace) -> None:
    check_table_output(options.output, PREDICTIONS_FILE, [options.model, *options.files])
    model = load_model(options.model)
    with progress_bar() as progress, steps_told_to(progress):
        predictions = model.predictions(read_frame(*options.files, like=model.reading, sheet=options.sheet))
    write_table(options.output, predictions)
