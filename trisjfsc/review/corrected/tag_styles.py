"""Cells that hold all of a row's labels. New entries are copied from other cells, with their quotes and escapes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import DataError
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.schema.columns import value_finder
from trisjfsc.data.schema.definition import VECTOR
from trisjfsc.data.schema.tag_cells import PLAIN, cell_contents
from trisjfsc.data.spelling import UNKNOWN, quoted
from trisjfsc.review.corrected.answers import new_answer
from trisjfsc.review.corrected.cell_layout import CellLayout, layout

N_EXAMPLES = 50  # distinct cells that show a style


class _Style:
    def __init__(self, data: Dataset, cells: dict[int, list[str]]) -> None:
        self.data = data
        self.rows = {texts[0]: data.Y[item] for item, texts in cells.items() if len(texts) == 1}
        self.texts = [text for text, _ in Counter(text for texts in cells.values() for text in texts).most_common()]
        said, labels = ["" if text.lower() in UNKNOWN else text for text in self.texts], data.label_format
        contents = cell_contents(said, labels.separator, labels.style, labels.known_tags).contents
        self.contents = {text: content or [] for text, content in zip(self.texts, contents, strict=True)}
        self.unknown = next((text for text, row in self.rows.items() if np.isnan(row).all()), "?")

    def layout(self, text: str) -> CellLayout | None:
        return layout(text, list(self.contents[text]), self.lists[0].depth if self.lists else None)

    @cached_property
    def lists(self) -> list[CellLayout]:
        """The layouts of the commonest cells with more than one entry."""
        texts = [text for text in self.texts if len(self.contents[text]) > 1][:N_EXAMPLES]
        return [found for text in texts if (found := layout(text, list(self.contents[text])))]

    def gap(self, like: CellLayout) -> str:
        gaps = Counter(gap for each in self.lists if bool(each.depth) == bool(like.depth) for gap in each.gaps)
        return gaps.most_common(1)[0][0] if gaps else ", " if like.depth else self.data.label_format.written_separator

    def refusal(self, text: str) -> DataError:
        return DataError(
            f"{self.data.name}: the cell {quoted(text)} cannot be rewritten in its own style. Write its labels as a "
            "plain list, or give each label a column."
        )


class NameStyle(_Style):
    """Cells that name their tags."""

    def __init__(self, data: Dataset, spellings: dict[str, str], cells: dict[int, list[str]]) -> None:
        super().__init__(data, cells)
        find, written = value_finder(data.label_names), {tag for tags in self.contents.values() for tag in tags}
        self.spellings = spellings or {tag: find(tag) or "" for tag in written}
        self.has_one_tag_a_cell = all(len(content) < 2 for content in self.contents.values())
        self.by_label, self.by_size = defaultdict[str, list[str]](list), defaultdict[int, list[str]](list)
        for text in self.texts:
            self.by_size[min(len(self.labels(text)), 2)].append(text)
            for label in self.labels(text):
                self.by_label[label].append(text)
        self.order = {name: place for place, name in enumerate(data.label_names)}
        lists = [self.labels(text) for text in self.by_size[2]]
        self.is_sorted = all(labels == sorted(labels, key=self.order.__getitem__) for labels in lists)
        self.layouts: dict[str, CellLayout | None] = {}

    def labels(self, text: str) -> list[str]:
        return [label for tag in self.contents[text] if (label := self._label(tag))]

    def written(self, text: str, labels: list[str]) -> str:
        """The cell with these labels. Those that it has keep their spelling, their score and their order."""
        own = self._layout(text) if self.labels(text) else None
        if not labels:
            return self._empty(own)
        models = [found for each in self.by_size[min(len(labels), 2)][:N_EXAMPLES] if (found := self._layout(each))]
        # Some programs write a lone tag bare, and several as a list.
        fits = own and (not models or any(bool(model.depth) == bool(own.depth) for model in models))
        # A file that was read by another's schema need not have this tag, or any.
        alone = self.by_label[labels[0]] or self.by_size[1]
        if not (alone or self.by_size[2]) and self.data.label_format.style == PLAIN:
            return self.data.label_format.written_separator.join(labels)
        model = own if fits else next(chain(models or self.lists, map(self._layout, alone)), None)
        if model is None or (own is None and self.labels(text)):
            raise self.refusal(text)
        kept = self._entries(own) if own and model is own else []
        entries = [(label, entry) for label, entry in kept if label in labels or not label]
        entries += [(label, self._entry(label, model)) for label in labels if label not in dict(kept)]
        if self.is_sorted:
            entries.sort(key=lambda pair: self.order.get(pair[0], -1))
        return model.holding([entry for _, entry in entries], self.gap(model))

    def _label(self, tag: str) -> str:
        return self.spellings.get(tag) or self.spellings.get(unicodedata.normalize("NFC", tag), "")

    def _layout(self, text: str) -> CellLayout | None:
        if text not in self.layouts:
            self.layouts[text] = self.layout(text)
        return self.layouts[text]

    def _entries(self, found: CellLayout) -> list[tuple[str, str]]:
        return list(zip(map(self._label, self.contents[found.text]), found.entries, strict=True))

    def _empty(self, own: CellLayout | None) -> str:
        known = (text for text in self.by_size[0] if text in self.rows and not np.isnan(self.rows[text]).any())
        emptied = own.holding([], "") if own and (own.depth or own.text.startswith("[")) else ""
        return next(known, emptied if emptied[:1] not in "\"'" else "")

    def _entry(self, label: str, model: CellLayout) -> str:
        """As another cell of this style has it; or else one of the model's own, under the other name."""
        found = [each for text in self.by_label[label][:N_EXAMPLES] if (each := self._layout(text))]
        alike = [each for each in found if each.depth == model.depth and each.text[:1] == model.text[:1]]
        alike = alike if model.depth else [each for each in found if not each.depth]
        entries = [entry for each in alike for name, entry in self._entries(each) if name == label]
        if entries:
            opening = model.entries[0][:1] if model.entries[0][:1] in "'\"" else ""
            return max(entries, key=lambda entry: (entry.startswith(opening), label in entry, entries.count(entry)))
        tag, entry = next(iter(self.contents[model.text])), model.entries[0]
        if quote := re.search(rf"""(['"]){re.escape(tag)}\1""", entry):
            label = re.sub(rf"[\\{quote[1]}]", r"\\\g<0>", label)
        return entry.replace(tag, label, 1)


