import numpy as np

from tests.data.samples import read
from tests.pages.visit import download, table_csv, upload, visit


def test_the_data_page_gives_the_file_back():
    app = upload(visit("data", show="Download"), {"own.csv": table_csv()})
    original = read({"own.csv": table_csv()}, labels=-2)
    for name, labels in (("data.csv", -2), ("data.zip", None)):
        np.testing.assert_array_equal(read({name: download(app, name)}, labels=labels).X, original.X)
