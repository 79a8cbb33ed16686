"""Input past each limit, for each reader, under a cap on memory and time."""

import gzip
import io
import multiprocessing
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import openpyxl
import psutil
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse
from scipy.io import savemat

from benchmarks.common import print_table, run_sections
from trisjfsc.data import DataError, load
from trisjfsc.data.export import zip_bytes

MOST_SECONDS, MOST_MEGABYTES = 5, 800  # of the processor, and beyond the loaded libraries
LONG, TALL, WIDE = 510_000, 3_000_000, 30_000  # LONG rows of 100 columns are too many cells


def refusals() -> None:
    """Target: each file is refused by naming its limit, within the caps."""
    rows = [_row(*case) for case in _cases()]
    print_table("Past the limits", ["Input", "File MB", "Processor s", "Peak MB", "Outcome"], rows)
    if any(row[-1] != "refused" for row in rows):
        raise SystemExit("Some input was not refused within the caps.")


def _cases() -> Iterator[tuple[str, str, bytes]]:
    zeros, names = b"0," * 99, b"".join(b"c%d," % place for place in range(99))
    yield "CSV, cells", "d.csv", names + b"y\n" + (zeros + b"1\n") * LONG
    yield "CSV, cells, some quoted", "d.csv", names + b"y\n" + (zeros + b'"a,b"\n') * LONG
    yield "CSV, cells, Windows", "d.csv", names + b"caf\xe9\r\n" + (zeros + b"1\r\n") * LONG
    yield "CSV, lines", "d.csv", b"x,y\n0,1" + b"\n" * 190_000_000
    yield "CSV, rows", "d.csv", b"x,y\n" + b"0,1\n" * TALL
    yield "CSV, rows, all quoted", "d.csv", b"x,y\n" + b'"0","1"\n' * 3 * TALL
    yield "CSV, columns", "d.csv", (b"10," * 30_000_000 + b"1\n") * 2
    yield "CSV, columns in a late row", "d.csv", b"x,y\n" + b"0,1\n" * 100 + b"10," * 60_000_000
    yield "CSV, characters in a cell", "d.csv", b"x,y\n" + b"0,1\n" * 100 + b"a" * 150_000_000 + b",1\n"
    yield "CSV, different tags", "d.csv", b"x,tags\n" + b"".join(b"%d,a;t%d\n" % (n % 7, n) for n in range(WIDE))
    yield "CSV, entries of vectors", "d.csv", b"x,y\n" + (b'"[' + zeros * 6 + b'1]",1\n') * 90_000
    yield "Any file, bytes", "d.csv", bytes(200_000_001)
    yield "gzip, bytes", "d.csv.gz", gzip.compress(b"1,0\n" * 250_000) * 10_000
    yield "zip, files", "d.zip", zip_bytes({f"{n}.csv": "x,y\n0,1\n" for n in range(WIDE)})
    yield "ARFF, cells", "d.arff", _arff_header(100) + (zeros + b"1\n") * LONG
    yield "ARFF, rows", "d.arff", _arff_header(2) + b"0,1\n" * TALL
    yield "ARFF, sparse cells", "d.arff", _arff_header(50_000) + b"{1 1}\n" * 50_000
    yield "ARFF, columns", "d.arff", _arff_header(TALL) + b"{1 1}\n"
    yield "ARFF, columns in a row", "d.arff", _arff_header(2) + b"10," * 60_000_000
    yield "LIBSVM, rows", "d.svm", b"0,1 1:1\n" * TALL
    yield "LIBSVM, columns", "d.svm", b"0,1 2000000000:1\n1 1:1\n"
    yield "LIBSVM, cells", "d.svm", (b"0,1" + b"".join(b" %d:1" % n for n in range(2, 101, 2)) + b"\n") * LONG
    yield "JSON Lines, rows", "d.jsonl", b'{"x":0,"y":1}\n' * 14_000_000
    yield "JSON Lines, columns", "d.jsonl", b"".join(b'{"x%d":0}\n' % n for n in range(LONG))
    yield "JSON Lines, cells", "d.jsonl", (b'{"x":[' + zeros + b'0],"y":1}\n') * LONG
    yield "JSON, rows", "d.json", b"[" + b'{"x":0,"y":1},' * 14_000_000 + b"{}]"
    yield "JSON, rows by column", "d.json", b'{"x":[%s0],"y":[%s1]}' % ((b"0.5," * 20_000_000,) * 2)
    yield "xlsx, rows", "d.xlsx", _workbook(b"<row><c><v>0</v></c><c><v>1</v></c></row>" * 1_040_000)
    far = b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(1, WIDE))
    yield "xlsx, cells", "d.xlsx", _workbook(far)
    yield "xlsx, bytes", "d.xlsx", _workbook(b"<row></row>" * 20_000_000)
    flat, long = np.zeros(TALL, dtype=np.uint8), np.zeros((LONG, 100), dtype=np.uint8)
    lists = pa.table({"x": pa.FixedSizeListArray.from_arrays(long.ravel(), 100), "y": flat[:LONG]})
    yield "Parquet, rows", "d.parquet", _written(lambda file: parquet.write_table(pa.table({"y": flat}), file))
    yield "Parquet, entries of lists", "d.parquet", _written(lambda file: parquet.write_table(lists, file))
    square, labels = sparse.eye_array(WIDE, format="csc"), np.eye(WIDE, 2)
    yield "NumPy, cells", "d.npz", _written(lambda file: np.savez_compressed(file, X=long, Y=long[:, :2]))
    tall = {"X": np.zeros((TALL, 10), dtype=np.uint8), "Y": np.eye(TALL, 2, dtype=np.uint8)}
    yield "NumPy, rows", "d.npz", _written(lambda file: np.savez_compressed(file, X=tall["X"], Y=tall["Y"]))
    yield "NumPy, sparse cells", "d.npz", _written(lambda file: sparse.save_npz(file, square))
    yield "MATLAB, cells", "d.mat", _written(lambda file: savemat(file, {"X": long}, do_compression=True))
    yield "MATLAB, rows", "d.mat", _written(lambda file: savemat(file, tall, do_compression=True))
    yield "MATLAB, sparse cells", "d.mat", _written(lambda file: savemat(file, {"X": square, "Y": labels}))
    yield "XML, labels", "d.xml", b"<labels>" + b'<label name="a"/>' * 10_000_000 + b"</labels>"


