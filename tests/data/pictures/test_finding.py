"""Finding the pictures of a table, which needs no encoder."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.data.pictures.samples import TAGS, album_files, drawn, saved, table, zipped
from trisjfsc import DataError, load
from trisjfsc.data import Source, limits
from trisjfsc.data.pictures.album import PictureError
from trisjfsc.data.pictures.decoding import decoded
from trisjfsc.review.corrected import corrected_file

EIGHT = [saved(drawn(number)) for number in range(8)]


def found(*files, **choices):
    """The data, and the content of each row's picture, or why it has none."""
    data, contents = load(*files, **choices, embed=False), []
    [column] = [name for name, role in data.roles.items() if role == "picture"]
    with data.album.reading() as read:
        for cell in data.frame[column]:
            try:
                contents.append(read(cell))
            except PictureError as error:
                contents.append(error.text)
    return data, contents


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    "cell", ["{}.png", "{}", "00{}", "images/{}", "IMAGES/{}.PNG", "./images/{}.png", r"C:\Ann\shots\{}.png", "{}.jpg"]
)
def test_names_match_with_or_without_folder_and_ending(cell):
    junk = {"__MACOSX/images/._0.png": b"junk", "__MACOSX/._tags.csv": b"\0", "images/.DS_Store": b"\0"}
    data, contents = found(zipped(album_files(cell=cell) | junk | {"notes.txt": b"Taken in May"}))
    assert (contents, data.label_names, data.notes) == (EIGHT, ["disc", "stripes"], [])
    assert data.Y.tolist() == list(map(list, TAGS * 2))


@pytest.mark.parametrize("cell", ["{}.png", "{}"])
def test_every_way_to_give_a_table_and_its_pictures(cell, tmp_path):
    files = album_files(cell=cell)
    folder, own = written(tmp_path / "set", files), Source("own.csv", files.pop("tags.csv"))
    (tmp_path / "a.zip").write_bytes(zipped(album_files(cell=cell)).content)
    ways = [[folder / "tags.csv"], [folder], [own, folder], [tmp_path / "a.zip"], [zipped(files), own]]
    ways += [[pd.read_csv(folder / "tags.csv"), folder / "images"], [own, *(folder / "images").iterdir()]]
    for way in ways:
        assert found(*way)[1] == EIGHT


def test_a_table_of_numbers_is_not_taken_for_one_of_pictures(tmp_path):
    rows = "".join(f"{number},{number * 0.37},{number % 2}\n" for number in range(8))
    files = album_files() | {"tags.csv": f"id,x,y\n{rows}".encode()}
    assert load(written(tmp_path, files) / "tags.csv", labels="y").album is None
    links = "".join(f"https://shop.example/{7 * number}.jpg,{number * 0.37},{number % 2}\n" for number in range(8))
    assert load(written(tmp_path, {"shop.csv": f"image,x,y\n{links}".encode()}) / "shop.csv", labels="y").album is None
    with_plots = zipped({"t.csv": files["tags.csv"], "1.png": EIGHT[0], "2.png": EIGHT[1]})
    data = load(with_plots, labels="y")
    assert (data.album, corrected_file(data, 1 - data.Y).name) == (None, "photos-corrected.zip")


def test_a_name_reaches_no_file_outside(tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(b"secret")
    cells = ["0.png", "1.png", "../secret.png", str(secret), "link.png", "out/secret.png"]
    files = {"tags.csv": table(cells), "0.png": EIGHT[0], "1.png": EIGHT[1]}
    folder = written(tmp_path / "set", files)
    (folder / "link.png").symlink_to(secret)
    (folder / "out").symlink_to(tmp_path)
    for given in (folder / "tags.csv", folder, zipped(files)):
        assert found(given)[1] == [*EIGHT[:2], *["missing"] * 4]


def test_an_uploaded_table_never_looks_at_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path, album_files()))
    with pytest.raises(DataError, match="none of them is there"):
        load(Source(str(tmp_path / "tags.csv"), album_files()["tags.csv"]), roles={"photo": "picture"})


def test_no_picture_stands_in_for_another_of_its_name():
    pictures = {"cats/1.png": EIGHT[0], "cats/2.png": EIGHT[1], "dogs/2.png": EIGHT[2], "dogs/3.png": EIGHT[3]}
    cells = ["cats/1.png", "dogs/1.png", "dogs/2.png", "2.png", "cats/3.png", "birds/1.png"]
    data, contents = found(zipped({"t.csv": table(cells), **pictures}))
    assert contents == [EIGHT[0], "missing", EIGHT[2], "named like several files", "missing", "missing"]
    assert "No row names 2 pictures: 'cats/2.png', 'dogs/3.png'." in data.notes


def test_names_as_macos_packs_them():
    name = unicodedata.normalize("NFD", "Käfer.png").encode()
    archive = zipped({"t.csv": table(["Käfer.png", "b.png"]), "x" * len(name): EIGHT[0], "b.png": EIGHT[1]})
    assert found(Source("a.zip", archive.content.replace(b"x" * len(name), name)))[1] == EIGHT[:2]


