"""Tags in columns such as tag1, tag2 and tag3, offered as one list in the first of them."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from trisjfsc.data.formats.grid import Grid, GridView
from trisjfsc.data.schema.tag_columns import is_filler, joined_cells, spread_cell

N_EXAMPLES = 200  # rows that show what an unused cell holds


class SpreadGrid(GridView):
    def __init__(self, outer: Grid, columns: tuple[str, ...], meanings: Mapping[str, int | None]) -> None:
        super().__init__(outer)
        self.columns, self.meanings = columns, meanings

    def get(self, line: int, column: str) -> str:
        return joined_cells([self.outer.get(line, name) for name in self.columns], self.meanings)

    def set(self, line: int, column: str, text: str) -> None:
        if text != self.get(line, column):
            for name, cell in self._cells(text).items():
                self.outer.set(line, name, cell)

    def copy_row(self, line: int, column: str, text: str) -> None:
        self.outer.copies[line].append(self._cells(text))

    def delete_row(self, line: int, column: str, blank: str) -> None:
        for name, cell in self._cells(blank).items():
            self.outer.delete_row(line, name, cell)

    @property
    def is_changed(self) -> bool:
        return self.outer.is_changed

    @cached_property
    def _filler(self) -> str:
        cells = Counter(self.outer.get(line, self.columns[-1]) for line in self.part.lines[:N_EXAMPLES].tolist())
        return next((text for text, _ in cells.most_common() if is_filler(text, self.meanings)), "")

    def _cells(self, text: str) -> dict[str, str]:
        """In a row without tags, a filler such as NA would say that they are unknown."""
        cells = spread_cell(text, len(self.columns), self._filler if text else "")
        return dict(zip(self.columns, cells, strict=True))