def _arff_header(n_columns: int) -> bytes:
    return b"@relation 'r: -C -1'\n" + b"".join(b"@attribute a%d real\n" % n for n in range(n_columns)) + b"@data\n"


def _written(write: Callable[[io.BytesIO], object]) -> bytes:
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def _workbook(rows: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(_written(openpyxl.Workbook().save))) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    start = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    return zip_bytes(parts | {"xl/worksheets/sheet1.xml": start + rows + b"</sheetData></worksheet>"})


def _row(title: str, name: str, content: bytes) -> list[str]:
    context = multiprocessing.get_context("forkserver")  # each child starts small, with the libraries loaded
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(content)
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_load_capped, args=(path, sender))
        child.start()
        child.join()
    return [title, f"{len(content) / 1e6:.1f}", *(receiver.recv() if receiver.poll() else ["", "", "out of time"])]


def _load_capped(path: Path, sender: Connection) -> None:
    start, memory = time.process_time(), psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS + 1,) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (memory.vms + MOST_MEGABYTES * 10**6,) * 2)
    try:
        outcome = f"loaded: {load(path, labels=None if path.suffix in ('.npz', '.mat', '.svm') else -1)}"
    except DataError as error:
        is_named = "limit" in str(error) or "more than" in str(error)
        outcome = "refused" if is_named else f"refused for another cause: {error}"
    except MemoryError:
        outcome = "out of memory"
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    sender.send([f"{seconds:.1f}", f"{max(peak - memory.rss, 0) / 1e6:.0f}", outcome])


if __name__ == "__main__":
    multiprocessing.set_forkserver_preload(["trisjfsc.data", "openpyxl", "pyarrow.parquet", "scipy.io"])
    run_sections(refusals)
