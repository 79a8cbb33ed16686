"""Tables in Windows' code pages and in Unicode read right, and come back in their encoding."""

import pytest

from trisjfsc.data import Source, load
from trisjfsc.review.corrected import corrected_file

WORDS = {  # a feature, and two labels
    "Polish": ("cp1250", "długość", "błąd", "płatność"),
    "Czech": ("cp1250", "šířka", "doručení", "stížnost"),
    "Russian": ("cp1251", "возраст", "доставка", "оплата"),
    "German": ("cp1252", "Länge", "Rückgabe", "Verspätung"),
    "French": ("cp1252", "quantité", "délai", "qualité"),
    "Japanese": ("cp932", "年齢", "支払い", "配送"),
    "Korean": ("cp949", "나이", "결제", "배송"),
}


def table(feature, labels, Y, as_tags):
    if as_tags:
        cells = [["|".join(name for name, bit in zip(labels, row, strict=True) if bit)] for row in Y]
    rows = [[feature, *(["tags"] if as_tags else labels)]]
    rows += [[f"{n * 7 % 11},5", *(cells[n] if as_tags else map(str, row))] for n, row in enumerate(Y)]
    return "".join(";".join(row) + "\r\n" for row in rows)


@pytest.mark.parametrize("language", WORDS)
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(("n_rows", "as_tags"), [(4, True), (400, False)])
def test_letters_read_right_and_come_back(language, encoding, n_rows, as_tags):
    code_page, feature, *labels = WORDS[language]
    Y = [[1, 0], [0, 1], [1, 1], [1, 0]] * (n_rows // 4)
    old, new = (table(feature, labels, each, as_tags).encode(encoding or code_page) for each in (Y, [[1, 1], *Y[1:]]))
    data = load(Source("d.csv", old), labels="tags" if as_tags else -2)
    assert (data.feature_names, data.label_names) == ([feature], labels)
    assert any("not in Unicode" in note for note in data.notes) == (encoding is None)
    assert corrected_file(data, [[1, 1], *Y[1:]]).content == new


@pytest.mark.parametrize("cell", ["−1.5", "café", "5 €", "£20", "¥300", "20 °C", "Müller", "it’s"])
@pytest.mark.parametrize("n_rows_before", [1, 60_000])
def test_a_lone_sign_or_accent(cell, n_rows_before):
    text = "x,tags\n" + "1.5,cat\n" * n_rows_before + f"{cell},dog\n"
    for encoding in ["utf-8"] if "−" in cell else ["utf-8", "cp1252"]:
        assert Source("d.csv", text.encode(encoding)).text() == text


def test_prices_in_pounds_from_excel_are_numbers():
    text = "Price (£),tags\n" + "".join(f"£{n}.50,{'ab'[n % 2]}\n" for n in range(40))
    data = load(Source("d.csv", text.encode("cp1252")))
    assert (data.feature_names, data.X[1, 0]) == (["Price (£)"], 1.5)


def test_a_file_in_plain_ascii_takes_a_new_letter_as_utf_8():
    parts = Source("train.csv", b"x,tags\n1,a\n3,b\n"), Source("test.csv", "x,tags\n2,é\n5,a\n".encode())
    result = corrected_file(load(*parts), [[0, 0, 1], [0, 1, 0], [0, 0, 1], [1, 0, 0]])
    assert result.files[0].content == "x,tags\n1,é\n3,b\n".encode()
