from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score

from tests.data.samples import read
from tests.review import planted
from tests.review.test_learning import checked
from trisjfsc import AutoTriSJFSC, DataError, Noise, audit_labels, planted_demo
from trisjfsc.cli import main
from trisjfsc.data import from_arrays
from trisjfsc.evaluation.noise import noisy_features, noisy_labels

DEMO = planted_demo()


@cache
def audited(kind, share, size=0.5):
    Y = noisy_labels(DEMO.Y, Noise(kind, share, size), 0)[0]
    return audit_labels(DEMO.X, Y), Y != DEMO.Y


def tickets():
    """Texts that name their tags. Row 7 lacks one."""
    rng = np.random.default_rng(0)
    Y = pd.DataFrame(rng.integers(0, 2, (150, 2)), columns=["billing", "login"])
    Y.loc[7] = 1
    fillers = [" ".join(f"word{number}" for number in rng.integers(0, 60, 6)) for _ in range(150)]
    texts = [f"{'invoice ' * a}{'password ' * b}{rest}" for (a, b), rest in zip(Y.to_numpy(), fillers, strict=True)]
    Y.loc[7, "login"] = 0
    return pd.DataFrame({"text": texts, "plan": rng.choice(["free", "team", None], 150)}), Y


@pytest.mark.parametrize(("kind", "size"), [("missing", 0.2), ("extra", 0.4)])
def test_single_tags_are_found_at_their_stated_chance(kind, size):
    audit, wrong = audited(kind, 1, size)
    assert audit.flagged[wrong].mean() > 0.6
    assert audit.chance_wrong[audit.flagged].mean() == pytest.approx(wrong[audit.flagged].mean(), abs=0.15)
    assert (audit.table()["reason"] == f"{kind} tag").mean() > 0.97
    low, high = (audit.rates[f"{kind}_tags_{end}"] for end in ("low", "high"))
    assert ((low <= wrong.sum(axis=0)) & (wrong.sum(axis=0) <= high)).sum() >= 6


@pytest.mark.parametrize(("kind", "word"), [("label", "inverted"), ("swap", "another row")])
def test_whole_rows_are_named_as_such(kind, word):
    audit, wrong = audited(kind, 0.2)
    assert wrong[audit.flagged].mean() > 0.85
    assert audit.flagged[wrong].mean() > 0.6
    assert audit.table()["reason"].str.contains(word).mean() > 0.8


def test_clean_labels_are_left_alone():
    audit = audited("missing", 0)[0]
    assert audit.can_judge
    assert audit.table().empty
    assert audit.feature_table().empty


def test_shuffled_rows_cannot_be_judged():
    audit = audit_labels(np.random.default_rng(0).permutation(DEMO.X), DEMO.Y)
    assert not (audit.can_judge)
    assert not (audit.flagged.any())
    assert not (audit.rates["can_tell"].any())
    assert audit.rates["missing"].isna().all()
    assert "cannot be judged" in audit.summary()


def test_texts_that_say_nothing_cannot_be_judged():
    X, Y = tickets()
    assert not audit_labels(X, np.random.default_rng(1).permutation(Y)).can_judge


def test_corrupted_features_do_not_accuse_the_labels():
    X, noised = noisy_features(DEMO.X, Noise("feature", 0.1, 5), 0)
    X[np.flatnonzero(~noised)[0], 3] = -9999
    audit = audit_labels(X, DEMO.Y)
    assert audit.odd_features.sum() == noised.sum() + 1
    assert audit.feature_table()["oddest_feature"].iloc[0] == "x3"
    assert not audit.flagged.any()


def test_decisions_are_learned_from_and_not_asked_again():
    first, wrong = audited("missing", 1, 0.2)
    asked = first.flagged & (np.arange(600) < 300)[:, None]
    rejected, accepted = (
        audit_labels(DEMO.X, first.given, decisions=np.where(asked, answer, np.nan))
        for answer in (first.given, first.suggested)
    )
    assert not (rejected.chance_wrong[asked].any())
    assert not (accepted.chance_wrong[asked].any())
    assert rejected.flagged[300:].sum() < first.flagged[300:].sum() / 2
    assert accepted.flagged[300:].sum() >= first.flagged[300:].sum()
    assert accepted.rates["missing"].mean() == pytest.approx(wrong.sum() / DEMO.Y.sum(), abs=0.05)


def test_a_table_of_words_and_categories():
    X, Y = tickets()
    Y = Y.astype(float)
    Y.iloc[20:30] = np.nan
    audit = audit_labels(X, Y, row_names=[f"T{row}" for row in range(150)])
    worst = audit.table(least_chance=0.05).iloc[0]
    assert worst[["row", "label", "suggested"]].tolist() == ["T7", "login", 1]
    assert not audit.chance_wrong[20:30].any()


def test_sparse_rows_give_what_dense_ones_do_and_twins_are_no_witnesses():
    X = sparse.random_array((80, 30), density=0.2, format="csr", rng=0)[np.arange(160) % 80]
    Y = X[:, :3].toarray() > 0
    audit = audit_labels(X, Y)
    np.testing.assert_allclose(audit.chance_wrong, audit_labels(X.toarray(), Y).chance_wrong, atol=0.02)
    assert (audit.similar_rows % 80 != (np.arange(160) % 80)[:, None]).all()


@pytest.mark.parametrize(("n", "d", "c"), [(4, 1, 1), (12, 30, 20)])
@pytest.mark.parametrize("rate", [0, 0.4, 1])
def test_odd_shapes_stay_finite(n, d, c, rate):
    rng = np.random.default_rng(0)
    audit = audit_labels(rng.random((n, d)), rng.random((n, c)) < rate)
    assert np.isfinite(audit.chance_wrong).all()
    assert not audit.flagged.any()


