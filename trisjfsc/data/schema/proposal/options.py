"""Which separators in some lists part two tags, and which stand inside one, as in "Bicycle, scooter or skates"."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from trisjfsc.data.schema.tag_cells import SEPARATORS, WEAK_SEPARATORS
from trisjfsc.data.spelling import folded

_PIECE = re.compile(rf"(?:\([^()]*\)|\[[^\[\]]*\]|&#?\w+;|[$€£¥₹]\d+(?:,\d{{3}})+|[^{SEPARATORS}])+")
_QUOTED = re.compile(rf"""(^|[{SEPARATORS}])\s*['"]""")
_GOES_ON = re.compile(r"(and|or|but|etc|e\.g|i\.e|such as|including)\b")
_CODES = re.compile(r"[1-9]\d?(,[1-9]\d?)*")
LEAST_TOGETHER = 3  # rows; fewer may pair two rare tags by chance


class Options(NamedTuple):
    separator: str  # the commonest
    tags: tuple[str, ...]
    doubtful: list[str]  # those that may be several


class _Piece(NamedTuple):
    gap: str  # what stands before it
    text: str  # with its spaces

    @property
    def key(self) -> str:
        return folded(self.text)


def listed_options(counts: Mapping[str, int], separator: str) -> Options:
    """The tags in plain lists, given with the rows that hold each. ``separator`` is the one that most cells hold."""
    everything = "\0".join(counts)
    if separator not in tuple(SEPARATORS) or not re.search(
        rf", |[(\[&$€£¥₹]|[{SEPARATORS.replace(separator, '')}]", everything
    ):
        return Options(separator, (), [])
    cells = {text: _pieces(text) for text in counts if not _QUOTED.search(text)}
    inner, unsure = _inner_commas(cells, counts)
    cells = {text: _joined(pieces, [pair in inner for pair in _pairs(pieces)]) for text, pieces in cells.items()}
    gaps = {text: {piece.gap[0] for piece in pieces[1:]} for text, pieces in cells.items()}
    uses = Counter(gap for each in gaps.values() for gap in each)
    separator = max(uses, key=lambda gap: (uses[gap], -SEPARATORS.index(gap)), default=separator)
    if separator == "," and len(uses) > 1:  # as in "Smith, Ann; Doe, Jo"
        strong = max(uses.keys() - {","}, key=lambda gap: (uses[gap], gap))
        separator = strong if sum({",", strong} <= each for each in gaps.values()) >= 0.3 * uses[","] else ","

    def cut(pieces: list[_Piece], at: str) -> list[_Piece]:
        return _joined(pieces, [piece.gap[0] not in at for piece in pieces[1:]])

    def keys(at: str) -> set[str]:
        return {piece.key for pieces in cells.values() for piece in cut(pieces, at)}

    alone = keys(separator)
    parting = separator + "".join(gap for gap in uses if gap != separator and len(keys(separator + gap)) < len(alone))
    tags = dict[str, str]()
    beside = {  # among other tags, and with no part that is one itself
        tag.key
        for text, pieces in cells.items()
        for tag in (cut(pieces, separator) if separator in gaps[text] else [])
        if not any(part.key in alone for part in _pieces(tag.text))
    }
    for pieces in cells.values():
        for tag in cut(pieces, separator):
            parts = _pieces(tag.text)
            parts = _joined(parts, [pair in inner for pair in _pairs(parts)])
            n_known = sum(part.key in alone for part in parts)
            is_typed_otherwise = tag.key not in beside or separator == ","
            parts = parts if n_known == len(parts) else cut(parts, parting) if is_typed_otherwise else [tag]
            tags |= {part.key: part.text.strip() for part in parts}
    doubtful = [
        tag
        for key, tag in tags.items()
        if (key not in beside or separator == ",")
        and any(pair in unsure or (pair not in inner and key not in beside) for pair in _pairs(_pieces(tag)))
    ]
    return Options(separator, tuple(tags.values()), doubtful)


def run_together(counts: Mapping[str, int]) -> list[str]:
    """Tags such as "cat/dog", whose parts are each a commoner tag."""
    cuts = re.compile(rf"\s+(?:and|&)\s+|\s*[{''.join(WEAK_SEPARATORS)}]\s*")
    parts = {tag: cuts.split(tag) for tag in counts}
    return [tag for tag, each in parts.items() if len(each) > 1 and all(counts.get(p, 0) > counts[tag] for p in each)]


def are_code_lists(texts: list[str]) -> bool:
    """Whether cells such as 2,3 list the numbers of options. Decimals would not always rise, or would all end in 5."""
    if not all(map(_CODES.fullmatch, texts)):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if "," in text]
    are_rising = all(one < two for codes in lists for one, two in pairwise(codes))
    return are_rising and len(lists) >= 3 and len({codes[-1] for codes in lists}) > 1 and max(map(max, lists)) < 25


