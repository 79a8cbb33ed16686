"""Text as features: the TF-IDF weights of its commonest words, in any script.

Text loses its HTML and its letter case. Words, emoji, `?` and `!` count. Chinese, Japanese and Korean give single
characters and pairs; Thai, Lao, Khmer, Burmese and Tibetan give pairs and triples. The vocabulary is the words that are
in the most training rows, and in at least two if any are. Work that holds the features densely takes 25 million ÷ rows
of them, where that is below 2,000.

A word's feature is its TF-IDF weight, with sublinear counts, capped at 0.3 and then scaled. Without the cap, min-max
scaling would stretch each word to its own greatest weight, and undo the weighting. The features stay sparse.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.limits import MAX_CELLS
from trisjfsc.data.spelling import folded
from trisjfsc.data.steps import counting

MAX_WORDS = 2000
CEILING = 0.3

_MARKUP = regex.compile(r"<(script|style)\b[^<]*</\1>|<!--[^<]*?-->|</?[a-z][^<>]*>", regex.IGNORECASE)
_SYLLABIC = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[\w--[{_SYLLABIC}{_UNSPACED}]]"  # \w includes combining marks
_PIECE = regex.compile(
    rf"([{_SYLLABIC}]+)|([\w&&[{_UNSPACED}]]+)|((?!\p{{M}}){_LETTER}+(?:'{_LETTER}+)?|[?!\p{{Extended_Pictographic}}])",
    regex.VERSION1,
)
_ASCII_WORD = re.compile(r"\w+(?:'\w+)?|[?!]", re.ASCII)  # three times as fast as _PIECE
_CHARACTER = regex.compile(r"\X")  # a letter with its marks


@dataclass(frozen=True)
class Vocabulary:
    """The words of one column that are features, and the inverse document frequency of each."""

    words: list[str]
    idf: list[float]

    @classmethod
    def learned(cls, texts: Sequence[str], most: int) -> tuple[Self, Matrix]:
        """The commonest words of those that are in two texts or more, or failing that of all; and their `weights`."""
        if not any(map(split_words, texts)):
            return cls([], []), sparse.csr_array((len(texts), 0))
        vectoriser = CountVectorizer(analyzer=split_words)
        counts = vectoriser.fit_transform(_told(texts))
        n_texts = np.bincount(counts.indices)
        kept = np.sort(np.argsort(-n_texts, kind="stable")[: min(most, int((n_texts > 1).sum()) or most)])
        idf = TfidfTransformer().fit(counts := counts[:, kept]).idf_
        vocabulary = cls(vectoriser.get_feature_names_out()[kept].tolist(), idf.tolist())
        return vocabulary, vocabulary._weighted(counts)

    def weights(self, texts: Sequence[str]) -> Matrix:
        """Sparse weights (n_texts, n_words), from 0 to 1. Other words are passed over."""
        if not (self.words and len(texts)):
            return sparse.csr_array((len(texts), len(self.words)))
        return self._weighted(CountVectorizer(analyzer=split_words, vocabulary=self.words).transform(_told(texts)))

    def _weighted(self, counts: Matrix) -> Matrix:
        transformer = TfidfTransformer(sublinear_tf=True)
        transformer.idf_ = np.array(self.idf)
        return sparse.csr_array(transformer.transform(counts.sorted_indices())).minimum(CEILING) / CEILING


def _told(texts: Sequence[str]) -> Iterator[str]:
    return counting(texts, f"Counting the words of {{}} of {len(texts):,} texts.")


def affordable_words(n_rows: int) -> int:
    """How many words these rows can have, for work that holds the features densely."""
    return min(MAX_WORDS, MAX_CELLS // (2 * max(n_rows, 1)))


def without_markup(text: str) -> str:
    return html.unescape(_MARKUP.sub(" ", text))


def split_words(text: str) -> list[str]:
    """The words, emoji, ? and ! of a text, in lower case and without HTML."""
    text = folded(without_markup(text)).replace("’", "'")
    if text.isascii():
        return _ASCII_WORD.findall(text)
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
