import json

import numpy as np
import pytest

from trisjfsc import DataError, load
from trisjfsc.data.inspection.findings import findings
from trisjfsc.data.inspection.measures import label_table, measures

CAUSES = {
    "non-binary-targets": "not a yes/no label",
    "continuous-target": "continuous",
    "hierarchical-attribute": "hierarchical",
    "all-labels-missing": "label cells are missing",
}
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


def opened(folder, entry):
    how = entry.get("labels_identified_by") or {}
    labels = {"user-names-columns": how.get("names"), "tag-column": how.get("column")}.get(how.get("method"))
    return load(*(folder / name for name in entry["files"]), labels=labels)


@pytest.mark.parametrize("share", range(4))
def test_every_file_loads_with_its_figures_or_is_refused_with_its_cause(shared_data, expected, share):
    for name, entry in list(expected.items())[share::4]:
        if entry["outcome"] == "refuse":
            with pytest.raises(DataError, match=CAUSES[entry["cause"]]):
                opened(shared_data, entry)
            continue
        data = opened(shared_data, entry)
        found = measures(data)
        assert [found[key] for key in ("rows", "features", "labels", "label_sets")] == [
            entry[key] for key in ("rows", "features", "labels", "distinct_label_sets")
        ], name
        assert found["cardinality"] == pytest.approx(entry["cardinality"], abs=1e-3), name
        assert (data.Y == 0).all(axis=1).sum() == entry["label_less_rows"], name
        assert (np.nansum(data.Y, axis=0) == 0).sum() == entry["labels_never_positive"], name


@pytest.mark.parametrize("name", MLDR)
def test_measures_equal_mldr(shared_data, expected, name):
    found = measures(opened(shared_data, expected[name]))
    keys = "label_sets", "single_label_sets", "max_frequency", "mean_ir", "scumble", "scumble_cv", "tcs"
    assert [found[key] for key in keys] == pytest.approx(MLDR[name], abs=1e-6)


def test_label_measures_equal_mldr(shared_data, expected):
    table = label_table(opened(shared_data, expected["emotions"]))
    assert list(table["imbalance"][:3]) == pytest.approx([1.5260116, 1.5903614, 1], abs=1e-6)
    assert list(table["scumble"][:3]) == pytest.approx([0.0021592, 0.0143323, 0.0237865], abs=1e-6)


def test_a_stale_count_is_doubted_and_the_xml_wins(shared_data):
    arff, xml = shared_data / "paper" / "langlog.arff", shared_data / "paper" / "langlog.xml"
    assert any(note.startswith("Warning") and "-C" in note for note in load(arff).notes)
    assert any("The XML is followed" in note for note in load(xml, arff).notes)


def test_the_giveaway_feature_is_named(shared_data, expected):
    data = opened(shared_data, expected["ai4i2020-csv"])
    assert "MachineFailure" not in data.feature_names
    kept = load(shared_data / "wild" / "ai4i2020.csv", labels=data.label_names, roles={"MachineFailure": "number"})
    assert "'MachineFailure' gives away" in " ".join(findings(kept))
