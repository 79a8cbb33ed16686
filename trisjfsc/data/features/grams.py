"""All of a text's words, or its character n-grams, as TF-IDF rows of length 1: too many to read, but they predict best.

Character n-grams know a word in its other forms, and with a typing error.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.features.words import split_words, without_markup
from trisjfsc.data.spelling import folded

WORDS, CHARACTERS = "words", "characters"
LENGTHS = range(2, 6)


def character_grams(token: str) -> list[str]:
    """Spaces mark the token's ends."""
    padded = f" {token} "
    return [padded[start : start + length] for length in LENGTHS for start in range(len(padded) - length + 1)]


SPLITTERS: dict[str, Callable[[str], list[str]]] = {WORDS: split_words, CHARACTERS: character_grams}


@dataclass(frozen=True, eq=False)
class Tokens:
    """Texts as counts (n, tokens) of what stands between their spaces. Each token is then split only once."""

    tokens: list[str]
    counts: Matrix

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls(*_counted([folded(without_markup(text)) for text in texts], str.split))


@dataclass(frozen=True, eq=False)
class Grams:
    """The terms of one kind, and the inverse document frequency of each."""

    kind: str
    terms: list[str]
    idf: Floats

    @classmethod
    def learned(cls, kind: str, texts: Tokens, most: int) -> tuple[Self, Matrix]:
        """The commonest terms of those in two texts or more, so that none gives a text away; and their `weights`."""
        terms, in_tokens = _counted(texts.tokens, SPLITTERS[kind])
        counts = texts.counts @ in_tokens
        n_texts = np.bincount(counts.indices, minlength=len(terms))
        kept = np.sort(np.argsort(-n_texts, kind="stable")[: min(most, (n_texts > 1).sum())])
        grams = cls(kind, [terms[place] for place in kept], 1 + np.log((1 + counts.shape[0]) / (1 + n_texts[kept])))
        return grams, grams._weighted(counts[:, kept])

    def weights(self, texts: Tokens) -> Matrix:
        """Sparse (n, terms). Other terms are passed over."""
        return self._weighted(texts.counts @ _counted(texts.tokens, SPLITTERS[self.kind], self.terms)[1])

    def _weighted(self, counts: Matrix) -> Matrix:
        counts.data = (1 + np.log(counts.data)) * self.idf.astype(np.float32)[counts.indices]
        return sparse.csr_array(normalize(counts, copy=False)) if counts.nnz else counts


def _counted(
    texts: Sequence[str], split: Callable[[str], list[str]], terms: list[str] | None = None
) -> tuple[list[str], Matrix]:
    if terms == [] or not any(map(split, texts)):
        return terms or [], sparse.csr_array((len(texts), len(terms or [])), dtype=np.float32)
    counter = CountVectorizer(analyzer=split, vocabulary=terms, dtype=np.float32)
    counts = sparse.csr_array(counter.fit_transform(texts))
    return terms or counter.get_feature_names_out().tolist(), counts
