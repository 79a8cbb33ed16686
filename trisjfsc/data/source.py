"""A file in memory, and its text."""

import re
import unicodedata
from dataclasses import dataclass, field

import chardet

from trisjfsc.data.errors import DataError

ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"),
]
_PLAIN_WORDS = re.compile(rb"(?:\A|[\1-?])[\1-~]{3,}(?:[\1-?]|\Z)")  # whole words and numbers in ASCII
_LONE_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80\xa0-\xbf](?![A-Za-z\x80-\xff])")  # as in £20
_DOUBLED_RETURN = re.compile(r"\r\r(?<!\r\r\r)\r*+\n")  # as Python's csv module writes into a text file on Windows


@dataclass(frozen=True)
class Source:
    """A file that is already in memory, such as an upload."""

    name: str
    content: bytes = field(repr=False)

    def text(self) -> str:
        """The content as text, with line feeds alone as line ends."""
        text = _DOUBLED_RETURN.sub("\n", self.decoded()[0]).replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text)

    def decoded(self) -> tuple[str, str]:
        """The characters as they stand, and their encoding."""
        encoding = chardet.detect(
            _letters(self.content), include_encodings=ENCODINGS, prefer_superset=True, compat_names=False
        )["encoding"]
        if encoding is None:
            raise DataError(f"{self.name} is damaged, or neither text nor a table in a known format. Save it as CSV.")
        try:
            return self.content.decode(encoding), encoding
        except UnicodeDecodeError:
            raise DataError(f"{self.name} is not text in one encoding that is read. Save it as UTF-8.") from None


def _letters(content: bytes) -> bytes:
    """chardet expects prose. A table's numbers would drown its few accented words, and a £ would pass for a letter."""
    words = _PLAIN_WORDS.sub(lambda run: b" " * (2 - len(run[0]) % 2), content, count=50_000)  # UTF-16 comes in pairs
    return _LONE_SIGN.sub(b" ", words[:1_000_000])