def test_progress_rises_to_one_and_can_stop_the_work():
    shares = []
    audit_labels(DEMO.X[:60], DEMO.Y[:60], progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        audit_labels(DEMO, progress=lambda share: share / 0)


@pytest.mark.parametrize(
    "argument",
    [{"groups": [1]}, {"groups": [1] * 600}, {"decisions": [[1]]}, {"label_names": ["a"]}, {"row_names": [1]}],
)
def test_arguments_that_do_not_fit_are_refused(argument):
    with pytest.raises(DataError):
        audit_labels(DEMO.X, DEMO.Y, **argument)


def test_the_command_names_rows_as_the_file_does(tmp_path, capsys):
    source, output = tmp_path / "tickets.csv", tmp_path / "audit.csv"
    table = pd.concat(tickets(), axis=1).assign(ticket_id=[f"T{row}" for row in range(150)])
    source.write_text(table.to_csv(index=False).replace("\n", "\n\n", 1))
    command = [
        "audit",
        str(source),
        "--labels",
        "billing,login",
        "--roles",
        "text=words",
        "--least-chance",
        ".05",
        "-o",
    ]
    assert main([*command, str(output)]) == main([*command, str(output)]) == 0
    assert pd.read_csv(output).iloc[0][["row", "id", "label"]].tolist() == [10, "T7", "login"]
    before = source.read_bytes()
    assert main([*command, str(source)]) == 1
    assert "also an input" in capsys.readouterr().err
    assert source.read_bytes() == before


def test_a_few_slips_in_labels_that_the_features_settle():
    audit = audit_labels(read({"tickets.csv": planted.tickets()}, labels="tags"))
    table = audit.table().reset_index()
    assert sorted(zip(table["row_index"], map(planted.LABELS.index, table["label"]), strict=True)) == planted.WRONG
    assert table["chance"].between(0.7, 0.99).all()


def test_one_label_that_alone_is_forgotten():
    Y = DEMO.Y.copy()
    Y[::10, 0] = 0
    audit, dropped = audit_labels(DEMO.X, Y), (Y != DEMO.Y).sum()
    assert audit.rates["missing_tags_low"].iloc[0] <= dropped <= audit.rates["missing_tags_high"].iloc[0]
    assert (Y != DEMO.Y)[audit.first_cells(5)].sum() >= 4
    assert (checked(audit, DEMO.Y, 30).decisions == 1 - Y).sum() > 0.6 * dropped
    assert audit.flagged[:, 1:].mean() < 0.003


def with_a_label_of_chance(kind, share, size):
    """The demo's labels with noise, and one more that follows nothing."""
    rare = np.random.default_rng(0).random(len(DEMO.Y)) < 0.04
    return noisy_labels(np.column_stack([DEMO.Y, rare]), Noise(kind, share, size), 0)[0]


def test_a_label_that_cannot_be_told_is_not_flagged_listed_or_turned():
    Y = with_a_label_of_chance("extra", 1, 0.4)
    data = from_arrays(DEMO.X, Y)
    audit = audit_labels(data)
    assert audit.rates["can_tell"].tolist() == [True] * 8 + [False]
    assert audit.flagged[:, :-1].any(axis=0).all()
    assert audit.chance_wrong[:, -1].max() < 0.5
    assert not audit.listed[Y[:, -1] == 1, -1].any()
    model = AutoTriSJFSC().fit(DEMO.X, Y)
    assert model.choices_["tags_corrected"]
    np.testing.assert_array_equal(model.enhanced_labels_[:, -1].round(), Y[:, -1])


def test_a_narrow_vote_is_more_suspect_than_a_unanimous_one():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 2))
    true = X + rng.normal(0, 1, X.shape) > 0
    ballots = [
        pd.DataFrame(X, columns=["u", "v"]).assign(item=range(200), rater=name, a=each[:, 0], b=each[:, 1])
        for name, each in zip(("Ann", "Bo", "Cy"), true ^ (rng.random((3, 200, 2)) < 0.25), strict=True)
    ]
    data = read({"votes.csv": pd.concat(ballots).to_csv(index=False).encode()}, labels=["a", "b"], key="item")
    assert data.votes is not None
    with_votes, without = (
        average_precision_score((true != data.Y).ravel(), audit.chance_wrong.ravel())
        for audit in (audit_labels(data), audit_labels(data.features, data.Y))
    )
    assert with_votes > without + 0.03


def test_an_inverted_row_is_turned_back_whole():
    Y = with_a_label_of_chance("label", 0.1, 0.5)
    audit = audit_labels(DEMO.X, Y)
    assert not audit.rates["can_tell"].iloc[-1]
    assert audit.flagged[audit.row_faults == "inverted"].mean(axis=0).min() > 0.95
    assert not audit.flagged[audit.row_faults == "", -1].any()


def test_a_boundary_among_values_that_skew_crowds_together_is_seen():
    rng = np.random.default_rng(0)
    hidden = rng.standard_normal((400, 3))
    true, wrong = (hidden[:, :2] > -0.7) & (hidden[:, 2:] > -1), rng.random((400, 2)) < 0.05
    audit = audit_labels(1 / (1 + np.exp(6 - 4 * hidden)), true ^ wrong)
    assert average_precision_score(wrong.ravel(), audit.chance_wrong.ravel()) > 0.7
