"""One rater's labels, of several in a row: columns of their own, or an entry of a list."""

from trisjfsc.data.formats.grid import Grid, Span, spliced
from trisjfsc.data.schema.reading.ballots import entries_in, labels_key
from trisjfsc.review.corrected.cell_layout import bracketed
from trisjfsc.review.corrected.nested import field_span


class BallotGrid(Grid):
    """Each column that is asked for stands for one of these ``columns``, or for the labels of this ``entry`` in it."""

    def __init__(self, outer: Grid, columns: dict[str, str], entry: int | None) -> None:
        super().__init__(outer.part)
        self.outer, self.columns, self.entry = outer, columns, entry

    def get(self, line: int, column: str) -> str:
        text = self.outer.get(line, self.columns[column])
        return text[slice(*span)] if (span := self._span(text)) else "?"

    def set(self, line: int, column: str, text: str) -> None:
        own = self.columns[column]
        whole = self.outer.cells.get(line, {}).get(own, self.outer.get(line, own))
        if span := self._span(whole):
            self.outer.set(line, own, spliced(whole, [(span, text)]))

    def applied_to(self, content: bytes) -> bytes:
        return self.outer.applied_to(content)

    def _span(self, text: str) -> Span | None:
        if self.entry is None:
            return 0, len(text)
        if not (entries := entries_in(text)) or not (key := labels_key(entries[self.entry])):
            return None
        start, end = next(each for each in bracketed(text) if each.depth == 1).spans[self.entry]
        span = field_span(text[start:end], key)
        return span and (start + span[0], start + span[1])
