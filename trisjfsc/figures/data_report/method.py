"""The sections on the report's limits, and on how to make it again."""

import hashlib
import shlex
from collections.abc import Iterator
from dataclasses import asdict, replace
from html import escape
from pathlib import PurePath

from trisjfsc.data.long_tail import MANY_LABELS
from trisjfsc.data.origin import Origin
from trisjfsc.data.schema.edits import as_options
from trisjfsc.evaluation.engine.code_digest import versions
from trisjfsc.figures.data_report.pieces import aside, bullets
from trisjfsc.figures.data_report.study import Options, Study
from trisjfsc.figures.report import Block, Markup
from trisjfsc.figures.script import loading_call
from trisjfsc.prediction.card import Card
from trisjfsc.selection.drivers import Drivers

DECISIONS_FILE = "decisions.csv"


def limits_section(study: Study) -> Iterator[Block]:
    limits = ["Everything here describes this file. Other people, places or times may behave differently."]
    if isinstance(study.drivers, Drivers):
        limits += study.drivers.limits
        limits.append("A weak link can be missed, and a column that is not in the file may lie behind any link.")
    if isinstance(study.card, Card):
        limits.append(
            "Predictions were compared with the file's own tags, which may hold mistakes. Another kind of model may do "
            "better. The test mixed earlier and later rows, so predicting the future may be harder."
        )
    limits += [
        "A column that is filled in after the outcome is noticed only if it all but gives a label away. Otherwise it "
        "passes for a driver, and makes the predictions look too good.",
        "A range around a share holds the true value about 95 times in 100, and one around a count of tags about 90.",
        "This report holds cells, texts and IDs of single rows. Share it only with those who may see the data."
        if study.options.examples
        else "This report holds no row of the file. It does hold the names of columns and labels, ranges of numbers, "
        "values and words that several rows share, and the places of tags to check.",
    ]
    yield bullets(limits)


def repeat_section(study: Study, origin: Origin | None) -> Iterator[Block]:
    data = study.given
    files = data.provenance.files if data.provenance else ()
    is_whole = data.provenance and len(data.Y) > data.provenance.row_items.max()
    if origin is None and files and is_whole and not data.album:
        origin = Origin("", tuple(file.name for file in files), data.schema)
    if origin and (data.tail or data.Y.shape[1] > MANY_LABELS):
        origin = replace(origin, commonest=data.Y.shape[1])
    chosen = {name: value for name, value in asdict(study.options).items() if value != getattr(Options, name)}
    made = f"Made with trisjfsc {versions().get('trisjfsc', 'from a copy of its source')}."
    if origin and origin.files and not origin.unknown_as_absent:
        yield f"{made} With that installed, run this in the folder that holds the data:"
        yield _code(_command(origin, chosen, has_decisions=study.n_decided > 0))
    else:
        yield f"{made} With that installed, run this in Python{'' if origin else ', on the same data'}:"
        yield _code(_script(origin, chosen, has_decisions=study.n_decided > 0))
    if study.n_decided:
        yield f"The review's {study.n_decided:,} decisions are needed too. The app's page Suspect rows saves them."
    for file in files:
        yield aside(f"SHA-256 of {PurePath(file.name).name}: {hashlib.sha256(file.content).hexdigest()}")
    yield aside(
        "For specialists: drivers were tested against shuffled copies of the columns. The model is AutoTriSJFSC, "
        "which builds on the multi-label method TriS-JFSC, and was tuned within each fold. “Well” is a Cohen's kappa "
        "of 0.6 or more, and “in part” of 0.2 or more. Tags are ranked by out-of-sample scores."
    )


def _command(origin: Origin, chosen: dict[str, int], *, has_decisions: bool) -> str:
    names = (PurePath(name).name for name in origin.files)
    words = ["trisjfsc report", *(shlex.quote(f"./{name}" if name[:1] == "-" else name) for name in names)]
    words += [as_options(*each) for each in (origin.schema.edits.arguments() if origin.schema else {}).items()]
    words += [f"--commonest {origin.commonest}"] if origin.commonest else []
    words += [f"--{name.replace('_', '-')}{'' if value is True else f' {value}'}" for name, value in chosen.items()]
    return " ".join([*words, *([f"--decisions {DECISIONS_FILE}"] if has_decisions else [])])


def _script(origin: Origin | None, chosen: dict[str, int], *, has_decisions: bool) -> str:
    absent = ".with_unknown_as_absent()" if origin and origin.unknown_as_absent else ""
    arguments = ["data", *(f"{name}={value}" for name, value in chosen.items())]
    arguments += [f"decisions={DECISIONS_FILE!r}"] if has_decisions else []
    loading = [f"data = {loading_call(origin)}{absent}"] if origin else []
    return "\n".join(["import trisjfsc", *loading, f"trisjfsc.make_report({', '.join(arguments)}).save('report.html')"])


def _code(text: str) -> Markup:
    return Markup(f"<pre>{escape(text)}</pre>")
