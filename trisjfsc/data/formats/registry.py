"""Every format, once. The first that recognises a file reads it, so those with a signature come first."""

from trisjfsc.data.formats import (
    arff,
    cvat,
    delimited,
    fasttext,
    json_records,
    libsvm,
    matlab,
    numpy_arrays,
    parquet,
    xlsx,
)

FORMATS = [
    xlsx.FORMAT,
    numpy_arrays.FORMAT,
    parquet.FORMAT,
    matlab.FORMAT,
    cvat.FORMAT,
    json_records.FORMAT,
    arff.FORMAT,
    libsvm.FORMAT,
    fasttext.FORMAT,
    delimited.FORMAT,  # takes any text
]
