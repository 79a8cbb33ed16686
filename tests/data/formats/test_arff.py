import numpy as np
import pytest

from tests.data.samples import ROWS, arff, read
from trisjfsc import DataError
from trisjfsc.data import LabelChoiceNeeded

CLEAN = read({"base.arff": arff()})
SIGNED = [row.replace(",0,", ",-1,") for row in ROWS]


@pytest.mark.parametrize(
    "text",
    [
        arff(a="a{0,1}"),
        arff(x="x INTEGER [0,9]"),
        arff(a="a {-1,1} % note", rows=SIGNED),
        arff(relation="r: -C -2"),
        arff().upper().replace("\n", "\r\n\r\n"),
        "\ufeff% a comment\n" + arff(),
    ],
)
def test_other_spellings_read_the_same(text):
    data = read({"other.arff": text})
    np.testing.assert_array_equal(data.X, CLEAN.X)
    np.testing.assert_array_equal(data.Y, CLEAN.Y)


def test_the_values_are_those_written():
    assert CLEAN.X[:3, 0].tolist() == [0, 0.7, 1.4]
    assert CLEAN.Y[:4].tolist() == [[0, 0], [1, 0], [0, 1], [1, 1]]


def test_unnamed_labels_are_proposed():
    with pytest.raises(LabelChoiceNeeded, match="labels=") as question:
        read({"bare.arff": arff(relation="r")})
    assert question.value.proposed == ["a", "b"]


def test_sparse_rows():
    data = read({"sparse.arff": arff(rows=["{1 1}", "{}", "{0 ?}", "{0 2.5,2 1}"])})
    np.testing.assert_array_equal(data.X[:, 0], [0, 0, np.nan, 2.5])
    assert data.Y.tolist() == [[1, 0], [0, 0], [0, 0], [0, 1]]


def test_quoted_names():
    data = read({"names.arff": arff(a=r"'it\'s' {0,1}", b='"two words" {0,1}')})
    assert data.label_names == ["it's", "two words"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (arff(rows=[*ROWS, "1.0,1"]), r"line 26.*\b2\b.*\b3\b"),
        (arff(rows=[*ROWS, "5%,1,0,1"]), "line 26"),
        (arff(x="x unknown"), "'x'.*numeric"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(DataError, match=f"bad.arff.*{message}"):
        read({"bad.arff": text})


def test_parts_must_agree():
    with pytest.raises(DataError, match=r"'x'|'z'"):
        read({"a-train.arff": arff(), "a-test.arff": arff(x="z numeric")})


def test_the_training_part_comes_first():
    data = read({"a-test.arff": arff(rows=ROWS[:5]), "a-train.arff": arff()})
    assert data.part_sizes == (20, 5)


def test_xml_entities_are_not_expanded():
    xml = '<!DOCTYPE labels [<!ENTITY e "a">]><labels><label name="&e;"/></labels>'
    with pytest.raises(DataError, match=r"labels\.xml"):
        read({"base.arff": arff(relation="r"), "labels.xml": xml})
