"""Users' names, shortened to fit an axis and still tell each other apart."""

import re
from collections import Counter
from collections.abc import Sequence

from trisjfsc.data.spelling import cut_middle

_WORD = re.compile(r"[^\W_]+[\W_]*|[\W_]+")


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Each name within ``width`` letters. A long one first loses the words that most of the names share."""
    words = [list(enumerate(_WORD.findall(name))) for name in names]
    counts = Counter(word for own in words for word in own)

    def shortened(own: list[tuple[int, str]]) -> str:
        shown = [text for _, text in own]
        for place, _ in sorted((word for word in own if counts[word] > 1), key=lambda word: -counts[word]):
            if len(re.sub("…+", "…", "".join(shown))) <= width or shown.count("…") == len(shown) - 1:
                break
            shown[place] = "…"
        return cut_middle(re.sub("…+", "…", "".join(shown)), width)

    return [name if len(name) <= width else shortened(own) for name, own in zip(names, words, strict=True)]
