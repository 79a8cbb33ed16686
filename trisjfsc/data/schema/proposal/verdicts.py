"""Tables with a row for each item and tag, in which another column says whether the tag applies."""

import re
from collections.abc import Collection

import pandas as pd

from trisjfsc.data.schema.columns import spellings
from trisjfsc.data.schema.keys import item_numbers
from trisjfsc.data.schema.printed import opens_like_structure
from trisjfsc.data.schema.proposal.bookkeeping import names_rows, words_a_cell
from trisjfsc.data.schema.reading.ballots import verdict_of
from trisjfsc.data.schema.roles import ID_NAME, RATER_NAME
from trisjfsc.data.schema.tag_cells import SEPARATORS
from trisjfsc.data.spelling import is_missing

_SAYS_WHETHER = re.compile(r"(is[\W_]?)?(value|answer|applies|present|verdict|response|selected|checked|vote)", re.I)


def proposed_verdict(frame: pd.DataFrame, tags: str, given: Collection[str] = ()) -> tuple[str, str | None] | None:
    """The column of verdicts on the ``tags``, and the one that tells the items apart, if they repeat."""
    names = [name for name in frame.columns[:200] if name != tags and name not in given]
    verdicts = [name for name in filter(_SAYS_WHETHER.fullmatch, names) if _holds_verdicts(frame[name])]
    if not verdicts or any(opens_like_structure(t) or re.search(f"[{SEPARATORS}]", t) for t in spellings(frame[tags])):
        return None
    raters = list(filter(RATER_NAME.search, names))
    for name in names:
        if name not in raters and (
            ID_NAME.search(name) or names_rows(name, frame[name]) or words_a_cell(name, frame[name]) > 3
        ):
            rows = frame[[tags, *raters]].assign(**{name: (items := item_numbers(frame, name))})
            if items.max() + 1 < 0.9 * len(frame) and rows.duplicated().mean() <= 0.05:
                return verdicts[0], name
    return (verdicts[0], None) if "accept" in spellings(frame[verdicts[0]]) else None


def _holds_verdicts(column: pd.Series) -> bool:
    said = [verdict_of(text) for text in spellings(column, 8) if not is_missing(text) and text != "ignore"]
    return set(said) == {0, 1}
