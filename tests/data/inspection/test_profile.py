import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from trisjfsc import load
from trisjfsc.data.inspection.contrast import _statistic, contrasts
from trisjfsc.data.inspection.profile import profile_columns
from trisjfsc.figures.profile import profile_html

RNG = np.random.default_rng(0)
N = 400
AGE = RNG.integers(18, 78, N)
ILL = RNG.random(N) < np.where(abs(AGE - 48) > 18, 0.7, 0.1)
TABLE = pd.DataFrame(
    {
        "id": [f"r{row}" for row in range(N)],
        "age": AGE,
        "fee": np.where(np.arange(N) % 4, 0, RNG.lognormal(3, 1, N).round(2)),
        "weight": np.where(np.arange(N) % 10, RNG.normal(70, 9, N).round(1), np.nan),
        "<b>town</b>": RNG.choice(["<i>Oslo</i>", '"><img>', "Bodø"], N, p=[0.6, 0.3, 0.1]),
        "seen": pd.date_range("2024-01-01", periods=N).strftime("%d/%m/%Y"),
        "note": [f"{'bad cough' if ill and row % 2 else 'feels well'} on day {row % 9}" for row, ill in enumerate(ILL)],
        "ill": ILL,
        "late": RNG.random(N) < 0.3,
    }
)
DATA = load(TABLE, labels=-2, roles={"note": "words"})
COLUMNS = {column.name: column for column in profile_columns(DATA)}
FOUND = contrasts(DATA, list(COLUMNS.values()), "ill")


def test_the_counts_are_those_of_pandas():
    for name, column in COLUMNS.items():
        assert (column.n_missing, column.n_distinct) == (TABLE[name].isna().sum(), TABLE[name].nunique())
        assert [bar.rows for bar in column.commonest] == TABLE[name].value_counts().tolist()[:7]
        assert column.reason
    assert sum(bar.rows for bar in COLUMNS["weight"].picture) == 360
    assert COLUMNS["seen"].axis == ("2024-01-01", "", "2025-02-03")


def test_a_usual_value_and_the_blanks_have_bands_of_their_own():
    assert FOUND["fee"].bands[0] == ("0", ILL[TABLE["fee"] == 0].sum(), (~ILL)[TABLE["fee"] == 0].sum())
    assert FOUND["weight"].bands[-1] == ("(blank)", ILL[::10].sum(), (~ILL)[::10].sum())


def test_a_u_shape_and_a_word_differ_and_the_rest_does_not():
    assert [name for name, found in FOUND.items() if found.is_clear] == ["age", "note"]
    assert FOUND["note"].sentence.startswith("100% with “bad”")
    assert {"id", "ill"}.isdisjoint(FOUND)


def test_the_statistic_is_the_lesser_of_scipys_two():
    table = np.array([[3.0, 40], [9, 31], [1, 60]])
    expected = min(chi2_contingency(table, lambda_=power).statistic for power in (0, 1))
    assert _statistic(table[:, :, None]) == pytest.approx([expected])


def test_traits_of_repeated_customers_do_not_differ_by_chance():
    def n_clear(seed, role):
        rng = np.random.default_rng(seed)
        owners = rng.integers(0, 60, 600)
        table = pd.DataFrame(rng.normal(size=(60, 10))[owners]).add_prefix("trait")
        table = table.assign(x=rng.random(600), customer=owners, y=rng.random(600) < rng.beta(0.5, 1, 60)[owners])
        data = load(table, labels=["y"], roles={"customer": role})
        return sum(found.is_clear for found in contrasts(data, profile_columns(data), "y").values())

    assert sum(n_clear(seed, "group") for seed in range(10)) <= 1
    assert sum(n_clear(seed, "ignore") for seed in range(3)) > 6


def test_users_text_stays_text():
    markup = profile_html(list(COLUMNS.values()), FOUND, "<u>ill")
    assert not any(text in markup for text in ("<b>town", "<i>Oslo", "<img", "<u>"))
    assert "&lt;i&gt;Oslo" in markup


def test_a_code_for_a_missing_number_is_a_gap():
    ages = [-999, -999, *range(20, 58)]
    frame = pd.DataFrame({"age": ages, "price": [99, *range(61, 139, 2)], "a": np.arange(40) % 2})
    age, price, _ = profile_columns(load(frame, labels=["a"]))
    assert (age.summary, age.n_missing, price.n_missing) == ("20 to 57, median 39", 2, 0)
