"""Text as features: the TF-IDF weights of its commonest words, in any script."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.limits import MAX_CELLS
from trisjfsc.data.spelling import folded

MAX_WORDS = 2000
# Min-max scaling stretches each word to its own greatest weight, which undoes TF-IDF.
# Under a common ceiling, most words have the same greatest weight.
CEILING = 0.3

_MARKUP = regex.compile(r"<(script|style)\b[^<]*</\1>|<!--[^<]*?-->|</?[a-z][^<>]*>", regex.IGNORECASE)
_SYLLABIC = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[\w--[{_SYLLABIC}{_UNSPACED}]]"  # \w includes combining marks
_PIECE = regex.compile(
    rf"([{_SYLLABIC}]+)|([\w&&[{_UNSPACED}]]+)|((?!\p{{M}}){_LETTER}+(?:'{_LETTER}+)?|[?!\p{{Extended_Pictographic}}])",
    regex.VERSION1,
)
_ASCII_WORD = regex.compile(r"\w+(?:'\w+)?|[?!]", regex.ASCII)
_CHARACTER = regex.compile(r"\X")  # a letter with its marks


@dataclass(frozen=True)
class Vocabulary:
    """The words of one column that are features, and the inverse document frequency of each."""

    words: list[str]
    idf: list[float]

    @classmethod
    def of(cls, texts: Sequence[str], most: int) -> Self:
        """The commonest words of those that are in two texts or more; failing that, of all."""
        documents = [split_words(text) for text in texts]
        if not any(documents):
            return cls([], [])
        vectoriser = TfidfVectorizer(analyzer=list).fit(documents)
        words, idf = vectoriser.get_feature_names_out(), vectoriser.idf_
        once = np.log((1 + len(texts)) / 2) + 1  # the idf of a word that is in one text
        repeated = int((idf < once - 1e-9).sum())
        kept = np.sort(np.argsort(idf, kind="stable")[: min(most, repeated or most)])
        return cls(words[kept].tolist(), idf[kept].tolist())

    def weights(self, texts: Sequence[str]) -> Matrix:
        """Sparse weights (n_texts, n_words), from 0 to 1. Other words are passed over."""
        if not (self.words and len(texts)):
            return sparse.csr_array((len(texts), len(self.words)))
        vectoriser = TfidfVectorizer(analyzer=split_words, vocabulary=self.words, sublinear_tf=True)
        vectoriser.idf_ = np.array(self.idf)
        return sparse.csr_array(vectoriser.transform(texts)).minimum(CEILING) / CEILING


def affordable_words(n_rows: int) -> int:
    """How many words these rows can have, if they are to fit the limit on cells as a dense matrix too."""
    return min(MAX_WORDS, MAX_CELLS // (2 * max(n_rows, 1)))


def split_words(text: str) -> list[str]:
    """The words, emoji, ? and ! of a text, in lower case and without HTML.

    Scripts that put no spaces between words give their short runs of characters instead.
    """
    text = folded(html.unescape(_MARKUP.sub(" ", text))).replace("’", "'")
    if text.isascii():
        return list(_ASCII_WORD.findall(text))
    words: list[str] = []
    for syllables, letters, word in _PIECE.findall(text):
        words.extend([word] if word else _runs(syllables, (1, 2)) if syllables else _runs(letters, (2, 3)))
    return words


def _runs(text: str, lengths: tuple[int, int]) -> Iterator[str]:
    characters = _CHARACTER.findall(text)
    if len(characters) < lengths[0]:
        yield text
    for length in lengths:
        yield from ("".join(characters[start : start + length]) for start in range(len(characters) - length + 1))
