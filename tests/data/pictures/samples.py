"""Pictures that the tests draw: a red disc at the top left, and blue stripes at the bottom right."""

import io
from zipfile import ZipFile

import numpy as np
from PIL import Image, ImageDraw

from trisjfsc.data import Source

TAGS = [(1, 0), (0, 1), (1, 1), (0, 0)]


def drawn(number):
    rng, (disc, stripes) = np.random.default_rng(number), TAGS[number % 4]
    picture = Image.new("RGB", (120, 90), tuple(rng.integers(200, 250, 3)))
    pen, shift = ImageDraw.Draw(picture), int(rng.integers(8))
    if disc:
        pen.ellipse((8 + shift, 4, 48 + shift, 40), "red")
    for left in range(66, 116, 10) if stripes else ():
        pen.rectangle((left, 48 + shift, left + 4, 86), "blue")
    return picture


def saved(picture, format="PNG", **options):
    picture.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def zipped(files, name="photos.zip"):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return Source(name, content.getvalue())


def table(cells, column="photo"):
    rows = (f"{cell},{TAGS[number % 4][0]},{TAGS[number % 4][1]}\n" for number, cell in enumerate(cells))
    return f"{column},disc,stripes\n{''.join(rows)}".encode()


def album_files(count=8, cell="{}.png"):
    pictures = {f"images/{number}.png": saved(drawn(number)) for number in range(count)}
    return {"tags.csv": table(map(cell.format, range(count))), **pictures}
