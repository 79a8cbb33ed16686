"""Numbers as people write them: with decimal commas, grouped digits, a unit or an accountant's minus."""

import re
import unicodedata
from typing import NamedTuple

_CURRENCY = "$€£¥₹"
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>[{_CURRENCY}]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}(?!\d)))*+)(?P<exponent>[eE][-+]?\d+)?(?P<last_sign>-?)"
    rf" ?(?P<unit>(?:[%‰°{_CURRENCY}]|[^\W\d_])(?:[^\W\d_]|[/°]){{0,5}}(?:(?<=m)[23])?)?",
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"),
}
_SIGNS = str.maketrans("−–‐’", "---'")


class Numeral(NamedTuple):
    """A text's value under each decimal mark that can explain it, and its unit."""

    values: dict[str, float]
    unit: str


def numeral(text: str) -> Numeral | None:
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if not (match := _WRITTEN.fullmatch(text)):
        return None
    sign = match["sign"] + match["late_sign"] + match["last_sign"]
    values = {}
    for mark, pattern in _DIGITS.items():
        if len(sign) < 2 and pattern.fullmatch(match["digits"]):
            digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".")
            values[mark] = float(sign + digits + (match["exponent"] or ""))
    return Numeral(values, match["currency"] + (match["unit"] or "")) if values else None


def looks_numeric(text: str) -> bool:
    return numeral(text) is not None
