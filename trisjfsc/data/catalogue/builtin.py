"""Data sets that need no download."""

from dataclasses import replace

import numpy as np
from sklearn.datasets import load_digits

from trisjfsc.data.dataset import Dataset, Planted, from_arrays
from trisjfsc.data.errors import Note

SEGMENTS = {  # the digits that light each bar of a seven-segment display
    "top": (0, 2, 3, 5, 6, 7, 8, 9),
    "upper left": (0, 4, 5, 6, 8, 9),
    "upper right": (0, 1, 2, 3, 4, 7, 8, 9),
    "middle": (2, 3, 4, 5, 6, 8, 9),
    "lower left": (0, 2, 6, 8),
    "lower right": (0, 1, 3, 4, 5, 6, 7, 8, 9),
    "bottom": (0, 2, 3, 5, 6, 8, 9),
}


def planted_demo(seed: int = 0) -> Dataset:
    """600 generated rows whose true features are known, and retained in ``planted``.

    Of 40 standard normal features, five bear on all 8 labels, and each label has two more of its own.
    A label is set on the 40% of rows where its weighted sum, plus a little noise, is highest.
    """
    n_rows, n_features, n_labels, n_shared = 600, 40, 8, 5
    rng = np.random.default_rng(seed)
    shared = np.arange(n_features) < n_shared
    specific = (np.arange(n_features)[:, None] - n_shared) // 2 == np.arange(n_labels)
    shape = (n_features, n_labels)
    sizes = shared[:, None] * rng.uniform(0.6, 1.0, shape) + specific * rng.uniform(1.2, 1.6, shape)
    X = rng.standard_normal((n_rows, n_features))
    scores = X @ (sizes * rng.choice([-1, 1], shape)) + 0.3 * rng.standard_normal((n_rows, n_labels))
    data = from_arrays(
        X,
        scores > np.quantile(scores, 0.6, axis=0),
        name="Planted demo",
        feature_names=[f"x{place + 1:02}" for place in range(n_features)],
        label_names=list("ABCDEFGH"),
    )
    credit = "Generated data: x01 to x05 bear on every label, x06 to x21 on one label each, the rest on none."
    return replace(data, planted=Planted(shared, specific), credit=credit)


def wavy_regions(seed: int = 0) -> Dataset:
    """360 points in a square, with two labels whose borders no straight line can follow."""
    X = np.random.default_rng(seed).random((360, 2))
    Y = X + 0.16 * np.sin(7 * X[:, ::-1]) > 0.5
    data = from_arrays(X, Y, name="Wavy regions", feature_names=["x", "y"], label_names=["east", "north"])
    return replace(data, credit="Generated data with two features, so that its graph can be drawn as it is.")


def digit_segments() -> Dataset:
    """scikit-learn's 1,797 handwritten digits, labelled with the segments that display each digit."""
    digits = load_digits()
    data = from_arrays(
        digits.data,
        np.column_stack([np.isin(digits.target, lit) for lit in SEGMENTS.values()]),
        name="Digits as seven segments",
        feature_names=digits.feature_names,  # pixel_ROW_COLUMN, from 0
        label_names=list(SEGMENTS),
    )
    derived = "The labels are derived: they are the bars that show each image's digit on a seven-segment display."
    credit = f"Images by Alpaydin and Kaynak (UCI), as bundled with scikit-learn. {derived}"
    return replace(data, image_shape=(8, 8), credit=credit, notes=[Note(derived), *data.notes])
