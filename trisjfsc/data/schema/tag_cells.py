"""The tags in cells such as "cat;dog", "['cat', 'dog']" or {"cat": true}."""

import csv
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.printed import Value, opens_like_structure, structure
from trisjfsc.data.spelling import BLANK, is_missing, plain, spelling_key, truth

# A cell's entries in order, or its names with their values. None if it opens a list that cannot be read.
Content: TypeAlias = list[str] | dict[str, str] | None
Printed: TypeAlias = dict[str, list[Value] | dict[str, Value] | None]  # by cell; None for a broken one

# Cells such as cat;dog and cat:1;dog:0 and <cat><dog> and ['cat', 'dog'].
STYLES = PLAIN, SCORED, MARKED, PRINTED = "plain", "scored", "marked", "printed"
SEPARATORS = ";|\n,\t、，；"
WEAK_SEPARATORS = (" ", "/", "+")  # these stand inside tags too, as in "science fiction"
FAINT_SEPARATORS = ("&", " and ", ":", "-", "_", "^", "~", "·", "•", "\\")  # and these mostly do
ALL_SEPARATORS = ("", "#", *SEPARATORS, *WEAK_SEPARATORS, *FAINT_SEPARATORS)
MAX_ANSWERS = 200
MOST_PIECES = 40  # of one tag
LIST_KEYS = ("choices", "labels", "tags", "accept", "cats", "taxonomy", "result", "annotations", "value", "label")
NAME_KEYS = ("name", "label", "tag", "tag_name", "class", "category", "title", "display_name", "value", "text", "id")
VALUE_KEYS = ("present", "selected", "checked", "value", "score", "confidence", "probability", "on")
_HASH = re.compile(r";?#(?=[^#\s])")  # not the one that ends C#
_MARKED = re.compile(r"(<[^<>]+>)+|(__label__\S+\s*)+")  # as Stack Exchange and fastText write tags
ANSWER = r"\s*[:=]\s*([01]|\d*\.\d+|(?i:true|false|yes|no))(?![\w.])"  # after its tag, as in cat:1;dog:0
_ANSWERED = re.compile(rf"([^:=]*[^:=\s]){ANSWER}")
_CALL = re.compile(r"([A-Za-z]+)\(.*\)", re.DOTALL)
_QUOTED_TAGS = re.compile(r"""(['"]).*\1""", re.DOTALL)


class Split(NamedTuple):
    separator: str  # "" if the cells have none, or none but the commas of printed lists
    contents: list[Content]
    style: str


def split_tags(
    texts: list[str], separator: str | None = None, known: Collection[str] = ()
) -> tuple[str, list[list[str]]]:
    """The separator of some distinct cells, or "" if they have none, and the tags in each."""
    separator, contents, style = cell_contents(texts, separator, known=known)
    return separator or ("" if style == PLAIN else ","), [
        [tag for tag in content or [] if tag and not (isinstance(content, dict) and truth(content[tag]) == 0)]
        for content in contents
    ]


def distinct_tags(lists: list[list[str]]) -> list[str]:
    """Sorted, and each as it is first spelled."""
    spellings = {plain(tag): tag for tags in reversed(lists) for tag in tags}
    return [spellings[key] for key in sorted(spellings)]


def cell_contents(
    texts: list[str], separator: str | None = None, style: str | None = None, known: Collection[str] = ()
) -> Split:
    """What each of some distinct cells holds. A null entry is "". The separator and style are guessed, unless given.

    A cell is cut into the ``known`` tags if it can be, whichever separators stand between and inside them.
    """
    texts = ["" if text in BLANK else text for text in texts]
    found, printed = _printed_cells(texts, style)
    held: dict[str, Content] = {text: [text] if text else [] for text in texts}
    held |= {text: None if value is None else _content(value) for text, value in printed.items()}
    lone = {text: content[0] for text, content in held.items() if isinstance(content, list) and len(content) == 1}
    # Brackets around one bare entry may hold another separator, as in [cat;dog].
    if style is None and any(
        re.search("""['",:=]|^\\w""", text) or (held[text] != [] and text not in lone) for text in printed
    ):
        separator = ""
    separator = _separator([lone.get(text, "") for text in texts]) if separator is None else separator
    if separator or not printed:
        held |= {text: _split(tag, separator) for text, tag in lone.items()}
    contents = [held[text] for text in texts]
    if style == SCORED or (style is None and not printed):
        answers = [_answers(content or []) for content in contents]
        if style == SCORED or _are_scored(answers):
            contents = [tags if each is None else each for each, tags in zip(answers, contents, strict=True)]
            return Split(separator, contents, SCORED)
    plain_cells = [text for text in lone if separator or text not in printed]
    if known:
        cut = _known_cutter(known, separator)
        held |= {text: cut(lone[text], list(held[text] or [])) for text in plain_cells}
    else:
        tags = {tag for content in contents for tag in content or []}
        held |= {text: _resplit(held[text] or [], tags) for text in plain_cells}
    return Split(separator, [held[text] for text in texts], found)


