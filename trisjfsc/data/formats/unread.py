"""Files that hold no table that we read: what each is, and what to do instead."""

import re

from trisjfsc.data.errors import DataError
from trisjfsc.data.source import Source

_GIVE = "Give a table with a row for each example, such as a CSV file or a workbook"
UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old or password-locked Office file. If it holds a table, save that as plain xlsx or CSV",
    rb"Rar!": "a RAR archive. Unpack it first",
    rb"7z\xbc\xaf": "a 7z archive. Unpack it first",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive. Unpack it first",
    rb"(ARROW1|FEA1)\0": "an Arrow or Feather file. Save it as Parquet",
    rb"\x89HDF": "an HDF5 file. Save it as CSV",
    rb"SQLite format 3": "an SQLite database. Export the table as CSV",
    rb"RD[AX][23]\n|X\n\0\0\0|\$FL[23]|<stata_dta>": "a data file of R, SPSS or Stata. Export the table as CSV",
    rb"# Created by Octave|Octave-1-[LB]|# name: \w+\s+# type: ": "in Octave's own format. Save it with save -v7",
    rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html|head|meta|table)[\s>]": (
        "a web page, whatever its name says. If it shows your table, open it in a spreadsheet program and save it as "
        "xlsx or CSV. If it is a site's sign-in or preview page, download the file itself"
    ),
    rb"(\xef\xbb\xbf)?\s*<\?xml.{0,200}?<(ss:)?Workbook": "a workbook in the XML of Excel 2003. Save it as xlsx or CSV",
    rb"%PDF": f"a PDF, not a table. {_GIVE}",
    rb"\{\\rtf": f"a text document, not a table. {_GIVE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}": f"a picture, not a table. {_GIVE}",
    rb"RIFF....WEBP|\0...ftyp(hei|avif|mif1)|(<\?xml[^>]*>\s*)?<svg": f"a picture, not a table. {_GIVE}",
    rb"RIFF....(WAVE|AVI )|ID3[\2-\4]|OggS\0|fLaC\0|\0...ftyp": f"a sound or a film, not a table. {_GIVE}",
    rb"\x80[\2-\5]": "a pickle, which is never opened, as it could run code. Save the table as CSV or Parquet",
}


def refuse_unread(source: Source) -> None:
    for start, what in UNREAD.items():
        if re.match(start, source.content, re.DOTALL):
            raise DataError(f"{source.name} is {what}.")