class AnswerStyle(_Style):
    """Cells that hold an answer for each label, as a vector or as an object."""

    def __init__(self, data: Dataset, provenance: Provenance, cells: dict[int, list[str]]) -> None:
        super().__init__(data, cells)
        self.is_vector, self.keys = data.label_format.form == VECTOR, list(provenance.spellings) or data.label_names
        if self.is_vector:  # "0110" has no separator
            self.contents = {
                text: list(next(iter(content))) if len(content) == 1 else content
                for text, content in self.contents.items()
            }
        self.examples = [text for text in self.rows if self.contents[text]]
        self.Y = np.array([self.rows[text] for text in self.examples]).reshape(-1, data.Y.shape[1])

    def written(self, text: str, wanted: Floats, changed: Bools) -> str:
        if np.isnan(wanted).all():
            return self.unknown
        if not self.contents[text]:
            text = next(iter(self.examples), text)
            changed = self.rows.get(text, np.nan) != wanted
        if (own := self.layout(text)) is None:
            raise self.refusal(text)
        entries = self._entries(own)
        for label in np.flatnonzero(changed).tolist():
            entries[label] = next(self._answers(label, wanted[label], own))
        return own.holding([entry for entry in entries.values() if entry], self.gap(own))

    def _entries(self, found: CellLayout) -> dict[int, str]:
        keys = (unicodedata.normalize("NFC", key) for key in self.contents[found.text])
        labels = range(len(found.spans)) if self.is_vector else map(self.keys.index, keys)
        return dict(zip(labels, found.entries, strict=True))

    def _answers(self, label: int, value: float, own: CellLayout) -> Iterator[str]:
        """The entry for a value, best first: as this label has it elsewhere, as another has it, or made anew."""
        names = self.keys
        for other in (label, *range(len(names))):
            for row in np.flatnonzero(np.isclose(self.Y[:, other], value, equal_nan=True))[:N_EXAMPLES]:
                if found := self.layout(self.examples[row]):
                    entry = self._entries(found).get(other, "")  # a key that is left out is absent
                    yield entry if self.is_vector else entry.replace(names[other], names[label], 1)
        content, entry = self.contents[own.text], self._entries(own).get(label, "")
        old = content.get(names[label], "") if isinstance(content, dict) else content[label]
        if not old or not (matches := list(re.finditer(re.escape(old), entry, re.IGNORECASE))):
            raise self.refusal(own.text)
        last = matches[-1]
        new = new_answer(last[0], value, self.data.label_format)
        if new == "?" and own.depth and entry[last.start() - 1 : last.start()] not in ("'", '"'):
            new = "None" if "'" in own.text or last[0].istitle() else "null"
        yield entry[: last.start()] + new + entry[last.end() :]
