"""The user's own files, with only the corrected labels rewritten.

With no correction, a file comes back byte for byte. Several come back in one zip, and packed ones are packed again.

- **Text formats.** The characters of the cell change. Separator, decimal mark, quoting, encoding, line ends, titles and
  comments stay. A tag such as `@home` gets an apostrophe only if the other cells of its column have one.
- **Workbooks.** The cell changes in the sheet's XML, so other sheets, formats and charts stay. Merged cells part where
  they come to differ. A row is blanked, not deleted. New rows go below the table, with values in place of formulas, and
  the ranges that span the table take them in. A formula that depends on a changed cell loses its stored result; until a
  spreadsheet program has saved the file, other programs see an empty cell. Pivot tables refresh on opening.
- **Parquet, NumPy and MATLAB.** The column or array is stored anew, with its type. If a Parquet file has both INT96 and
  64-bit timestamps, all come back in 64 bits.

| Where the labels are | What changes |
|---|---|
| A column a label | It takes its column's word for yes or no. Among counts, a new label is 1. |
| Tags in a cell | Kept tags keep their spelling, order and score. An added one is copied from another row. |
| One tag a cell | The tags close up. If they outnumber the columns, the last holds several, as `cat;dog`. |
| One row a tag | A row takes the new tag, or is copied or deleted. An item without tags keeps one, with a blank. |
| A question both joined and split | The option's own cell, and the joined list |
| A row for each item and tag, with a yes or no | That yes or no. A tag that had no row gets one. |
| Several raters | The cell of each rater who voted otherwise |
| A row that skipped the question | It gets the new label. A row that loses its last label looks skipped. |

The result is read back, and must give exactly the wanted labels. It is refused if a label comes from a formula; if a
list of tags or a LIBSVM row would have to say that one label is unknown; if a column would lose its last "no", and its
blanks thereby change their meaning; or if a Parquet column could not be written back unchanged: an ENUM, an INTERVAL,
or INT96 with both nanoseconds and years outside 1678 to 2261.
"""

from trisjfsc.review.corrected.correction import CorrectedFile, corrected_file

__all__ = ["CorrectedFile", "corrected_file"]
