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

GOODS = ("ice cream", "lemonade", "sun hats", "postcards", "soup", "hot tea", "umbrellas", "tissues")
# A feature's lowest and highest value, and then its weights: on each of the goods, or on one of them.
KIOSK_SHARED = {
    "temperature": (0, 32, (1.0, 1.0, 0.8, 0.6, -1.0, -1.0, -0.6, -0.8)),
    "hours of sun": (0, 14, (0.8, 0.7, 1.0, 0.8, -0.6, -0.7, -0.9, -0.6)),
    "rainfall": (0, 20, (-0.7, -0.6, -0.9, -0.7, 0.7, 0.8, 1.0, 0.6)),
    "passers-by": (200, 3000, (0.9, 0.8, 0.7, 1.0, 0.8, 0.9, 0.7, 0.8)),
}
KIOSK_SPECIFIC = {
    "school outings": (0, 12, "ice cream", 1.4),
    "ice cream price": (1, 4, "ice cream", -1.3),
    "joggers": (0, 300, "lemonade", 1.5),
    "sun hat price": (5, 20, "sun hats", -1.4),
    "tourist coaches": (0, 15, "postcards", 1.6),
    "builders nearby": (0, 40, "soup", 1.4),
    "tea price": (1, 3, "hot tea", -1.4),
    "storm forecast": (0, 100, "umbrellas", 1.5),
    "pollen count": (0, 200, "tissues", 1.4),
    "flu cases": (0, 80, "tissues", 1.3),
}
KIOSK_UNRELATED = {
    "lottery number": (1, 49),
    "moon's phase": (0, 100),
    "gold price": (1500, 2500),
    "dice total": (3, 18),
    "crossword clues": (20, 60),
    "owner's emails": (0, 40),
    "cat's naps": (2, 16),
    "songs on the radio": (80, 200),
    "pages read": (0, 60),
    "phone battery": (0, 100),
    "chess moves": (10, 90),
    "socks in the wash": (0, 24),
    "tide in Tokyo": (0, 2),
    "meteors seen": (0, 30),
    "horoscope score": (0, 10),
    "words in the news": (300, 900),
}


def kiosk_demo(seed: int = 0) -> Dataset:
    """600 generated days at a kiosk, labelled with the goods that sold well. The true features are in ``planted``.

    The weather and the passers-by bear on all 8 goods, ten features on one each, and 16 on none. All are drawn
    independently. A good sells well on the 40% of days where its weighted sum, plus a little noise, is highest.
    """
    n_rows, features = 600, KIOSK_SHARED | KIOSK_SPECIFIC | KIOSK_UNRELATED
    rng = np.random.default_rng(seed)
    low, high = np.array([each[:2] for each in features.values()]).T
    X = low + (high - low) * rng.beta(3, 3, (n_rows, len(features)))
    X = np.where(high - low < 5, X.round(2), X.round())
    W, M = np.zeros((2, len(features), len(GOODS)))
    W[: len(KIOSK_SHARED)] = [weights for *_, weights in KIOSK_SHARED.values()]
    for row, (*_, good, weight) in enumerate(KIOSK_SPECIFIC.values(), len(KIOSK_SHARED)):
        M[row, GOODS.index(good)] = weight
    sales = X / X.std(axis=0) @ (W + M) + 0.3 * rng.standard_normal((n_rows, len(GOODS)))
    sold_well = sales > np.quantile(sales, 0.6, axis=0)
    data = from_arrays(X, sold_well, name="Kiosk demo", feature_names=list(features), label_names=list(GOODS))
    credit = (
        "Generated data: a row is a day at a kiosk, and its labels are the goods that sold well. The weather and the "
        "passers-by bear on all goods, ten features on one each, the rest on none."
    )
    return replace(data, planted=Planted(W[:, 0] != 0, M != 0), credit=credit)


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
    """scikit-learn's 1,797 handwritten digits (Alpaydin and Kaynak, UCI).

    The labels are derived: the bars that show each digit on a seven-segment display.
    """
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
