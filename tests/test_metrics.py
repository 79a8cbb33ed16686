import numpy as np
import pytest
from sklearn import metrics as sk

from trisjfsc.metrics import METRICS, Scores, average_precision, evaluate, per_label


def cut_at_half(scores):
    return Scores.of(scores, 0.5)


RANKING = ["ranking_loss", "one_error", "coverage", "average_precision"]


def random_case(seed, levels):
    """Truth with some empty and some full rows, and scores of so many distinct values."""
    rng = np.random.default_rng(seed)
    Y = (rng.random((80, 6)) < rng.random((80, 1))).astype(float)
    return Y, np.floor((0.2 * Y + 0.8 * rng.random(Y.shape)) * levels) / levels


@pytest.mark.parametrize("levels", [3, 10**9], ids=["tied", "distinct"])
@pytest.mark.parametrize("seed", range(3))
def test_matches_scikit_learn(seed, levels):
    Y, scores = random_case(seed, levels)
    rankable = np.ptp(Y, axis=1) > 0
    ranked = Y[rankable], scores[rankable]
    assert evaluate(Y, cut_at_half(scores)) == pytest.approx(
        {
            "hamming_loss": sk.hamming_loss(Y, scores >= 0.5),
            "ranking_loss": sk.label_ranking_loss(*ranked),
            "one_error": np.mean([not y[s == s.max()].all() for y, s in zip(*ranked, strict=True)]),
            "coverage": (sk.coverage_error(*ranked) - 1) / 6,
            "average_precision": sk.label_ranking_average_precision_score(*ranked),
            "micro_f1": sk.f1_score(Y, scores >= 0.5, average="micro"),
            "macro_f1": sk.f1_score(Y, scores >= 0.5, average="macro"),
            "auc": sk.roc_auc_score(Y, scores, average="weighted"),
            "skipped_rows": (~rankable).sum(),
        }
    )


def test_a_case_worked_by_hand():
    Y = [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1]]
    scores = [[0.9, 0.6, 0.4, 0.1], [0.5, 0.5, 0.2, 0.1], [0.7, 0.1, 0.1, 0.1], [0.9, 0.8, 0.7, 0.6]]
    result = evaluate(Y, cut_at_half(scores))
    assert [result[name] for name in RANKING] == pytest.approx([7 / 24, 1 / 2, 3 / 8, 2 / 3])
    assert (result["hamming_loss"], result["skipped_rows"]) == (1 / 4, 2)
    assert result.keys() == {*METRICS, "skipped_rows"}


def test_a_row_without_labels_is_skipped_and_reported():
    Y = [[1, 0, 0, 0], [1, 0, 0, 1], [0, 0, 0, 0]]
    result = evaluate(Y, cut_at_half([[0.3, 0.4, 0.2, 0.1], [0.1, 0.2, 0.3, 0.4], [0.4, 0.3, 0.2, 0.1]]))
    assert (result["average_precision"], result["skipped_rows"]) == (0.625, 1)


@pytest.mark.parametrize("truth", np.eye(4))
def test_ties_count_against_the_model_in_any_column(truth):
    result = evaluate([truth], cut_at_half([[0.5] * 4]))
    assert [result[name] for name in RANKING] == [1, 1, 0.75, 0.25]


def test_with_no_row_to_rank_the_ranking_metrics_are_nan():
    result = evaluate([1, 0, 1], cut_at_half([[0.9], [0.8], [0.7]]))
    assert np.isnan([result[name] for name in RANKING]).all()
    assert result["hamming_loss"] == pytest.approx(1 / 3)


def test_predictions_replace_the_threshold():
    Y, scores = random_case(0, 100)
    result = evaluate(Y, scores, predictions=Y)
    assert (result["hamming_loss"], result["micro_f1"], result["macro_f1"]) == (0, 1, 1)
    assert result["average_precision"] == average_precision(Y, scores) < 1


@pytest.fixture
def with_unknowns():
    Y, scores = random_case(0, 5)
    return np.where(np.random.default_rng(1).random(Y.shape) < 0.3, np.nan, Y), scores


def test_unknown_cells_are_left_out_of_each_row(with_unknowns):
    Y, scores = with_unknowns
    known = ~np.isnan(Y)
    rows = [evaluate([y[k]], cut_at_half([s[k]])) for y, s, k in zip(Y, scores, known, strict=True) if k.any()]
    result = evaluate(Y, cut_at_half(scores))
    for name in RANKING:
        assert result[name] == pytest.approx(np.nanmean([row[name] for row in rows]))
    assert result["hamming_loss"] == pytest.approx(sk.hamming_loss(Y[known], scores[known] >= 0.5))
    assert result["micro_f1"] == pytest.approx(sk.f1_score(Y[known], scores[known] >= 0.5))


def test_per_label_matches_scikit_learn_on_the_known_cells(with_unknowns):
    Y, scores = with_unknowns
    for label, row in per_label(Y, cut_at_half(scores)).iterrows():
        known = ~np.isnan(Y[:, label])
        truth, values = Y[known, label], scores[known, label]
        precision, recall, f1, _ = sk.precision_recall_fscore_support(truth, values >= 0.5, average="binary")
        assert row.to_dict() == pytest.approx(
            {
                "positives": truth.sum(),
                "precision": precision,
                "recall": recall,
                "f1": f1,
                "error_rate": sk.zero_one_loss(truth, values >= 0.5),
                "auc": sk.roc_auc_score(truth, values),
            }
        )


def test_a_constant_label_has_no_auc():
    assert per_label([[0, 1], [0, 1]], cut_at_half([[0.1, 0.2], [0.3, 0.4]]))["auc"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 0]], [[0.1, np.nan]]), "finite"),
        (([[1, 0]], [[0.1, np.inf]]), "finite"),
        (([[1, -1]], [[0.1, 0.2]]), "only 0, 1 and NaN"),
        (([[1, 0]], [[0.1, 0.2, 0.3]]), r"\(1, 2\) and scores \(1, 3\)"),
        (([[1, 0]], [[0.1, 0.2]], [[1]]), r"predictions \(1, 1\)"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        evaluate(*arguments)
