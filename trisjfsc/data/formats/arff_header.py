"""The header of an ARFF file, in the loose forms that Weka, MEKA and KEEL accept and liac-arff does not."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import arff

from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import MAX_COLUMNS, check_shape
from trisjfsc.data.spelling import quoted

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
TYPES = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "string", "date": "date"}
_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(.*)")
_TEXT = re.compile(rf"""(['"])[A-Za-z]:\\[^'"]*\\\1(?=\s*(,|$))|{QUOTED}""")  # a folder's path ends in a backslash
_ESCAPE = re.compile(r"""\\([\\'"%tnrbf]|[0-7]{1,3}|u[0-9a-f]{4})""")
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_VALUE_LIST = re.compile(rf"\{{((?:{QUOTED}|[^}}])*+)\}}\s*(%.*)?")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, string, date or nominal
    values: list[str] = field(default_factory=list)


@dataclass
class Header:
    relation: str = ""
    attributes: list[Attribute] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)  # KEEL's way to name the labels

    @property
    def labels(self) -> int | list[str] | None:
        option = re.search(r"""[\s:'"]-[Cc]\s*([-+]?\d{1,9})(?!\.?\d)""", f" {self.relation}")
        return self.outputs or (int(option[1]) if option else None) or None


def arff_quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def split_values(text: str) -> list[str | None] | dict[int, str | None]:
    """The values of a dense or a sparse row, with None for "?". Raises ValueError if it is malformed."""
    # liac-arff's row parser is called directly: its public reader cannot mix dense and sparse rows without
    # expanding every zero, and does not tell how many values a bad row has.
    try:
        return arff._parse_values(_TEXT.sub(_with_plain_backslashes, text) if "\\" in text else text)
    except (arff.ArffException, csv.Error) as error:
        raise ValueError(text) from error


def _with_plain_backslashes(value: re.Match[str]) -> str:
    """In a Windows path, and wherever one escapes nothing, backslashes are characters."""
    text = value[0]
    is_path = re.match(r"""['"][A-Za-z]:\\(?!\\)""", text) or "\\" in _ESCAPE.sub("", text)
    return re.sub(r"""\\(?!['"].)""", r"\\\\", text) if is_path else text


def read_header(name: str, lines: Iterator[tuple[int, str]]) -> Header:
    """Take numbered lines up to and including @data."""
    if not hasattr(arff, "_parse_values"):
        raise DataError(
            f"{name} cannot be read, as the unrelated package arff is installed in place of liac-arff. "
            "Run: pip uninstall arff, and then: pip install --force-reinstall liac-arff"
        )
    header = Header()
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        match keyword.lower().partition("%")[0]:
            case "@relation":
                header.relation = re.sub(rf"({QUOTED})|%.*", r"\1", rest)
            case "@attribute":
                header.attributes.append(_attribute(f"{name}, line {number}", _continued(rest, lines)))
                if len(header.attributes) > 10 * MAX_COLUMNS:  # short of that, go on to tell the true size
                    check_shape(name, 0, len(header.attributes))
            case "@outputs" | "@output":
                header.outputs = [output.strip(" '\"") for output in rest.split(",")]
            case "@inputs" | "@input":
                pass
            case "@data" if header.attributes:
                return header
            case _:
                raise DataError(
                    f"{name}, line {number}: {quoted(line)} does not belong here. An ARFF file has @relation, "
                    "then @attribute lines, then @data. Start a comment with %."
                )
    raise DataError(f"{name} has no @data line, so it has no rows. Check that the file is complete.")


def _continued(declaration: str, lines: Iterator[tuple[int, str]]) -> str:
    """A long list of values may run over several lines."""
    pieces = [declaration]
    if "{" in declaration and "}" not in declaration and declaration.endswith((",", "{")):
        for _, line in lines:
            if line.startswith("@"):
                break
            pieces.append(line)
            if "}" in line:
                break
    return " ".join(pieces)


def _attribute(place: str, declaration: str) -> Attribute:
    match = _ATTRIBUTE.fullmatch(declaration)
    name, kind = match.groups() if match else ("", "")
    if re.fullmatch(QUOTED, name):
        name = _unquoted(name)
    if (listed := _VALUE_LIST.fullmatch(kind)) and (values := _nominal_values(listed[1])):
        return Attribute(name, "nominal", values)
    word = re.split(r"[\s\[(%]", kind.lower(), maxsplit=1)[0]
    if word in TYPES:
        return Attribute(name, TYPES[word])
    remedy = {
        "hierarchical": "That is the Clus format, with all classes in one column: give each a {0,1} attribute.",
        "relational": "That is multi-instance data: give one row of features for each bag.",
    }.get(word, "Put a name that holds spaces in quotes.")
    raise DataError(
        f"{place}: attribute {quoted(name)} has the type {quoted(word if word.isalpha() else kind)}. The accepted "
        f"types are numeric, real, integer, string, date and a list of values such as {{0,1}}. {remedy}"
    )


def _nominal_values(text: str) -> list[str]:
    values = re.findall(rf"{QUOTED}|[^,\s][^,]*" if "," in text else rf"{QUOTED}|\S+", text)
    return list(dict.fromkeys(_unquoted(v) if re.fullmatch(QUOTED, v) else v.strip() for v in values))


def _unquoted(text: str) -> str:
    try:
        return split_values(text)[0] or ""
    except ValueError:
        return text[1:-1]
