"""The sidebar's settings in the page address.

Streamlit's own binding leaves defaults out of the address, and ours depend on the data. So the address is
read once, on arrival, and written whole.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from trisjfsc.data import PAPER_SETS
from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.settings import SOLVERS
from trisjfsc.model.grid import GRID
from trisjfsc.tuning.splits import SPLITS

UPLOAD = "upload"
# These keys and values stand in users' links, so they must keep their meaning. The first value is the default.
OPTIONS: dict[str, Sequence[Any]] = {
    "data": ["demo", "digits", "regions", *PAPER_SETS, UPLOAD],
    "noise": list(NOISE_KINDS),
    "share": [step / 100 for step in range(51)],
    "size": [step / 20 for step in range(1, 21)],
    "mu1": list(GRID),
    "mu2": list(GRID),
    "lambda1": list(GRID),
    "lambda2": [0.0, *GRID],
    "seed": range(1_000_000),
    "solver": list(SOLVERS),
    "k": range(1, 31),
    "split": list(SPLITS),
    "unknown": ["keep", "absent"],
}
DEFAULTS = {key: options[0] for key, options in OPTIONS.items()} | {"size": 0.5, "k": 5}
FILE_KEYS = ("file", "labels")  # of an upload: its files' names, and the label columns if the user chose them


def read_address() -> tuple[dict[str, Any], list[str]]:
    """The settings that the address holds, and a note for each that could not be taken as written."""
    values, notes = {}, []
    for key in OPTIONS.keys() & st.query_params.keys():
        text = st.query_params[key]
        value = _nearest(text, OPTIONS[key])
        if value is None:
            notes.append(f"The link's {key}={text} is not a possible setting, and was left out.")
            continue
        values[key] = value
        if not isinstance(value, str) and value != float(text):
            notes.append(f"The link's {key}={text} lies between the steps of its control; {value:g} is used.")
    return values, sorted(notes)


def write_address(origin: Origin) -> None:
    wanted = {key: [_spelled(st.session_state[key])] for key in OPTIONS}
    wanted |= {"file": list(origin.files), "labels": list(origin.labels)}
    changed = {key: texts for key, texts in wanted.items() if st.query_params.get_all(key) != texts}
    for key in [key for key, texts in changed.items() if not texts]:
        del st.query_params[key], changed[key]
    if changed:
        st.query_params.update(changed)


def _nearest(text: str, options: Sequence[Any]) -> Any:
    if isinstance(options[0], str):
        return text.lower() if text.lower() in options else None
    with suppress(ValueError):
        number = float(text)
        if options[0] <= number <= options[-1]:
            return round(number) if isinstance(options, range) else min(options, key=lambda o: abs(o - number))
    return None


def _spelled(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
