"""Tags that stand side by side, one a cell, in columns such as tag1, tag2 and tag3."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.spelling import BLANK, as_text, is_missing, plain, truth

SEPARATOR = ";"  # between the tags of a row, once its cells are joined
NO_TAG = {"none", "nothing", "nil", "no label", "no labels", "no tag", "no tags", "none of the above", "unknown"}
SAMPLE_ROWS = 2000
MOST_SLIPS = 0.05  # of the rows with several tags, those that may give one twice


def are_tag_columns(frame: pd.DataFrame, meanings: Mapping[str, int | None]) -> bool:
    """Whether the columns draw on one stock of words, and a row takes each word once.

    Answers such as low, medium and high repeat within a row; and columns such as colour and size share no word.
    """
    if frame.shape[1] < 2 or not (frame.dtypes == "category").any():
        return False
    sample = frame.iloc[:: -(-len(frame) // SAMPLE_ROWS)]
    columns = [as_text(cells) for _, cells in sample.items()]
    words = {text: plain(text) for cells in columns for text in set(cells) if not is_filler(text, meanings)}
    tags = set(words.values())
    n_answers = sum(truth(tag) is not None or looks_numeric(tag) for tag in tags)
    if len(tags) < 2 or n_answers > len(tags) / 2 or tags <= set(map(plain, meanings)):
        return False
    rows = [[words[text] for text in row if text in words] for row in zip(*columns, strict=True)]
    homes = Counter(tag for cells in columns for tag in {words[text] for text in set(cells) if text in words})
    are_slips = [len(set(row)) < len(row) for row in rows if len(row) > 1]
    is_ranking = len({frozenset(row) for row in rows if row}) == 1
    return max(homes.values()) > 1 and sum(are_slips) <= MOST_SLIPS * len(are_slips) and not is_ranking


def is_filler(text: str, meanings: Mapping[str, int | None]) -> bool:
    """Whether a cell only takes up a place that the row has no tag for."""
    return (is_missing(text) or text.lower() in NO_TAG) and not meanings.get(text)


def joined_cells(cells: Sequence[str], meanings: Mapping[str, int | None]) -> str:
    """A row's tags as one cell would list them. Without any, its word for that stands, such as ? or none."""
    tags = SEPARATOR.join(text for text in cells if not is_filler(text, meanings))
    return tags or next((text for text in cells if text not in BLANK), "")


def spread_cell(text: str, n_columns: int, filler: str = "") -> list[str]:
    """A list of tags as so many cells. The last takes all for which there is no other room."""
    tags = text.split(SEPARATOR, n_columns - 1)
    return tags + [filler] * (n_columns - len(tags))