def _pieces(text: str) -> list[_Piece]:
    pieces, end = [], 0
    for match in _PIECE.finditer(text):
        if match[0].strip():
            pieces.append(_Piece(text[end : match.start()], match[0]))
            end = match.end()
    return pieces


def _pairs(pieces: list[_Piece]) -> Iterator[tuple[str, str, str]]:
    """Each two neighbours, with their separator and any space after it."""
    return ((one.key, f"{two.gap} " if two.text[0] == " " else two.gap, two.key) for one, two in pairwise(pieces))


def _joined(pieces: list[_Piece], joins: list[bool]) -> list[_Piece]:
    result = pieces[:1]
    for piece, is_joined in zip(pieces[1:], joins, strict=True):
        if is_joined:
            result[-1] = _Piece(result[-1].gap, result[-1].text + piece.gap + piece.text)
        else:
            result.append(piece)
    return result


def _inner_commas(
    cells: Mapping[str, list[_Piece]], counts: Mapping[str, int]
) -> tuple[set[tuple[str, str, str]], set[tuple[str, str, str]]]:
    """The neighbours that are one option; and those of them for which only their company speaks."""
    total, together, continued = Counter[str](), Counter[tuple[str, str, str]](), Counter[str]()
    starts, whole, is_lower, tight = dict[str, bool](), set[str](), dict[str, bool](), 0
    for text, pieces in cells.items():
        gaps = ["", *(gap for _, gap, _ in _pairs(pieces)), ""]
        tight += "," in gaps
        for piece, before, after in zip(pieces, gaps, gaps[1:], strict=False):
            total[piece.key] += counts[text]
            is_lower[piece.key] = piece.text.strip()[0].islower()
            if before != ", ":
                starts[piece.key] = is_lower[piece.key]
                whole |= {piece.key} if after != ", " else set()
        together.update({pair: counts[text] for pair in _pairs(pieces) if pair[1] == ", "})
    leads, follows = Counter[str](), Counter[str]()  # rows in which its neighbour is one that has no other
    for (one, _, two), count in together.items():
        continued[one] += count if is_lower[two] and two not in starts else 0
        leads[one] += count if count == total[two] else 0
        follows[two] += count if count == total[one] else 0
    has_capitals = sum(starts.values()) <= 0.1 * len(starts)
    inner, unsure = set(), set()
    for pair, count in together.items():
        one, _, two = pair
        is_bound = count == total[two]
        if has_capitals and is_lower[two] and two not in starts:
            is_inner = continued[one] == total[one] or (is_bound and count >= LEAST_TOGETHER)
        else:
            is_inner = tight > 0.2 * len(cells) and not {one, two} & whole
        if is_inner or (two not in starts and _GOES_ON.match(two)):
            inner.add(pair)
        elif leads[one] == total[one] >= LEAST_TOGETHER or follows[two] == total[two] >= LEAST_TOGETHER:
            unsure.add(pair)
    return inner | unsure, unsure
