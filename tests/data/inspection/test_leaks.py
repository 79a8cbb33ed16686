import numpy as np
import pandas as pd
import pytest

from trisjfsc import load
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.leaks import find_leaks

RNG = np.random.default_rng(0)
N = 600
RETURNED = RNG.random(N) < 0.2
RECORDED = RETURNED & (RNG.random(N) < 0.8)
AMOUNT = RNG.lognormal(3, 1.5, N).round(2)
BASE = pd.DataFrame({"x": RNG.normal(size=N), "returned": RETURNED, "late": RNG.random(N) < 0.3})


def with_column(cells, **labels):
    return load(BASE.assign(column=cells, **labels), labels=["returned", "late"])


@pytest.mark.parametrize(
    ("cells", "rule", "rows"),
    [
        (np.where(RECORDED, AMOUNT, 0), "is not 0", RECORDED),
        (np.where(RECORDED, AMOUNT * RNG.choice([-1, 1], N), 0), "is not 0", RECORDED),
        (np.where(RECORDED, AMOUNT, np.nan), "is filled", RECORDED),
        (np.where(RECORDED, np.nan, AMOUNT), "is blank", RECORDED),
        (np.where(RECORDED, RNG.choice(list("abcde"), N), RNG.choice(list("tuvwxyz"), N)), "is one of", RECORDED),
        (np.where(RECORDED, RNG.choice(["torn", "small"], N), None), "is not '(blank)'", RECORDED),
        (RETURNED + RNG.normal(0, 0.05, N), "is at least", RETURNED),
    ],
)
def test_a_column_that_is_known_afterwards_is_found(cells, rule, rows):
    [leak] = find_leaks(with_column(cells))
    assert (leak.column, leak.label, leak.is_suspect) == ("column", "returned", True)
    assert rule in leak.rule
    assert (leak.hits, leak.n_cases, leak.rows.tolist()) == (rows.sum(), RETURNED.sum(), np.flatnonzero(rows).tolist())


def test_a_column_may_give_away_that_a_label_is_absent():
    [leak] = find_leaks(with_column(np.where(RECORDED, AMOUNT, 0), returned=~RETURNED))
    assert "is not 0 lack it" in leak.sentence


def test_a_strong_honest_feature_is_not_accused():
    assert not find_leaks(with_column(2.5 * RETURNED + RNG.normal(size=N)))


@pytest.mark.parametrize("seed", range(5))
def test_chance_gives_no_leak_in_small_wide_or_grouped_tables(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(24, 60))).add_prefix("x")
    table = table.assign(**{f"c{place}": rng.choice(list("abcdefghijk"), 24) for place in range(20)})
    table = table.assign(**{f"y{place}": rng.random(24) < 0.45 for place in range(10)})
    assert not find_leaks(load(table, labels=-10))
    visits = table[:8].loc[np.arange(240) % 8].reset_index(names="patient")
    visits.insert(0, "pulse", rng.normal(size=240))
    assert not find_leaks(load(visits, labels=-10))
    assert find_leaks(load(visits, labels=-10, roles={"patient": "ignore"}))


def test_the_remedy_takes_the_refund_out_of_the_orders(shared_data):
    file = shared_data / "exports" / "orders.csv"
    data = load(file, labels=-6)
    [finding] = [finding for finding in examine(data) if finding.kind == "leak"]
    assert finding.columns == ("refund_amount", "returned")
    assert not find_leaks(load(file, **data.choices.following(*finding.remedies).arguments()))


@pytest.mark.parametrize("files", ["paper/genbase*", "paper/emotions*", "wild/medical*", "paper/birds*"])
def test_public_sets_have_no_suspect(files, shared_data):
    leaks = find_leaks(load(*sorted(shared_data.glob(files))))
    assert not any(leak.is_suspect for leak in leaks)
    assert bool(leaks) == ("genbase" in files or "medical" in files)
