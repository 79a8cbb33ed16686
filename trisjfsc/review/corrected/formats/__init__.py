"""One way a format to read and rewrite single cells."""

from trisjfsc.data.provenance import Provenance
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.formats.arff import ArffGrid
from trisjfsc.review.corrected.formats.delimited import DelimitedGrid
from trisjfsc.review.corrected.formats.grid import Grid
from trisjfsc.review.corrected.formats.json_records import JsonGrid
from trisjfsc.review.corrected.formats.libsvm import LibsvmGrid
from trisjfsc.review.corrected.formats.matrices import matrix_grid
from trisjfsc.review.corrected.formats.nested import NestedGrid
from trisjfsc.review.corrected.formats.parquet import ParquetGrid
from trisjfsc.review.corrected.formats.xlsx import SheetGrid

_GRIDS: dict[str, type[Grid]] = {
    "arff": ArffGrid,
    "csv": DelimitedGrid,
    "json": JsonGrid,
    "jsonl": JsonGrid,
    "libsvm": LibsvmGrid,
    "parquet": ParquetGrid,
    "xlsx": SheetGrid,
}


def opened(part: Part, provenance: Provenance) -> Grid:
    if part.format not in _GRIDS or part.source is None:
        return matrix_grid(part, provenance)
    grid = _GRIDS[part.format](part, part.source)
    are_columns = part.format == "libsvm" or set(provenance.label_columns) <= set(part.columns)
    return grid if are_columns else NestedGrid(grid)
