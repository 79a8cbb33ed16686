"""Small files, made in memory."""

import io

import numpy as np
import pandas as pd

from trisjfsc import load
from trisjfsc.data import Source

ROWS = [f"{row * 0.7:.1f},{row % 2},{row // 2 % 2}" for row in range(20)]
NAMES = ["bitter", "sea salt", "sweet"]
X = np.random.default_rng(0).uniform(1, 9, (24, 2)).round(2)
Y = (np.arange(1, 25)[:, None] >> np.arange(3)) & 1  # every set of three labels, three times
IDS = [f"item-{row:02}" for row in range(24)]
TAG_LISTS = [[name for name, bit in zip(NAMES, row, strict=True) if bit] for row in Y]


def arff(relation="'r: -C -2'", x="x numeric", a="a {0,1}", b="b {0,1}", rows=ROWS):
    return "\n".join([f"@relation {relation}", *(f"@attribute {line}" for line in (x, a, b)), "@data", *rows])


def read(files, **options):
    """Load {name: text or bytes}."""
    sources = (Source(name, data.encode() if isinstance(data, str) else data) for name, data in files.items())
    return load(*sources, **options)


def csv_of(separator=",", **columns):
    return pd.DataFrame(columns).to_csv(index=False, sep=separator)


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()
