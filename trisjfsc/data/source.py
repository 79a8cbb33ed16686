"""A file in memory, and its text."""

import re
import unicodedata
from dataclasses import dataclass, field

import charset_normalizer

from trisjfsc.data.errors import DataError

FORMATS = "CSV, TSV, xlsx, JSON, Parquet, ARFF, NumPy, MATLAB .mat or LIBSVM"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DOUBLED_RETURN = re.compile(r"\r\r(?<!\r\r\r)\r*+\n")  # as Python's csv module writes into a text file on Windows


@dataclass(frozen=True)
class Source:
    """A file that is already in memory, such as an upload."""

    name: str
    content: bytes = field(repr=False)

    def text(self) -> str:
        """The content as text, with line feeds alone as line ends."""
        return self.decoded()[0]

    def decoded(self) -> tuple[str, str]:
        """That text, and the encoding that it was in."""
        matches = charset_normalizer.from_bytes(self.content, cp_isolation=ENCODINGS, threshold=10)
        # Its own ranking expects prose, and would read the UTF-8 minus signs of a table as Windows letters.
        match = min(matches, key=lambda match: match.encoding != "utf_8" or b"\0" in self.content, default=None)
        if match is None and b"\0" in self.content:
            raise DataError(f"{self.name} is neither text nor a table in a format that is read. Give {FORMATS}.")
        if match is None:
            raise DataError(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        text = _DOUBLED_RETURN.sub("\n", str(match)).replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text), match.encoding
