"""The trisjfsc command."""

import argparse
import csv
import io
import json
import math
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data import PAPER_SETS, DataError, Dataset, Preparation, fetch, load, read_frame
from trisjfsc.data.choices import NONZERO
from trisjfsc.data.export import csv_bytes, write_atomically
from trisjfsc.data.inspection.findings import findings
from trisjfsc.data.inspection.measures import MEASURES, measures
from trisjfsc.data.outputs import check_folder, check_output, write_folder
from trisjfsc.data.tables.roles import CHOSEN_ROLES
from trisjfsc.evaluation import command_words
from trisjfsc.evaluation.contender import OWN_GRID
from trisjfsc.evaluation.engine.runner import Runner, progress_bar
from trisjfsc.evaluation.engine.store import CELLS, Store
from trisjfsc.evaluation.engine.workers import RunStopped, workers
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.registry import ALL_METHODS, METHODS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.figures.paper.benchmarking import benchmark
from trisjfsc.figures.paper.files import PAPER_FILES
from trisjfsc.figures.reproduction import REPRODUCTION_FILES, reproduction_files
from trisjfsc.metrics import METRICS
from trisjfsc.model import TriSJFSC, suggest
from trisjfsc.reproduction.protocol import QUICK, STUDIES, Protocol, paper_set
from trisjfsc.reproduction.studies import reproduce
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.label_audit import AUDIT_FILE
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.evidence import TABLE_FILE
from trisjfsc.selection.false_share import FALSE_SHARE, check_false_share
from trisjfsc.storage import MODEL_FILE, PREDICTIONS_FILE, SUFFIX, Model, load_model, save_model, stored_rows_notice
from trisjfsc.tuning.splits import SPLITS

