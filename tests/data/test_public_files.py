import json
from functools import cache

import numpy as np
import pytest

from trisjfsc import DataError, load
from trisjfsc.data.inspection.findings import examine
from trisjfsc.data.inspection.measures import label_table, measures

CAUSES = {
    "non-binary-targets": "not a yes/no label",
    "continuous-target": "continuous",
    "hierarchical-attribute": "hierarchical",
    "all-labels-missing": "label cells are missing",
}
MOST_CELLS = 10_000_000  # the three sets above this take longer than all others: see benchmarks/tables.py
# From mldr 0.4.2: label sets, single ones, the commonest's rows, MeanIR, SCUMBLE, its CV, and TCS.
MLDR = {
    "emotions": (27, 4, 81, 1.4780685, 0.0109524, 1.2645601, 9.3642625),
    "birds": (133, 73, 294, 5.4069956, 0.0330276, 2.2982963, 13.3954697),
    "genbase": (32, 10, 170, 37.3145806, 0.0287591, 3.6144864, 13.8399143),
    "cal500": (502, 502, 1, 20.5777832, 0.3372219, 0.3721845, 15.5971631),
    "flags": (54, 24, 27, 2.2547086, 0.0605858, 1.1033061, 8.8793332),
    "medical": (94, 33, 155, 89.5013614, 0.0470560, 3.0432260, 15.6285862),
}


@pytest.fixture(scope="module")
def expected(shared_data):
    return json.loads((shared_data / "expected.json").read_text())["datasets"]


@pytest.fixture(scope="module")
def opened(shared_data, expected):
    @cache
    def by_name(name):
        how = expected[name].get("labels_identified_by") or {}
        labels = {"user-names-columns": how.get("names"), "tag-column": how.get("column")}.get(how.get("method"))
        return load(*(shared_data / file for file in expected[name]["files"]), labels=labels)

    return by_name


def test_each_file_loads_with_its_figures(opened, expected):
    for name, entry in expected.items():
        if entry["outcome"] == "refuse" or entry["rows"] * (entry["features"] + entry["labels"]) > MOST_CELLS:
            continue
        data = opened(name)
        found, roles = measures(data), data.roles
        assert [found[key] for key in ("rows", "features", "labels", "label_sets")] == [
            entry[key] for key in ("rows", "features", "labels", "distinct_label_sets")
        ], name
        assert found["cardinality"] == pytest.approx(entry["cardinality"], abs=1e-3), name
        assert (data.Y == 0).all(axis=1).sum() == entry["label_less_rows"], name
        assert (np.nansum(data.Y, axis=0) == 0).sum() == entry["labels_never_positive"], name
        assert list(data.part_sizes) == entry.get("rows_per_part", [entry["rows"]]), name
        assert [column for column in roles if roles[column] == "ID"] == entry.get("id_columns", []), name
        assert "constant_features" not in entry or list(roles.values()).count("constant") == entry["constant_features"]


def test_the_other_files_are_refused_with_their_cause(opened, expected):
    refused = {entry["cause"]: name for name, entry in expected.items() if entry["outcome"] == "refuse"}
    for cause, words in CAUSES.items():
        with pytest.raises(DataError, match=words):
            opened(refused[cause])


@pytest.mark.parametrize("name", MLDR)
def test_measures_equal_mldr(opened, name):
    found = measures(opened(name))
    keys = "label_sets", "single_label_sets", "max_frequency", "mean_ir", "scumble", "scumble_cv", "tcs"
    assert [found[key] for key in keys] == pytest.approx(MLDR[name], abs=1e-6)


def test_label_measures_equal_mldr(opened):
    table = label_table(opened("emotions"))
    assert list(table["imbalance"][:3]) == pytest.approx([1.5260116, 1.5903614, 1], abs=1e-6)
    assert list(table["scumble"][:3]) == pytest.approx([0.0021592, 0.0143323, 0.0237865], abs=1e-6)


def test_a_stale_count_is_doubted_and_the_xml_wins(shared_data, opened):
    assert "-C" in load(shared_data / "wild/medical.arff").schema.questions[0]
    assert any("The XML is followed" in note for note in opened("langlog").notes)


def test_the_giveaway_feature_is_named(shared_data, opened):
    data = opened("ai4i2020-csv")
    assert "MachineFailure" not in data.feature_names
    kept = load(shared_data / "wild" / "ai4i2020.csv", labels=data.label_names, roles={"MachineFailure": "number"})
    assert "'MachineFailure' gives away" in examine(kept)[0].message
