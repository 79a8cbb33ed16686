"""Lists, sets and objects as Python, NumPy, JSON, R or a database prints them. Nothing is evaluated."""

import json
import re
from contextlib import suppress
from typing import TypeAlias

from trisjfsc.data.spelling import without_half_letters

Value: TypeAlias = "str | list[Value] | dict[str, Value] | None"

MAX_DEPTH = 20
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_COLLECTION = r"(?:np\.|numpy\.)?array|ARRAY|Index|c|list|tuple|set|frozenset|dict_keys|Counter|OrderedDict"
_OPENER = re.compile(rf"(?P<name>{_COLLECTION})?(?P<bracket>[\[{{(])")
_SCALAR_CALL = re.compile(r"(?:np\.|numpy\.)\w+\(|Decimal\(")
_R_EMPTY = re.compile(r"(character|integer|numeric|logical)\(0\)")
# A quotation mark closes its text only before a space or a sign, so that the one in 'children's' does not.
_STRING = re.compile(r"""[ubr]?(['"])((?:\\.|\1\1(?=\w)|.)*?)\1(?=[\s,;:=)\]}]|$)""", re.DOTALL)
_BARE = re.compile(r"(?:(?! -> )[^,\[\]{}()=:]|\([^()]*\)|\[[^\[\]]*\]|(?<=\d):(?=\d\d)|:(?=[^\W\d]\w*(?![^,\]})])))+")
_BARE_IN_LIST = re.compile(r"(?:[^,\[\]{}()]|\([^()]*\)|\[[^\[\]]*\])+")
_PAIR_SIGN = re.compile(r"\s*(=>|->|=|:)\s*")
_GAP = re.compile(r"[\s,;]*")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|.)", re.DOTALL)
_ENTRY = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|true|false|nan|\.\.\.", re.IGNORECASE)
_NULLS = {"None", "null", "NULL", "nil", "nan", "NaN", "<NA>", "np.nan"}
_ARGUMENTS = {"dtype", "shape"}
_HSTORE = re.compile(r'"[^"]*"\s*=>')
_PRINTED_TWICE = re.compile(r'"[\[{](?:[^"\\]|\\.)*+(?<=[\]}])"')  # as JSON text inside JSON


def opens_like_structure(text: str) -> bool:
    return bool(
        _OPENER.match(text) or _R_EMPTY.fullmatch(text) or _HSTORE.match(text) or _PRINTED_TWICE.fullmatch(text)
    )


def structure(text: str) -> list[Value] | dict[str, Value] | None:
    """The list or the object that a cell prints, with all its scalars as text. None if it prints neither."""
    if not opens_like_structure(text):
        return None
    if _PRINTED_TWICE.fullmatch(text):
        return structure(re.sub(r'\\([\\"])', r"\1", text[1:-1]))
    text = without_half_letters(text)
    text = f"{{{text}}}" if _HSTORE.match(text) else re.sub(r"::\w+\[\]$", "", text)
    with suppress(ValueError, RecursionError):
        value = _as_texts(json.loads(text, parse_int=str, parse_float=str, parse_constant=str), 0)
        return None if isinstance(value, str) else value
    with suppress(ValueError):
        value, end = _value(text, 0, 0, _BARE)
        return value if end == len(text) and not isinstance(value, str) else None
    return None


def _as_texts(value: object, depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(value, list):
        return [item if type(item) is str else _as_texts(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {key: _as_texts(item, depth + 1) for key, item in value.items()}
    return None if value is None else str(value)


def _value(text: str, at: int, depth: int, bare: re.Pattern[str]) -> tuple[Value, int]:
    """The value that starts at a place, and the place after it. Raises ValueError if there is none."""
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if match := _R_EMPTY.match(text, at):
        return [], match.end()
    if match := _OPENER.match(text, at):
        return _collection(text, match, depth)
    if match := _SCALAR_CALL.match(text, at):
        value, end = _value(text, match.end(), depth + 1, bare)
        return value, text.index(")", end) + 1
    if match := _STRING.match(text, at):
        string = _ESCAPE.sub(_unescaped, match[2].replace(match[1] * 2, match[1]))
        return string.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), match.end()  # joins escaped pairs
    if text[at : at + 1] in "'\"" or not (match := bare.match(text, at)):
        raise ValueError("no value")
    word = re.sub(r"^np\.(True|False)_$|^(\d+)L$", r"\1\2", match[0].strip())
    return None if word in _NULLS else word, match.end()


def _collection(text: str, opener: re.Match[str], depth: int) -> tuple[Value, int]:
    closer, at = _CLOSERS[opener["bracket"]], opener.end()
    bare = _BARE_IN_LIST if closer == "]" else _BARE
    items: list[Value] = []
    pairs: dict[str, Value] = {}
    while not text.startswith(closer, at := _after_gap(text, at)):
        is_quoted = _STRING.match(text, at)
        item, at = _value(text, at, depth + 1, bare)
        if (sign := _PAIR_SIGN.match(text, at)) and isinstance(item, str):
            pairs[item], at = _value(text, sign.end(), depth + 1, bare)
        elif isinstance(item, str) and not is_quoted and all(map(_ENTRY.fullmatch, item.split() or [""])):
            items += item.split()  # NumPy prints no commas
        else:
            items.append(item)
    if opener["name"]:
        pairs = {key: value for key, value in pairs.items() if key not in _ARGUMENTS}
        if len(items) == 1 and isinstance(items[0], list | dict):
            return items[0], at + 1
    if items and pairs:
        raise ValueError("neither a list nor an object")
    return pairs or items, at + 1


def _after_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t", "r": "\r"}.get(code, code)
