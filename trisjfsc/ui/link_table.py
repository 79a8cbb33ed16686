"""The keys of an address that every page shares, and how a value is spelled there.

Keys and values stand in users' links, so they must keep their meaning.

| Keys | Hold |
|---|---|
| `data`, `unknown` | The data set, and what is done with unknown labels |
| `noise`, `share`, `size`, `seed`, `split` | The split and its noise |
| `mu1`, `mu2`, `lambda1`, `lambda2`, `solver`, `k`, `weights` | The fit |
| `file`, `digest` | An upload's file names, and eight digits of a hash of each. The link holds none of the rows. |
| `choices` | `2:` and the arguments of `load` as JSON. Version 1 lacks `skipped` and `shapes`. |
| `schema` | The packed `Schema`, which names the columns |
| `commonest` | How many labels of a long tail are in use. A link that has parameters, but not this, uses all. |
| `probs`, `probs_digest` | The name and hash of a file of the user's own probabilities |
| `points` | The Playground's points, if they are the data |
| `search` | The parameters before and after the last **Find good settings** |
| `pin`, `path`, `view` and others | The page's own controls, where they are not at their defaults |

A value between two steps of a slider goes to the nearer one. An impossible one is left out, with a note. A link with
parameters but no `data` opens the planted demo.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from trisjfsc.data import PAPER_SETS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS

UPLOAD, DRAWN = "upload", "playground"
_DATA_OPTIONS = {
    "data": ["kiosk", "demo", "digits", "regions", "rainbows", *PAPER_SETS, UPLOAD, DRAWN],
    "unknown": ["keep", "absent"],
}
OPTIONS: dict[str, Sequence[Any]] = _DATA_OPTIONS | {key: setting.options for key, setting in SETTINGS.items()}
DEFAULTS = {key: options[0] for key, options in _DATA_OPTIONS.items()} | {
    key: setting.default for key, setting in SETTINGS.items()
}
SUITED = (*PARAMETERS, "weights")  # where the address lacks them, they are chosen to suit the data
# These say more of the data, and go with it.
OF_DATA = ("file", "digest", "choices", "schema", "commonest", "points", "search", "probs", "probs_digest")
SHARED = (*OPTIONS, *OF_DATA)  # any other key belongs to one page

Options: TypeAlias = Sequence[Any] | Mapping[Any, str]  # a mapping gives each value's text in a link


def read_settings(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The sidebar's values in a query, and a note for each that could not be taken as written."""
    values, notes = {}, []
    for key in OPTIONS.keys() & query.keys():
        text = query[key]
        value = parsed(text, OPTIONS[key])
        if value is None:
            notes.append(left_out(key, text))
            continue
        values[key] = value
        if _is_number(value) and value != _number(text):
            notes.append(f"The link's {key}={text} lies between the steps of its control; {value:g} is used.")
    return values, sorted(notes)


def left_out(key: str, text: str) -> str:
    return f"The link's {key}={text} is not a possible setting, and was left out."


def parsed(text: str, options: Options) -> Any:
    """The option that a link's text stands for, or the nearest one if they are numbers; else None."""
    if isinstance(options, range) or (not isinstance(options, Mapping) and all(map(_is_number, options))):
        with suppress(ValueError, IndexError):
            number = _number(text)
            if options[0] <= number <= options[-1]:
                return round(number) if isinstance(options, range) else min(options, key=lambda o: abs(o - number))
        return None
    by_text = {spelled(value, options): value for value in options}
    return by_text.get(text, by_text.get(text.lower()))


def spelled(value: object, options: Options = ()) -> str:
    """A value as it stands in a link."""
    if isinstance(options, Mapping):
        return options[value]
    return f"{value:g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _number(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