@pytest.mark.parametrize("root", ["", "holiday/", "set/train/"])
def test_a_folder_a_tag(root):
    files = {"sea/1.png": EIGHT[0], "sea/2.png": EIGHT[1], "train/1.png": EIGHT[2], "train/copy.png": EIGHT[1]}
    archive = zipped({root + name: content for name, content in (files | {"unsorted.png": EIGHT[3]}).items()})
    data, contents = found(archive)
    assert (data.label_names, contents) == (["sea", "train"], EIGHT[:4])
    np.testing.assert_equal(data.Y, [[1, 0], [1, 1], [0, 1], [np.nan, np.nan]])
    file = corrected_file(data, Y := [[0, 0], [1, 1], [1, 1], [0, 1]])
    assert (file.name, found(archive, Source(file.name, file.content))[0].Y.tolist()) == ("photos-corrected.csv", Y)


def test_pictures_without_tags_are_refused():
    with pytest.raises(DataError, match="one folder a tag"):
        load(zipped({"all/1.png": EIGHT[0], "all/2.png": EIGHT[1]}))


def test_the_corrected_download_is_the_table_and_takes_its_place():
    archive = zipped(files := album_files())
    data = found(archive)[0].take([0, 1, 5])
    file = corrected_file(data, [[1, 1], [0, 1], [0, 1]])
    assert (file.name, file.content) == ("tags-corrected.csv", files["tags.csv"].replace(b"0.png,1,0", b"0.png,1,1"))
    again, contents = found(archive, Source(file.name, file.content))
    assert (again.Y[0].tolist(), contents) == ([1, 1], EIGHT)


CVAT = """<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta><task><name>Shapes</name><labels>
    <label><name>disc</name><type>tag</type><attributes><attribute><name>size</name></attribute></attributes></label>
    <label><name>R&amp;ö</name><type>any</type></label>
    <label><name>rare</name><type>tag</type></label>
    <label><name>edge</name><type>rectangle</type></label>
  </labels></task></meta>
  <image id="0" name="0.png" width="120" height="90">
    <tag label="disc" source="manual">
      <attribute name="size">large</attribute>
    </tag>
    <box label="edge" xtl="1" ytl="1" xbr="5" ybr="5"/>
  </image>
  <image id="1" name="1.png"><tag label="R&amp;ö"/><tag label="disc"/></image>
  <image id="2" name="2.png" note="a > b"/>
</annotations>
"""


def cvat(xml=CVAT):
    return zipped({"annotations.xml": xml, **{f"images/{number}.png": EIGHT[number] for number in range(3)}})


def test_cvat_is_read_and_corrected():
    data, contents = found(cvat())
    assert (data.label_names, contents) == (["disc", "R&ö", "rare"], EIGHT[:3])
    assert data.Y.tolist() == [[1, 0, 0], [1, 1, 0], [0, 0, 0]]
    assert "Only tags are read, and not the 1 shape." in data.notes
    file = corrected_file(data, Y := [[0, 0, 1], [1, 0, 0], [0, 1, 0]])
    assert (file.name, found(cvat(file.content))[0].Y.tolist()) == ("annotations-corrected.xml", Y)
    assert b"large" not in file.content
    assert b'<box label="edge" xtl="1" ytl="1" xbr="5" ybr="5"/>' in file.content
    with pytest.raises(DataError, match="cannot say that a tag is unknown"):
        corrected_file(data, np.where(data.Y == 1, np.nan, 0))


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (CVAT[:-40], "not well-formed"),
        (CVAT.replace("<tag ", "<box ").replace("</tag>", "</box>"), "no picture with a tag"),
        (CVAT.replace("<annotations>", '<!DOCTYPE a [<!ENTITY e "e">]><annotations>'), "entities"),
    ],
    ids=["cut", "boxes", "entities"],
)
def test_other_annotations_are_refused(xml, cause):
    with pytest.raises(DataError, match=cause):
        load(cvat(xml))


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_PICTURES", "limit of 7 pictures"), ("MAX_ALBUM_BYTES", "unpacking")]
)
def test_limits_on_all_pictures(limit, cause, monkeypatch):
    monkeypatch.setattr(limits, limit, 7)
    with pytest.raises(DataError, match=cause):
        load(zipped(album_files()))


def test_too_many_pixels_are_refused_before_decoding():
    header = saved(Image.new("1", (9000, 9000)))[:100]
    with pytest.raises(PictureError, match="limit of 80 million pixels"):
        decoded(header)


def variants():
    picture = drawn(2)
    grey, turn = picture.convert("L"), Image.Exif()
    turn[0x0112] = 6
    clear = Image.new("RGBA", picture.size)
    clear.paste(picture.crop((0, 0, 60, 90)))
    half = picture.copy()
    half.paste("white", (60, 0, 120, 90))
    yield saved(picture, "WEBP", lossless=True), picture
    yield saved(picture.convert("CMYK"), "JPEG", quality=98), picture
    yield saved(picture.quantize()), picture
    yield saved(grey), grey
    yield saved(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)), grey
    yield saved(clear), half
    yield saved(picture.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=turn, quality=98, subsampling=0), picture


@pytest.mark.parametrize(
    ("content", "seen"), list(variants()), ids=["webp", "cmyk", "palette", "grey", "deep", "alpha", "turned"]
)
def test_a_picture_is_decoded_as_it_is_seen(content, seen):
    assert np.abs(np.asarray(decoded(content), dtype=int) - np.asarray(seen.convert("RGB"))).mean() < 2


def test_other_formats_are_not_decoded():
    with pytest.raises(PictureError, match="not JPEG, PNG or WebP"):
        decoded(saved(drawn(0), "TIFF"))
