"""The command that describes a data set."""

import argparse
import json
import math

from trisjfsc.cli.reading import add_data, load_data, worded
from trisjfsc.data import Note
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.measures import MEASURES, measures

SUMMARY = "say how a data set was read, and print its measures and findings"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> None:
    data = load_data(options)
    values, notes = measures(data), list(map(worded, data.notes))
    found = [worded(Note(finding.message, *finding.remedies)) for finding in examine(data)]
    if options.json:
        numbers = {key: None if math.isnan(value) else value for key, value in values.items()}
        names = {"label_names": data.label_names, "roles": data.roles}
        print(json.dumps({"name": data.name, **numbers, "notes": notes, "findings": found, **names}, indent=2))
        return
    print(data.name)
    for key, measure in MEASURES.items():
        print(f"  {measure.title:<18}{values[key]:>10.7g}  {measure.meaning}")
    for heading, lines in (("Notes", notes), ("Findings", found)):
        if lines:
            print(heading, *lines, sep="\n  - ")
