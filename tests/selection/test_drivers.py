import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binomtest, chi2_contingency, kstest
from sklearn.linear_model import LogisticRegression

from trisjfsc import DecoySelector, find_drivers, load
from trisjfsc.cli import main
from trisjfsc.figures.drivers import drivers_html, map_svg
from trisjfsc.selection.dependence import Groups
from trisjfsc.selection.logistic import PRIOR_LOG_ODDS, LabelFit
from trisjfsc.selection.rates import Rate

N = 1200
LABELS = ["bent", "skewed", "paired", "winter", "personal", "scarce"]


@pytest.fixture(scope="module")
def shop():
    rng = np.random.default_rng(0)
    who, days = rng.integers(150, size=N), pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(700, size=N), "D")
    table = pd.DataFrame(
        {
            "client": [f"k{each}" for each in who],
            "day": days.strftime("%d.%m.%Y"),
            **{f"trait{at}": rng.normal(size=150).round(3)[who] for at in range(6)},
            "size": rng.integers(1, 101, N),
            "price": np.exp(rng.normal(3, 1.5, N)).round(2),
            "<b>fast": rng.choice(["yes", "no"], N),
            "boxed": rng.choice(["yes", "no"], N),
        }
    )
    scores = {
        "bent": 4 * ((table["size"] - 50) / 50) ** 2 - 2,
        "skewed": np.log(table["price"]) - 4,
        "paired": 3.0 * (table["<b>fast"] != table["boxed"]) - 2,
        "winter": 2.5 * days.month.isin([12, 1]) - 2,
        "personal": 3 * rng.normal(size=150)[who],
        "scarce": np.full(N, -5),
    }
    table = table.assign(**{name: 1 * (rng.random(N) < expit(score)) for name, score in scores.items()})
    return table.assign(refund=table["skewed"] * table["price"])


@pytest.fixture(scope="module")
def drivers(shop):
    return find_drivers(load(shop, labels=LABELS, roles={"client": "group"}), 0.05)


def test_curves_pairs_and_seasons_are_found_and_no_trait_is(drivers):
    found = {label.name: [(each.names, each.way) for each in label.drivers] for label in drivers.labels}
    assert found == {
        "bent": [(("size",), "curve")],
        "skewed": [(("price",), "rises")],
        "paired": [(("<b>fast", "boxed"), "pair")],
        "winter": [(("day: month",), "values")],
        "personal": [],
        "scarce": [],
    }
    assert "too few to tell" in drivers["scarce"].note
    assert "better than chance" in drivers["personal"].note


def test_a_sentence_and_its_rates_can_be_counted_again_in_the_table(drivers, shop):
    is_winter = shop["day"].str[3:5].isin(["12", "01"])
    rates = shop.groupby(is_winter)["winter"].mean()
    assert drivers["winter"].drivers[0].sentence == (
        f"'winter' goes with the month of 'day': {rates[True]:.0%} of the rows in January and December have it, "
        f"against {rates[False]:.0%} of the others."
    )
    for rate in drivers["skewed"].drivers[0].rates:
        low, high = re.fullmatch(r"(?:up|over ([\d.]+))(?: to ([\d.]+))?", rate.title).groups()
        cases = shop["skewed"][shop["price"].between(float(low or 0), float(high or "inf"), "right")]
        assert (rate.n_cases, rate.n_rows) == (cases.sum(), len(cases))
    cells = {(a, b.title): b.n_cases for a, line in drivers["paired"].drivers[0].table.items() for b in line}
    assert cells == shop.groupby(["<b>fast", "boxed"])["paired"].sum().to_dict()


def test_a_leak_is_a_question_unless_it_is_to_count(drivers, shop):
    assert list(drivers.leaks) == ["refund"]
    assert [each.names for each in drivers["skewed"].suspects] == [("refund",)]
    trusted = find_drivers(load(shop, labels=LABELS), ask_about_leaks=False)
    assert trusted["skewed"].drivers[0].names == ("refund",)