FILES = "ARFF (with its XML), CSV, TSV, xlsx, JSON, Parquet, NumPy, MATLAB or LIBSVM, plain or packed; in any order"
LABELS = (
    "6 for the first six columns, -6 for the last six, names as in a,b,c, "
    "or the name of a column of tags or of a MATLAB variable"
)
ARGUMENTS = [setting for setting in SETTINGS.values() if setting.is_argument]


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or re.match(r"--\w+\.\w+", words[0]):
        from trisjfsc.ui.launch import serve  # the other commands work without loading Streamlit

        serve(words)
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' names need not fit the terminal's encoding
    try:
        with warnings.catch_warnings(), ExitStack() as at_end:
            at_end.callback(sys.stdout.flush)
            options = _parser().parse_args(words)
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            options.run(options)
    except BrokenPipeError:  # the reader has enough, as head does. Python would flush again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DataError, OSError, RunStopped) as error:
        print(f"trisjfsc: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "trisjfsc",
        description="Without a command, start the app. Options such as --server.port 8600 go to Streamlit.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    inspect = commands.add_parser("inspect", help="say what is in a data set")
    inspect.set_defaults(run=_inspect)
    inspect.add_argument("files", nargs="+", metavar="FILE", help=FILES)
    _add_reading_options(inspect)
    inspect.add_argument("--json", action="store_true", help="print JSON")

    fit = commands.add_parser("fit", help="fit a model to all rows of a data set, and save it")
    fit.set_defaults(run=_fit)
    fit.add_argument("files", nargs="+", metavar="FILE", help=FILES)
    _add_reading_options(fit)
    fit.add_argument("-o", "--output", "--out", type=Path, default=Path(f"model{SUFFIX}"), help="the model file")
    fit.add_argument(
        "--method",
        type=str.lower,
        choices=["auto", "trisjfsc"],
        help="auto tunes itself, and is the default unless one of the settings below is given",
    )
    fit.add_argument("--seed", type=_whole(0), default=0, help="for auto")
    for setting in ARGUMENTS:
        flags = [f"-{setting.key}"] * (len(setting.key) == 1) + [f"--{setting.name.replace('_', '-')}"]
        kind: Any = {float: float, int: _whole(1), str: str}[type(setting.default)]
        default = "suggested from the data" if setting.name in PARAMETERS else setting.default
        choices = setting.options if kind is str else None
        fit.add_argument(*flags, type=kind, choices=choices, help=f"for trisjfsc; by default {default}")

    predict = commands.add_parser("predict", help="score new rows with a saved model")
    predict.set_defaults(run=_predict)
    predict.add_argument("model", type=Path, metavar="MODEL")
    predict.add_argument("files", nargs="+", metavar="FILE", help="columns are matched by name")
    predict.add_argument("--sheet", help="the sheet of a workbook")
    predict.add_argument("-o", "--output", "--out", type=Path, help="a CSV file; by default, standard output")

    select = commands.add_parser("select", help="say which features are more than chance, and for which labels")
    select.set_defaults(run=_select)
    select.add_argument("files", nargs="+", metavar="FILE", help=FILES)
    _add_reading_options(select)
    select.add_argument(
        "--false-share",
        type=float,
        default=FALSE_SHARE,
        help=f"the false discoveries to accept; {FALSE_SHARE} by default",
    )
    select.add_argument("--seed", type=_whole(0), default=0, help="of the shuffles")
    select.add_argument("--jobs", type=_whole(1), help="processes; one by default")
    select.add_argument("-o", "--output", "--out", type=Path, help="a CSV file; by default, standard output")

    audit = commands.add_parser("audit", help="list the tags that look missing or extra, worst first")
    audit.set_defaults(run=_audit)
    audit.add_argument("files", nargs="+", metavar="FILE", help=FILES)
    _add_reading_options(audit)
    audit.add_argument("-o", "--output", "--out", type=Path, help="a CSV file; by default, standard output")
    audit.add_argument("--least-chance", type=_chance, help="list cells from this chance up, flagged or not")
    audit.add_argument("--seed", type=_whole(0), default=0)

    again = commands.add_parser("reproduce", help="make the paper's tables and figures again")
    again.set_defaults(run=_reproduce)
    again.add_argument("files", nargs="*", metavar="FILE", help="your own data, in place of the paper's sets")
    _add_reading_options(again)
    again.add_argument(
        "--sets",
        "--datasets",
        nargs="+",
        type=str.lower,
        choices=PAPER_SETS,
        metavar="SET",
        help=", ".join(PAPER_SETS),
    )
    again.add_argument("--methods", nargs="+", choices=METHODS, metavar="METHOD", help=", ".join(METHODS))
    again.add_argument("--studies", nargs="+", choices=STUDIES, metavar="STUDY", help=", ".join(STUDIES))
    again.add_argument("--splits", type=_whole(1), help="random splits; 10 by default")
    again.add_argument("--quick", action="store_true", help="Emotions, two splits and three noise levels")
    again.add_argument("--full-grids", action="store_true", help="search the paper's whole grids")
    again.add_argument("--tune-each-split", action="store_true", help="on large sets too")
    again.add_argument("--tune-each-noise", action="store_true", help="not only on clean rows")
    _add_engine_options(again, "reproduction")
    _add_benchmark(commands.add_parser("benchmark", help="compare your method with others, and write a paper's tables"))
    return parser


def _add_benchmark(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=_benchmark)
    add = command.add_argument
    add("files", nargs="*", metavar="FILE", help="files are one set if their names differ only as train and test do")
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add(
        "--sets", "--datasets", **several, type=str.lower, choices=PAPER_SETS, metavar="SET", help=", ".join(PAPER_SETS)
    )
    add(
        "--method",
        "--methods",
        **several,
        required=True,
        metavar="[TITLE=]METHOD",
        help=f"module:name or file.py:name of a function, class or estimator; or {', '.join(ALL_METHODS)}",
    )
    add("--top", **several, type=_whole(1), help="numbers of features to keep; without it, compare as predictors")
    add("--noise", **several, metavar="KIND:SHARES", help=f"as label:0,0.1,0.2; the kinds: {', '.join(NOISE_KINDS)}")
    add("--splits", type=_whole(1), default=10, help="10 by default")
    add("--split", choices=SPLITS, default="random", help="how the rows are divided")
    add("--seed", type=_whole(0), default=0, help="of the first split")
    add("--tune", action="store_true", help="search the grids of our methods, on training rows")
    add("--grid", **several, metavar="METHOD:ARGUMENT=VALUES", help="search these, as in RFS:gamma=0.1,1,10")
    add("--reference", metavar="METHOD", help="test the others against it; by default, the first")
    add("--figures", **several, choices=METRICS, metavar="METRIC", help=f"draw these: {', '.join(METRICS)}")
    _add_reading_options(command)
    _add_engine_options(command, "benchmark")


def _add_engine_options(command: argparse.ArgumentParser, folder: str) -> None:
    command.add_argument("--jobs", type=_whole(1), help="jobs at a time; by default one a core, or all a cluster takes")
    command.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    command.add_argument(
        "-o", "--output", "--out", type=Path, default=Path(folder), help="the folder to fill or resume"
    )


def _inspect(options: argparse.Namespace) -> None:
    data = _load(options)
    values, found = measures(data), findings(data)
    if options.json:
        numbers = {key: None if math.isnan(value) else value for key, value in values.items()}
        names = {"label_names": data.label_names, "roles": data.roles}
        print(json.dumps({"name": data.name, **numbers, "notes": data.notes, "findings": found, **names}, indent=2))
        return
    print(data.name)
    for key, measure in MEASURES.items():
        print(f"  {measure.title:<18}{values[key]:>10.7g}  {measure.meaning}")
    for heading, lines in (("Notes", data.notes), ("Findings", found)):
        if lines:
            print(heading, *lines, sep="\n  - ")


def _fit(options: argparse.Namespace) -> None:
    given = {each.name: value for each in ARGUMENTS if (value := getattr(options, each.name)) is not None}
    if given and options.method == "auto":
        raise DataError(f"The method auto chooses {', '.join(given)} itself. Use --method trisjfsc to set that.")
    check_output(options.output, MODEL_FILE, options.files)
    data = _load(options)
    for note in data.notes:
        print(note, file=sys.stderr)
    by_hand = given or options.method == "trisjfsc"
    model = Model.fit(data, _trisjfsc(data, given) if by_hand else AutoTriSJFSC(options.seed))
    save_model(model, options.output)
    print(
        f"Wrote {options.output}: {model.estimator}, fitted to {len(data.Y):,} rows.",
        stored_rows_notice(model),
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


def _predict(options: argparse.Namespace) -> None:
    model = load_model(options.model)
    table = csv_bytes(model.predictions(read_frame(*options.files, like=model.reading, sheet=options.sheet)))
    if options.output is None:
        sys.stdout.buffer.write(table)
        return
    check_output(options.output, PREDICTIONS_FILE, [options.model, *options.files])
    write_atomically(options.output, table)


def _select(options: argparse.Namespace) -> None:
    share = options.false_share
    check_false_share(share)
    if options.output:
        check_output(options.output, TABLE_FILE, options.files)
    data = _load(options)
    for note in data.notes:
        print(note, file=sys.stderr)
    with progress_bar(sys.stderr.isatty()) as progress:
        test = DecoyTest.of_data(data, options.seed)
        evidence = test.run(n_jobs=options.jobs, progress=lambda done, total: progress("shuffles", done, total))
    sentences = [evidence.sentence(label, share) for label in range(len(data.label_names))]
    print(evidence.summary(share), *sentences, sep="\n", file=sys.stdout if options.output else sys.stderr)
    table = csv_bytes(evidence.table(share))
    if options.output:
        write_atomically(options.output, table)
    else:
        sys.stdout.buffer.write(table)


def _audit(options: argparse.Namespace) -> None:
    if options.output is not None:
        check_output(options.output, AUDIT_FILE, options.files)
    data = _load(options)
    for note in data.notes:
        print(note, file=sys.stderr)
    with tqdm(total=1, bar_format="{l_bar}{bar}", leave=False, disable=None) as bar:
        audit = audit_labels(data, random_state=options.seed, progress=lambda done: bar.update(done - bar.n))
    table = csv_bytes(audit.table(options.least_chance).round({"chance": 3}))
    print(audit.report(), file=sys.stderr)
    if options.output is None:
        sys.stdout.buffer.write(table)
    else:
        write_atomically(options.output, table)


def _reproduce(options: argparse.Namespace) -> None:
    protocol = replace(
        QUICK if options.quick else Protocol(),
        **{key: getattr(options, key) for key in ("full_grids", "tune_each_split", "tune_each_noise")},
    ).narrowed(options.methods, options.studies, options.splits)
    keys = options.sets or ([] if options.files else ["emotions"] if options.quick else PAPER_SETS)
    sets = {key: paper_set(key) for key in keys}
    if options.files:
        own = _load(options)
        sets[f"{own.name} (your file)"] = own
    check_folder(options.output, REPRODUCTION_FILES, options.files)
    with _resumable(options.output), workers(options.jobs, options.scheduler) as pool, progress_bar() as progress:
        reproduction = reproduce(protocol, Runner(sets, Store(options.output / CELLS), progress, pool))
    write_folder(options.output, reproduction_files(reproduction), REPRODUCTION_FILES)
    print(f"Wrote {options.output / 'report.html'}, and the tables beside it.")


def _benchmark(options: argparse.Namespace) -> None:
    check_folder(options.output, PAPER_FILES, options.files)
    methods = command_words.methods(options.method)
    if options.reference not in (None, *methods):
        raise DataError(f"--reference must be one of the methods: {', '.join(methods)}.")
    grids = (dict.fromkeys(methods, OWN_GRID) if options.tune else {}) | command_words.grids(options.grid or [])
    noise = command_words.noises(options.noise or [])
    sets = {key: fetch(key) for key in options.sets or []}
    for name, files in command_words.files_by_set(options.files).items():
        sets[f"{name} (your file)" if name in sets else name] = data = _load(options, files)
        print(f"{name}: {len(data.Y):,} rows, from {', '.join(files)}", *data.notes, sep="\n  ", file=sys.stderr)
    same = {name: getattr(options, name) for name in ("top", "splits", "split", "seed", "jobs", "scheduler")}
    with _resumable(options.output):
        result = benchmark(methods, sets, noise=noise, grids=grids, folder=options.output, **same)
    reference = options.reference if options.reference in result.names else None  # it may have failed
    report = result.save(options.output, reference=reference, figures=options.figures)
    if result.runs.empty:
        raise DataError(f"Every method failed. {report} lists the errors.")
    print(f"Wrote {report}, and the tables and figures beside it.")


@contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    """Ctrl-C and SIGTERM end the workers, and say how to go on."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        print(f"trisjfsc: Stopped. {Store(folder / CELLS).how_to_resume}", file=sys.stderr)
        raise
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _add_reading_options(command: argparse.ArgumentParser) -> None:
    reading = command.add_argument_group("how the files are read")
    reading.add_argument("--labels", nargs="+", help=LABELS)
    reading.add_argument(
        "--roles",
        "--role",
        nargs="+",
        action="extend",
        metavar="COLUMN=ROLE",
        help=f"a role is one of {', '.join(CHOSEN_ROLES)}",
    )
    reading.add_argument("--key", metavar="COLUMN", help="rows that share it are one item, and tables are joined on it")
    reading.add_argument(
        "--label-values",
        nargs="+",
        action="extend",
        metavar="VALUE=MEANING",
        help="1 is present, 0 absent and ? unknown, as in R=1,S=0,-1=?; or nonzero, for counts",
    )
    reading.add_argument("--sheet", help="the sheet of a workbook")


def _load(options: argparse.Namespace, files: Sequence[str] = ()) -> Dataset:
    values = options.label_values
    meanings = {"1": 1, "0": 0, "?": None, "none": None, "unknown": None}
    if values and values != [NONZERO]:
        values = {value: meanings.get(word.lower(), word) for value, word in _pairs("--label-values", values).items()}
    with tqdm(bar_format="Reading. {desc}", leave=False, disable=None) as line:
        return load(
            *(files or options.files),
            labels=_label_choice(options.labels),
            roles=_pairs("--roles", options.roles or []),
            key=options.key,
            label_values=NONZERO if values == [NONZERO] else values,
            sheet=options.sheet,
            progress=line.set_description_str,
        )


def _pairs(option: str, words: list[str]) -> dict[str, str]:
    """From words such as a=x b=y, or a=x,b=y. A name may hold commas and equals signs itself."""
    pairs = {}
    for word in words:
        pieces = word.split(",") if all("=" in piece for piece in word.split(",")) else [word]
        for name, sign, value in (piece.rpartition("=") for piece in pieces):
            if not sign:
                raise DataError(f"{option} takes pairs with an equals sign, and {word!r} has none. See --help.")
            pairs[name.strip()] = value.strip()
    return pairs


def _label_choice(words: list[str] | None) -> int | list[str] | None:
    """Several words are names. One is a count, or names between commas, quoted as in CSV if need be."""
    if words is None or len(words) > 1:
        return words
    if re.fullmatch(r"[-+]?\d{1,9}", words[0]):
        return int(words[0])
    rows = csv.reader(words[0].splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name]


def _chance(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 1, not {text!r}")
    return float(text)


def _whole(least: int) -> Callable[[str], int]:
    def checked(text: str) -> int:
        if not (text.isdecimal() and int(text) >= least):
            raise argparse.ArgumentTypeError(f"must be a whole number of at least {least}, not {text!r}")
        return int(text)

    return checked
