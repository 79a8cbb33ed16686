"""Numbers as people write them: with decimal commas, grouped digits, a unit or an accountant's minus."""

import re
import unicodedata
from typing import NamedTuple

_CURRENCY = "$€£¥₹"
CURRENCY_CODES = (
    *("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "INR", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF"),
    *("BRL", "MXN", "ZAR", "SGD", "HKD", "KRW", "AED", "US$", "R$", "A$", "C$"),
)
CURRENCIES = (*CURRENCY_CODES, *_CURRENCY)
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>(?:{'|'.join(map(re.escape, CURRENCIES))})?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}(?!\d)))*+)(?P<exponent>[eE][-+]?\d+)?(?P<last_sign>-?)"
    rf" ?(?P<unit>(?:[%‰°{_CURRENCY}]|[^\W\d_])(?:[^\W\d_]|[/°]){{0,5}}(?:(?<=m)[23])?)?",
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"),
}
_BRACKETED = re.compile(r"(\D{0,4})\((.*)\)")  # as in $ (12.50)
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_SIGNS = str.maketrans("−–‐’", "---'")


class Numeral(NamedTuple):
    """A text's value under each decimal mark that can explain it, and its unit."""

    values: dict[str, float]
    unit: str


def numeral(text: str) -> Numeral | None:
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.endswith(")") and (bracketed := _BRACKETED.fullmatch(text)):
        text = f"-{bracketed[1]}{bracketed[2]}"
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
    return bool(PLAIN_NUMBER.fullmatch(text) or numeral(text))
