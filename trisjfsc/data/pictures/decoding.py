"""A picture's file as upright pixels in colour, and as a vector."""

import hashlib
import io
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from trisjfsc.data import limits
from trisjfsc.data.pictures.album import Album, PictureError
from trisjfsc.data.pretrained.encoders import PICTURES, allowed_encoder
from trisjfsc.data.pretrained.store import Vectors
from trisjfsc.data.pretrained.vectors import Embedded, embedded_cells
from trisjfsc.data.steps import counting

FORMATS = ("JPEG", "PNG", "WEBP")
MOST_SIDE = 448  # pixels; more than an encoder takes or a page shows


def decoded(content: bytes) -> Image.Image:
    """In RGB, on white where it is transparent, and at most MOST_SIDE wide and high. Raises PictureError."""
    too_large = PictureError(f"past the limit of {limits.MAX_PIXELS / 1e6:g} million pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=FORMATS) as file:
            if file.width * file.height > limits.MAX_PIXELS:
                raise too_large
            file.draft(None, (MOST_SIDE, MOST_SIDE))  # a large JPEG is then decoded at a fraction of its size
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I"):  # 16 bits of grey, which convert would cut off
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
            picture.thumbnail((MOST_SIDE, MOST_SIDE))
    except (Image.DecompressionBombError, PictureError):
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise PictureError("not JPEG, PNG or WebP") from None
    except Exception as error:  # each decoder has errors of its own
        raise PictureError("damaged") from error
    if picture.mode == "RGB":
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def pictures_in(album: Album, names: Sequence[str]) -> list[Image.Image]:
    """The pictures that some cells name, `decoded`."""
    with album.reading() as read:
        return [decoded(read(name)) for name in names]


def embedded_pictures(album: Album, names: Sequence[str], at_most: int | None = None) -> Embedded:
    """Only a batch of pictures is in memory at a time. ``at_most`` limits how many are embedded anew."""
    cells, faults, width = sorted(set(names)), dict[str, str](), allowed_encoder(PICTURES)[0].width
    with album.reading() as read:

        def digest(name: str) -> bytes | None:
            try:
                return hashlib.sha256(read(name)).digest()
            except PictureError as error:
                faults[name] = error.text
                return None

        def compute(folder: Path, places: list[int]) -> Vectors:
            vectors, sound = np.full((len(places), width), np.nan, np.float32), {}
            for row, place in enumerate(places):
                try:
                    sound[row] = decoded(read(cells[place]))
                except PictureError as error:
                    faults.update(dict.fromkeys(copies[digests[place]], error.text))
            if sound:
                from trisjfsc.data.pretrained.networks import picture_network

                vectors[list(sound)] = picture_network(folder).vectors(list(sound.values()))
            return vectors

        digests, copies = list(map(digest, counting(cells, "Looking at {} pictures."))), dict[bytes | None, list[str]]()
        for cell, content in zip(cells, digests, strict=True):
            copies.setdefault(content, []).append(cell)
        return replace(embedded_cells(PICTURES, cells, digests, compute, at_most), faults=faults)
