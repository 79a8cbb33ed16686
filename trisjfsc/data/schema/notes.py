"""Sentences that tell the user what was done with the columns."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import Note, Remedy
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.schema.roles import CONSTANT, DATE, EMBEDDINGS, ID, IGNORED, TEXT
from trisjfsc.data.spelling import counted, listing, quoted

SET_ASIDE = {
    ID: "as an ID",
    TEXT: "as free text, with too many different values for a category",
    DATE: "as a date or time, which is only searched for seasons and trends",
    CONSTANT: "as constant or empty",
    IGNORED: "as not to be used",
}


def feature_notes(frame: pd.DataFrame, roles: Mapping[str, str], encoding: Encoding) -> Iterator[str]:
    for role, why in SET_ASIDE.items():
        if names := [name for name in roles if roles[name] == role]:
            yield f"{counted(len(names), 'column')} set aside {why}: {listing(names)}."
    if names := [name for name, values in encoding.categories.items() if values[:1] != [""]]:
        n_features = sum(len(encoding.names_of(name)) for name in names)
        yield (
            f"{counted(len(names), 'column')} of categories turned into "
            f"{counted(n_features, 'yes/no feature')}: {listing(names)}."
        )
    if skipped := [name for name, values in encoding.categories.items() if "" in values[1:]]:
        yield f"A blank is a value of its own, as for a skipped question, in {listing(skipped)}."
    for name, answers in encoding.answers.items():
        yield f"Column {quoted(name)} holds several answers, and gives {counted(len(answers.values), 'feature')}."
    for name, vocabulary in encoding.vocabularies.items():
        more = Remedy(f"Add sentence embeddings of {quoted(name)}", "roles", {name: EMBEDDINGS}, name)
        yield Note(
            f"Column {quoted(name)} is read as words, and gives {counted(len(vocabulary.words), 'feature')}. "
            "A fit takes the commonest words of its own training rows.",
            *([] if roles[name] == EMBEDDINGS else [more]),
        )
    if ticks := [name for name, values in encoding.categories.items() if values[:1] == [""]]:
        yield f"{counted(len(ticks), 'column')} read as tick boxes, in which a blank is 0: {listing(ticks)}."
    blank_is_known = {*skipped, *ticks, *encoding.answers, *encoding.vocabularies}
    missing = frame.isna().sum()[[name for name in encoding.columns if name not in blank_is_known]]
    if missing.any():
        yield (
            f"{counted(missing.sum(), 'missing feature value')}, to be filled with the training rows' mean, "
            f"in {listing(list(missing.index[missing > 0]))}."
        )


def label_notes(Y: Floats, names: Sequence[str]) -> Iterator[str]:
    if n_unknown := int(np.isnan(Y).sum()):
        yield f"{counted(n_unknown, 'label cell')} unknown ({n_unknown / Y.size:.1%}), and not taken as absent."
    yield from unvarying_labels(Y, names)


def unlearnable_labels(Y_train: Floats, names: Sequence[str]) -> str:
    """A sentence on the labels that no training row has, or "" if there are none."""
    unset = [name for name, is_set in zip(names, (Y_train == 1).any(axis=0), strict=True) if not is_set]
    sentence = f"{counted(len(unset), 'label')} set on no training row, and so impossible to learn"
    return f"{sentence}: {listing(unset, 12)}." if unset else ""


def unvarying_labels(Y: Floats, names: Sequence[str]) -> Iterator[str]:
    """A sentence each on the labels that are never set and always set, if there are any."""
    is_set, is_absent = (Y == 1).any(axis=0), (Y == 0).any(axis=0)
    for how, mask in {"never": ~is_set, "always": is_set & ~is_absent}.items():
        if mask.any():
            yield f"{counted(mask.sum(), 'label')} {how} set: {listing(np.array(names)[mask].tolist())}."
