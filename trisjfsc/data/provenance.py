"""Where the labels of a data set stand in the user's files, so that corrections can be written into those."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from trisjfsc.data.arrays import Ints
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part


@dataclass(frozen=True, eq=False)
class Provenance:
    """The places of the labels. Of tables that were joined by a key, only the one with the labels is described.

    Attributes:
        parts: The files or sheets, each with its bytes, its layout and the line of each of its rows.
        row_items: The item of each row of the parts, end to end, or −1 if it was left out. Merged rows share one.
        items: (n_rows,) the item of each row of the data set.
        label_columns: As `Part.columns` names them: one a label, or those for all. A name such as "meta.tags", if no
            part has it, is the field "tags" of the objects in column "meta".
        spellings: For tags, the label that each stands for, under every spelling that the cells use. For objects, that
            of each key, which differs from it if a feature has that name.
        files: All the files as they were given, before unpacking. Empty if a DataFrame was among them.
        digests: Of each DataFrame and each unpacked file.
        ballots: (n_cells, 3) if there are votes, for each rater's cell: its row among those of the parts, its place
            among the raters' columns or the entries of its list, and its ballot.
    """

    parts: tuple[Part, ...]
    row_items: Ints
    items: Ints
    label_columns: tuple[str, ...]
    spellings: dict[str, str] = field(default_factory=dict)
    files: tuple[Source, ...] = ()
    digests: tuple[str, ...] = ()
    ballots: Ints | None = None

    def first_places(self) -> tuple[NDArray[np.object_], Ints]:
        """The part's name and the line of each row of the data set. Of rows that were merged, the first counts."""
        items, firsts = np.unique(self.row_items, return_index=True)
        rows = firsts[np.searchsorted(items, self.items)]
        names = np.array([part.name for part in self.parts], dtype=object)
        lines = [part.lines for part in self.parts]
        return names.repeat(list(map(len, lines)))[rows], np.concatenate(lines)[rows]

    def take(self, rows: Ints) -> Self:
        return replace(self, items=self.items[rows])
