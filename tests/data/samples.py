"""Small files, made in memory."""

from trisjfsc import load
from trisjfsc.data import Source

ROWS = [f"{row * 0.7:.1f},{row % 2},{row // 2 % 2}" for row in range(20)]


def arff(relation="'r: -C -2'", x="x numeric", a="a {0,1}", b="b {0,1}", rows=ROWS):
    return "\n".join([f"@relation {relation}", *(f"@attribute {line}" for line in (x, a, b)), "@data", *rows])


def read(files, **options):
    """Load {name: text or bytes}."""
    sources = (Source(name, data.encode() if isinstance(data, str) else data) for name, data in files.items())
    return load(*sources, **options)
