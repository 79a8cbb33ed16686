"""Any text as LaTeX that prints it, under any engine and with no package."""

import re
import unicodedata
from itertools import groupby

from anyascii import anyascii
from pylatexenc.latexencode import unicode_to_latex

# Where the library's spelling would not do in a table, and the marks of our cells.
_OWN = {
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, these two would be read as arguments of the line break
    "*": "{*}",
    "±": r"$\pm$",
    "²": "$^2$",  # as text these two would take a bitmap font, which publishers refuse
    "†": r"$\dagger$",
    "▲": r"$\bullet$",
    "▼": r"$\circ$",
}
_LATIN_OR_GREEK = re.compile("[ -~À-ž\u0391-\u03a1\u03a3-\u03c9–]")
# LaTeX defines these, but only to raise an error unless other fonts are loaded: as for ą, ð, þ and ⊏.
_NOT_IN_DEFAULT_FONTS = re.compile(r"\\(k|dh|dj|ng|th|nument|sqsubset|sqsupset|leadsto)\b", re.IGNORECASE)
_SYMBOL = re.compile(r"\{?\\(ensuremath|text)")


def latex_text(text: str) -> str:
    """What pdfLaTeX has no letters for is transliterated there, and stays as it is for XeLaTeX and LuaLaTeX."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    parts = []
    for is_foreign, run in groupby(filter(str.isprintable, line), lambda character: _spelled(character) is None):
        letters = "".join(run)
        if is_foreign:
            parts.append(rf"{{\ifdefined\Umathchar {letters}\else {_transliterated(letters)}\fi}}")
        else:
            parts += [_spelled(character) or "" for character in letters]
    return re.sub(r"-(?=-)", "-{}", "".join(parts))  # or they would join as a dash


def _spelled(character: str) -> str | None:
    if character in _OWN:
        return _OWN[character]
    spelling = unicode_to_latex(character, unknown_char_warning=False)
    if not spelling.isascii() or _NOT_IN_DEFAULT_FONTS.search(spelling):
        return None
    if _LATIN_OR_GREEK.match(character):
        return spelling
    if not _SYMBOL.match(spelling):
        return None
    # Many symbols come from packages, and only the document can tell which it has loaded.
    for command in sorted(set(re.findall(r"\\[A-Za-z]+", spelling)) - {r"\ensuremath"}):
        spelling = rf"{{\ifdefined{command}{{{spelling}}}\else {_transliterated(character)}\fi}}"
    return spelling


def _transliterated(letters: str) -> str:
    return latex_text(anyascii(letters)) or "?"