def test_a_date_that_is_filled_afterwards_is_a_leak_and_one_that_is_unclear_is_not_tested(shop):
    table = shop[["price", "skewed"]].assign(
        back=shop["day"].where(shop["skewed"] == 1), vague=[f"0{1 + row % 9}/0{1 + row % 7}/2024" for row in range(N)]
    )
    found = find_drivers(load(table, labels=["skewed"]))
    assert list(found.leaks) == ["back"]
    assert found["skewed"].drivers[0].names == ("price",)
    assert re.match("Not tested.*'vague'", found.limits[-1])


@pytest.mark.parametrize("key", [True, False])
def test_the_selector_answers_by_column_with_or_without_the_key(shop, key):
    X = shop.drop(columns=[*LABELS, "client"])
    selector = DecoySelector(0.05, n_shuffles=5).fit(X, shop[LABELS], groups=shop["client"] if key else None)
    links = {(selector.feature_names_in_[i], LABELS[j]) for i, j in np.argwhere(selector.link_support_)}
    true = {("size", "bent"), ("price", "skewed"), ("<b>fast", "paired"), ("boxed", "paired"), ("day", "winter")}
    assert links == true | {("refund", "skewed")}
    assert selector.table().query("verdict == 'linked'").iloc[-1][["feature", "kind"]].tolist() == ["refund", "leak?"]


def test_within_a_few_sites_a_rows_own_column_is_found_but_no_sites_trait():
    rng = np.random.default_rng(0)
    site = rng.integers(5, size=800)
    X = np.c_[rng.normal(size=(800, 2)), rng.normal(size=(5, 4))[site]]
    y = rng.random(800) < expit(0.6 * X[:, 0] + np.linspace(-2, 2, 5)[site])
    selector = DecoySelector(n_shuffles=5).fit(X, y, groups=site)
    assert selector.get_support(indices=True).tolist() == [0]
    assert selector.evidence_.verdicts(0.1).tolist() == ["linked", "chance", *["too few to tell"] * 4]


def test_two_columns_that_tell_only_by_their_difference_are_found():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 10))
    X[:, 1] = 0.9 * X[:, 0] + 0.44 * X[:, 1]
    y = 3 * (X[:, 0] - X[:, 1]) + rng.logistic(size=600) > 0
    assert DecoySelector(n_shuffles=3).fit(X, y).link_support_[:2].all()


def test_words_get_example_rows_only_on_request():
    rng = np.random.default_rng(0)
    words = rng.choice(["late", "fine", "lost"], 300)
    table = pd.DataFrame({"note": [f"order {row} was {word}" for row, word in enumerate(words)]})
    found = find_drivers(load(table.assign(a=words == "late"), labels=["a"], roles={"note": "words"}))
    first = f"order {np.argmax(words == 'late')} was late"
    assert found["a"].drivers[0].examples[0].text == first
    assert first in drivers_html(found, examples=True)
    assert first not in drivers_html(found) + str(found)


def test_users_text_stays_text_and_the_map_marks_every_link(drivers):
    assert "<b>fast" not in drivers_html(drivers)
    marks = [
        each.get("data-label")
        for each in ElementTree.fromstring(map_svg(drivers))
        if "goes" in "".join(each.itertext())
    ]
    assert sorted(marks) == ["bent", "paired", "paired", "skewed", "winter"]


def test_the_command_says_it_and_saves_rates_and_plots(shop, drivers, tmp_path, capsys):
    shop.to_csv(path := tmp_path / "shop.csv", index=False)
    outputs = [f"--{option}={tmp_path / option}" for option in ("output", "rates", "plots")]
    command = [
        "select",
        str(path),
        "--labels",
        ",".join(LABELS),
        "--roles",
        "client=group",
        "--false-share=.05",
        *outputs,
    ]
    assert main(command) == main(command) == 0
    assert str(drivers) in capsys.readouterr().out
    assert pd.read_csv(tmp_path / "rates")["cases"].tolist() == drivers.table()["cases"].tolist()
    assert (tmp_path / "plots").read_text("utf-8").count("<figure") == 4


