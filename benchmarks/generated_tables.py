"""Tables like those from work, whose labels have known drivers. Each seed draws its own columns, effects and sizes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import rankdata, zscore

from trisjfsc.data.arrays import Floats, Ints

CURVES: dict[str, Callable[[Floats], Floats]] = {  # of a column's normal scores
    "slope": lambda z: z,
    "U": lambda z: np.minimum(z**2, 4),
    "hump": lambda z: np.exp(-2 * (z - 0.3) ** 2),
    "step": lambda z: 1.0 * (z > 0.8),
}
TRAITS = ["age", "salary", "height", "distance", "children"]
MEASURES = ["fee", "minutes", "pulse", "pressure", "dose", "waited", "calls"]
FLAGS = ["insured", "urgent", "referred", "fasting"]
WORDS = [f"{first}{second}" for first in "bcdfghjklmnprstvwxyz" for second in ("ab", "el", "im", "ox", "un", "ar")]


@dataclass(frozen=True)
class Table:
    """``drivers`` has the kind of each true link, by column and label."""

    features: pd.DataFrame
    labels: pd.DataFrame
    groups: Ints
    drivers: dict[tuple[str, str], str]


def visits(
    seed: int,
    n_rows: int = 2000,
    n_groups: int = 350,
    *,
    correlation: float = 0.5,
    n_idle: int = 0,
    rare: float = 0.03,
    text: bool = False,
) -> Table:
    """Visits of patients: 20 columns, and ``n_idle`` more. Half the labels also follow a trait that is not recorded.

    Neighbouring numbers correlate, the measures differ between patients too, and some cells are blank.
    """
    rng = np.random.default_rng([seed, 28])
    shares = rng.gamma(2, size=n_groups)
    groups = np.arange(n_rows) if n_groups == n_rows else rng.choice(n_groups, n_rows, p=shares / shares.sum())

    def chained(n: int, d: int) -> Floats:
        z = rng.normal(size=(n, d))
        for i in range(1, d):
            z[:, i] = correlation * z[:, i - 1] + np.sqrt(1 - correlation**2) * z[:, i]
        return z

    personal = rng.uniform(0, 0.6)
    measures = np.sqrt(personal) * chained(n_groups, 7)[groups] + np.sqrt(1 - personal) * chained(n_rows, 7)
    z = dict(zip(TRAITS + MEASURES, np.c_[chained(n_groups, 5)[groups], measures].T, strict=True))
    days = pd.Timestamp("2022-03-01") + pd.to_timedelta(rng.integers(rng.choice([365, 730, 1000]), size=n_rows), "D")
    frame = pd.DataFrame(
        {
            "age": (50 + 15 * z["age"]).round(),
            "salary": np.exp(10.5 + 0.5 * z["salary"]).round(-2),
            "height": (170 + 9 * z["height"]).round(),
            "distance": np.exp(2 + z["distance"]).round(1),
            "children": np.clip(1.3 + 1.2 * z["children"], 0, 5).round(),
            "fee": np.exp(4 + 1.3 * z["fee"]).round(2),
            "minutes": np.exp(3 + 0.6 * z["minutes"]).round(),
            "pulse": (72 + 11 * z["pulse"]).round(),
            "pressure": np.where(rng.random(n_rows) < 0.05, np.nan, (125 + 14 * z["pressure"]).round()),
            "dose": (5 * np.clip(3 + 1.5 * z["dose"], 0, 8).round()),
            "waited": np.exp(1 + z["waited"]).round(1),
            "calls": np.floor(np.exp(0.6 + 0.7 * z["calls"])),
            "insured": np.where(rng.random(n_groups) < 0.6, "yes", "no")[groups],
            **{name: np.where(rng.random(n_rows) < rng.uniform(0.3, 0.6), "yes", "no") for name in FLAGS[1:]},
            "town": rng.choice(list("ABCDEF"), n_groups)[groups],
            "ward": rng.choice(["day", "heart", "bone", "eye"], n_rows, p=[0.35, 0.25, 0.2, 0.2]),
            "booked": rng.choice(["desk", "web", "call"], n_rows),
            "date": days.strftime("%Y-%m-%d"),
        }
    )
    idle = np.where(np.arange(n_idle) % 2, chained(n_groups, n_idle)[groups], chained(n_rows, n_idle))
    frame = frame.join(pd.DataFrame(idle.round(3)).add_prefix("lab "))
    # With a few large groups, their traits are a handful of cases, and no test could show them.
    numbers = list(rng.permutation(MEASURES + (TRAITS if n_groups >= 100 else [])))
    first, second = rng.choice(FLAGS[1:], 2, replace=False)
    curve, month = rng.choice(["U", "hump"]), rng.integers(12)
    when = rng.choice(["season", "weekday", "trend"])
    by_date = {"season": (days.month - month) % 12 < 3, "weekday": days.day_of_week >= 5, "trend": rankdata(days)}
    effects: dict[str, list[tuple[str, list[str], Floats]]] = {
        "a": [("curve", [numbers[0]], CURVES[curve](z[numbers[0]])), ("slope", [numbers[1]], z[numbers[1]])],
        "b": [("skewed", ["fee"], z["fee"]), ("category", ["ward"], frame["ward"] == "heart")],
        "c": [("pair", [first, second], frame[first] != frame[second]), ("slope", [numbers[1]], -z[numbers[1]])],
        "d": [("date", ["date"], by_date[when]), ("curve", [numbers[2]], CURVES["step"](z[numbers[2]]))],
        "e": [("pair", [numbers[3], first], z[numbers[3]] * zscore(1.0 * (frame[first] == "yes")))],
        "rare": [("rare", [numbers[4]], z[numbers[4]]), ("rare", ["booked"], frame["booked"] == "call")],
        "idle": [],
    }
    if text:
        said = rng.random((n_rows, len(WORDS))) < 0.4 / np.arange(2, len(WORDS) + 2) ** 0.7
        frame["note"] = [" ".join(["seen", *np.array(WORDS)[row]]) for row in said]
        effects["a"].append(("word", ["note"], 1.0 * said[:, 5]))
    labels, drivers = {}, {}
    for label, parts in effects.items():
        scores = rng.normal(size=n_groups)[groups] * (1.2 if label == "idle" else rng.choice([0, 1.0]))
        for kind, columns, values in parts:
            scores = scores + rng.uniform(0.5, 0.9) * zscore(np.asarray(values, dtype=float))
            drivers.update({(str(column), label): kind for column in columns})
        rate = rare if label == "rare" else rng.uniform(0.12, 0.4)
        shift = brentq(lambda shift, scores=scores, rate=rate: expit(scores + shift).mean() - rate, -20, 20)
        labels[label] = (rng.random(n_rows) < expit(scores + shift)) * 1
    return Table(frame, pd.DataFrame(labels), groups, drivers)
