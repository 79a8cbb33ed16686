"""A file in memory, and its text."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

import chardet

from trisjfsc.data.errors import DataError

CODE_PAGES = {
    **{"cp1250": "Central European", "cp1251": "Cyrillic", "cp1252": "Western European", "cp1253": "Greek"},
    **{"cp1255": "Hebrew", "cp1256": "Arabic", "cp932": "Japanese", "cp949": "Korean"},
    **{"cp950": "traditional Chinese", "gb18030": "simplified Chinese"},
}
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *CODE_PAGES]
_PLAIN_WORDS = re.compile(rb"(?:\A|[\1-?])[\1-~]{3,}(?:[\1-?]|\Z)")  # whole words and numbers in ASCII
_LONE_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80\xa0-\xbf](?![A-Za-z\x80-\xff])")  # as in £20
_DOUBLED_RETURN = re.compile(r"\r\r(?<!\r\r\r)\r*+\n")  # as Python's csv module writes into a text file on Windows


@dataclass(frozen=True)
class Source:
    """A file that is already in memory, such as an upload.

    Attributes:
        name: With its ending. It is shown in messages, and tells training from test parts.
        content: The bytes.
    """

    name: str
    content: bytes = field(repr=False)

    @cached_property
    def encoding(self) -> str | None:
        """As chardet finds it; None if the content is no text."""
        found = chardet.detect(
            _letters(self.content), include_encodings=ENCODINGS, prefer_superset=True, compat_names=False
        )["encoding"]
        return "utf-8" if found in CODE_PAGES and self.content.isascii() else found  # a correction may add any letter

    def text(self) -> str:
        """The content as text, with line feeds alone as line ends."""
        if "\r" in (text := self.decoded()[0]):
            text = _DOUBLED_RETURN.sub("\n", text).replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text)

    def decoded(self) -> tuple[str, str]:
        """The characters as they stand, and their encoding."""
        if (encoding := self.encoding) is None:
            raise DataError(f"{self.name} is damaged, or neither text nor a table in a known format. Save it as CSV.")
        try:
            return self.content.decode(encoding), encoding
        except UnicodeDecodeError:
            raise DataError(f"{self.name} is not text in one encoding that is read. Save it as UTF-8.") from None


def _letters(content: bytes) -> bytes:
    """chardet expects prose. A table's numbers would drown its few accented words, and a £ would pass for a letter."""
    content = content[:100_000] if content.isascii() else content
    words = _PLAIN_WORDS.sub(lambda run: b" " * (2 - len(run[0]) % 2), content, count=50_000)  # UTF-16 comes in pairs
    return _LONE_SIGN.sub(b" ", words[:1_000_000])