def holds_several_answers(texts: list[str]) -> bool:
    """Whether some distinct cells are lists, or few answers in many combinations, as "car, bicycle" is."""
    texts = [text for text in texts if not is_missing(text)]
    if not any(opens_like_structure(text) or re.search(f"[{SEPARATORS}]", text) for text in texts):
        return False
    if np.mean([len(text) for text in texts]) > 500 or all(map(looks_numeric, texts)):
        return False
    lists = split_tags(texts)[1]
    n_tags, sizes = len({tag for tags in lists for tag in tags}), set(map(len, lists))
    if len(_printed_cells(texts)[1]) > len(texts) / 2:
        return max(sizes) > 1 and n_tags <= MAX_ANSWERS
    return len(sizes) > 1 and n_tags < len(texts) and n_tags <= MAX_ANSWERS  # "Smith, Ann" always has two parts


def _printed_cells(texts: list[str], style: str | None = None) -> tuple[str, Printed]:
    """The style, and the cells that print a list or an object. "(no genre)" among tags is neither."""
    given = [text for text in texts if text]
    if style == MARKED or (style is None and given and all(map(_MARKED.fullmatch, given))):
        marked = filter(_MARKED.fullmatch, given)
        return MARKED, {text: re.findall(r"(?<=<)[^<>]+|(?<=__label__)\S+", text) for text in marked}
    if style in (PLAIN, SCORED):
        return style, {}
    values = {text: structure(text) for text in given if opens_like_structure(text)}
    is_plainly = any(value is not None and re.search("['\",]|^..$", text) for text, value in values.items())
    if style or is_plainly or sum(value is not None for value in values.values()) > len(given) / 2:
        return PRINTED, values
    callers = {call[1] if (call := _CALL.fullmatch(text)) else None for text in given}
    if len(callers) == 1 and None not in callers and any("," in text for text in given):
        return PRINTED, dict.fromkeys(given)  # as in List(cat, dog): split at its commas, it would give false tags
    return PLAIN, {}


def _content(value: list[Value] | dict[str, Value]) -> list[str] | dict[str, str]:
    if isinstance(value, dict):
        return _object_content(value)
    if not any(isinstance(item, list | dict) for item in value):
        return [_text(item) for item in value]
    if len(value) == 1 and isinstance(value[0], list) and not _is_scored(value[0]):
        return _content(value[0])
    parts = [_item_content(item) for item in value]
    if all(isinstance(part, dict) for part in parts):
        return {name: score for part in parts if isinstance(part, dict) for name, score in part.items()}
    return [tag for part in parts for tag in part]


def _object_content(value: dict[str, Value]) -> list[str] | dict[str, str]:
    """An object either wraps the tags, as {"choices": […]} does, or has them as its keys."""
    for key in LIST_KEYS:
        if isinstance(inner := value.get(key), list | dict):
            return _content(inner)
    if value and all(isinstance(inner, list) for inner in value.values()):
        return _content([item for inner in value.values() if isinstance(inner, list) for item in inner])
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if (
        len(objects) == 1
        and len(objects[0]) > 1
        and all(_text(each) in ("True", "False") for each in objects[0].values())
    ):
        return _object_content(objects[0])  # a form's field, with a box for each option
    if len(value) == 1 and (key := next(iter(value))) in LIST_KEYS + NAME_KEYS:
        tag = _text(value[key])
        if truth(tag) is None and not looks_numeric(tag):
            return [tag]
    return {key.strip(): _score(inner) if isinstance(inner, dict) else _text(inner) for key, inner in value.items()}


def _item_content(item: Value) -> list[str] | dict[str, str]:
    """One entry of a list: a tag, a (tag, score) pair, or a record such as {"id": 16, "name": "Drama"}."""
    if isinstance(item, list):
        return {_text(item[0]): _text(item[1])} if _is_scored(item) else _content(item)
    if not isinstance(item, dict):
        return [_text(item)]
    fields = {key.lower(): value for key, value in item.items()}
    name = next((key for key in NAME_KEYS if isinstance(fields.get(key), str)), None)
    if name is None or any(isinstance(fields.get(key), list | dict) for key in LIST_KEYS):
        return _object_content(item)
    tag = _text(fields.pop(name))
    return {tag: score} if (score := _score(fields)) else [tag]


def _is_scored(pair: list[Value]) -> bool:
    if len(pair) != 2 or not all(isinstance(item, str) for item in pair):
        return False
    return [looks_numeric(_text(item)) or truth(_text(item)) is not None for item in pair] == [False, True]