def test_an_interval_is_wilsons_and_copies_do_not_narrow_it():
    y = 1.0 * (np.arange(400) < 90)
    once, thrice = Rate.of("", y, np.arange(400)), Rate.of("", np.repeat(y, 3), np.repeat(np.arange(400), 3))
    for rate in (once, thrice):
        np.testing.assert_allclose([rate.low, rate.high], binomtest(90, 400).proportion_ci(method="wilson"), atol=2e-4)


def test_the_logistic_fit_is_scikit_learns_and_its_test_is_the_lesser_of_pearsons_and_g():
    rng = np.random.default_rng(0)
    X, single = rng.normal(size=(300, 3)), Groups(np.arange(300))
    y, scales = 1.0 * (X[:, 0] + rng.logistic(size=300) > 1), PRIOR_LOG_ODDS / np.ptp(X, axis=0)
    expected = LogisticRegression(tol=1e-8).fit(X * scales, y).coef_[0] * scales
    np.testing.assert_allclose(LabelFit([X], y, single).coef[1:], expected, atol=0.01)
    flag = 1.0 * (X[:, :1] > 1.5)
    tests = [chi2_contingency(pd.crosstab(flag[:, 0], y), False, kind).statistic for kind in (1, 0)]
    assert LabelFit([], y, single).test(flag).statistic == pytest.approx(min(tests), rel=0.05)


@pytest.mark.parametrize("share", [0.01, 0.05, 0.3])
def test_a_word_tested_on_its_own_rows_gets_nearly_the_statistic_of_all_rows(share):
    rng = np.random.default_rng(0)
    X, who = rng.normal(size=(3000, 3)), rng.integers(1000, size=3000)
    word = 1.0 * (rng.random((3000, 1)) < share * expit(X[:, :1]) * 2)
    fit = LabelFit([X], 1.0 * (X[:, 0] + 1.5 * word[:, 0] + rng.logistic(size=3000) > 3), Groups(who))
    own, whole = fit.test(word), fit.test(word + 1)  # the intercept takes up the 1
    assert whole.statistic > 5
    assert own[1:] == pytest.approx(whole[1:], rel=0.1)


def test_an_idle_traits_p_value_is_uniform_though_the_groups_differ():
    rng = np.random.default_rng(0)
    who = rng.integers(100, size=1000)
    fit = LabelFit([], 1.0 * (rng.random(1000) < expit(2 * rng.normal(size=100)[who])), Groups(who))
    p = np.exp([fit.test(rng.normal(size=(100, 2))[who]).log_p for _ in range(300)])
    assert kstest(p, "uniform").pvalue > 0.01


def test_a_value_of_few_rows_is_not_named_and_long_names_stay_apart():
    rng = np.random.default_rng(0)
    owner = np.r_[["Jane Doe"], rng.choice(["sales", "legal"], 299)]
    question = "Which of these things did you order from us in the last year? Please select all that apply. - {}"
    labels = {question.format(item): (owner != "sales") ^ (rng.random(300) < 0.2) for item in ("Pens", "Ink")}
    found = find_drivers(load(pd.DataFrame({"owner": owner, **labels}), labels=list(labels)))
    assert [rate.title for rate in found.labels[0].drivers[0].rates] == ["legal", "sales", "(1 other)"]
    assert "Jane" not in drivers_html(found)
    assert "last year? - Pens' goes with 'owner'" in found.labels[0].drivers[0].sentence


def test_a_tick_box_and_a_missing_word_read_as_such():
    rng = np.random.default_rng(0)
    is_ticked, word = rng.random(300) < 0.4, rng.choice(["late", "", "", ""], 300)
    table = pd.DataFrame({"gift": np.where(is_ticked, "Gift", None), "note": [f"a parcel {each}" for each in word]})
    labels = pd.DataFrame({"a": is_ticked, "b": word == ""}) ^ (rng.random((300, 2)) < 0.2)
    found = find_drivers(load(table.join(labels), labels=["a", "b"], roles={"note": "words"}))
    assert [rate.title for rate in found["a"].drivers[0].rates] == ["not ticked", "ticked"]
    assert "where it is ticked" in found["a"].drivers[0].sentence
    assert f"{labels['b'][word == ''].mean():.0%} of the rows without that word" in found["b"].drivers[0].sentence