def _score(record: dict[str, Value]) -> str:
    return next((_text(record[key]) for key in VALUE_KEYS if key in record), "")


def _text(value: Value) -> str:
    return value.strip() if isinstance(value, str) else ""


def _answers(tags: Collection[str]) -> dict[str, str] | None:
    """None unless each tag has an answer of its own after it."""
    answers = {pair[1]: pair[2] for tag in tags if (pair := _ANSWERED.fullmatch(tag))}
    return answers if len(answers) == len(tags) else None


def _are_scored(answers: list[dict[str, str] | None]) -> bool:
    """Whether the cells all answer the same names, or give each tag a score. Tags such as size:1 do neither."""
    if None in answers:
        return False
    names = {frozenset(each) for each in answers if each}
    are_scores = all(re.fullmatch(r"0?\.\d+|1\.0+", value) for each in answers if each for value in each.values())
    return max(map(len, names), default=0) > 1 and (len(names) == 1 or are_scores)


def _separator(cells: list[str]) -> str:
    uses = {separator: sum(separator in cell for cell in cells) for separator in SEPARATORS}
    n_hashed = sum(bool(re.search(r"\w;?#\w", cell)) for cell in cells)
    if n_hashed > 1 and n_hashed >= max(uses.values()):
        return "#"
    if any(uses.values()):
        return max(uses, key=uses.__getitem__)
    whole = set(filter(None, cells))
    n_tags = {}
    for separator in ("#", *WEAK_SEPARATORS, *FAINT_SEPARATORS):
        lists = [_split(cell, separator) for cell in whole if separator in cell]
        tags = {tag for tags in lists for tag in tags}.union(cell for cell in whole if separator not in cell)
        # Few tags in many combinations. A faint separator must also join tags that are seen alone.
        is_borne_out = separator not in FAINT_SEPARATORS or (len(tags) < len(whole) and tags <= whole)
        if any(len(tags) > 1 for tags in lists) and len(tags) <= len(whole) and is_borne_out:
            n_tags[separator] = len(tags)
    return min(n_tags, key=n_tags.__getitem__, default="")


def _split(cell: str, separator: str) -> list[str]:
    if _QUOTED_TAGS.fullmatch(cell) and isinstance(listed := structure(f"[{cell}]"), list):
        pieces = [_text(item) for item in listed]
    elif separator == "#":
        pieces = _HASH.split(cell)
    elif len(separator) == 1 and '"' in cell and not re.search("[\r\n]", cell + separator) and len(cell) < 100_000:
        pieces = next(csv.reader([cell], delimiter=separator, skipinitialspace=True))
    else:
        pieces = cell.split(separator) if separator else [cell]
    return [tag for piece in pieces if (tag := piece.strip())]


def _known_cutter(known: Collection[str], separator: str) -> Callable[[str, list[str]], list[str]]:
    """A function from a cell, and its pieces between separators, to known tags; or else to those pieces."""
    piece = re.compile(f"[^{re.escape(SEPARATORS + separator if len(separator) == 1 else SEPARATORS)}]+")
    key = cache(lambda text: spelling_key(re.sub(r"\s*,\s*", ",", text)))
    keys, longest = set(map(key, known)), min(max(len(piece.findall(tag)) for tag in known), MOST_PIECES)
    is_inside = bool(separator) and any(separator in tag for tag in known)

    def tags_in(text: str) -> list[str] | None:
        spans = [match.span() for match in piece.finditer(text) if match[0].strip()]
        ends = {len(spans): len(spans)}  # from each piece on which the rest can be cut, where its tag ends
        for at in reversed(range(len(spans))):
            for end in range(at + 1, min(at + longest, len(spans)) + 1):
                if end in ends and key(text[spans[at][0] : spans[end - 1][1]].strip()) in keys:
                    ends[at] = end
        tags, at = [], 0
        while at in ends and at < len(spans):
            tags.append(text[spans[at][0] : spans[ends[at] - 1][1]].strip())
            at = ends[at]
        return tags or None

    def cut(cell: str, pieces: list[str]) -> list[str]:
        if is_inside and (tags := tags_in(cell)):
            return tags
        return [tag for each in pieces for tag in ([each] if key(each) in keys else tags_in(each) or [each])]

    return cut


def _resplit(tags: Collection[str], known: set[str]) -> list[str]:
    """A row typed with another separator shows itself: its pieces are all tags elsewhere."""
    pieces = ([piece.strip() for piece in re.split(f"[{SEPARATORS}]", tag)] for tag in tags)
    return [part for tag, parts in zip(tags, pieces, strict=True) for part in (parts if known >= {*parts} else [tag])]
