"""The examples of today's docs and of the released ones run, and the reference is whole. MkDocs checks the links."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import trisjfsc
from tests.data.pictures.samples import album_files, zipped
from tests.data.pretrained.samples import notes_csv
from tests.pages.visit import table_csv
from trisjfsc.cli import COMMANDS, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path.relative_to(ROOT).as_posix(): path for path in sorted((ROOT / "docs").rglob("*.md"))}
RELEASED = (ROOT / "tests/release/stored/examples.txt").read_text(encoding="utf-8")


def code_blocks(text):
    return re.findall(r"^```(python|sh)\n(.*?)^```", text, re.M | re.S)


EXAMPLES = {name: blocks for name, path in PAGES.items() if (blocks := code_blocks(path.read_text(encoding="utf-8")))}
# The released examples are the test of the interface. Those that today's docs still show need to run only once.
EXAMPLES |= {
    f"released {page.split()[0]}": blocks
    for page in RELEASED.split("\n## ")[1:]
    if (blocks := code_blocks(page)) not in EXAMPLES.values()
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_run(name, shared_data, tmp_path, monkeypatch, capsys, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("TRISJFSC_DATA", str(shared_data / "paper"))
    for file in shared_data.glob("paper/emotions.*"):
        shutil.copy(file, tmp_path)
    Path("table.csv").write_bytes(table_csv())
    if name.endswith("pretrained.md"):
        request.getfixturevalue("text_encoder")
        request.getfixturevalue("picture_encoder")
        Path("notes.csv").write_bytes(notes_csv())
        Path("photos.zip").write_bytes(zipped(album_files()).content)
    names = {"__name__": "example"}
    for language, code in EXAMPLES[name]:
        if module := re.match(r"# (\w+\.py)\n", code):  # a file that later examples import
            Path(module[1]).write_text(code, encoding="utf-8")
            sys.modules.pop(Path(module[1]).stem, None)  # another page's file of that name
            continue
        if language == "python":
            exec(code, names)
        else:
            assert {main(shlex.split(line)[1:]) for line in code.splitlines()} == {0}
        assert capsys.readouterr().out


def test_the_reference_has_every_public_name_and_command():
    reference = PAGES["docs/reference.md"].read_text(encoding="utf-8")
    links = re.findall(r"\[([^\]]*)\]\(\.\./trisjfsc/", reference)
    commands = {command.__name__.rpartition(".")[2] for command in COMMANDS}
    assert set(re.findall(r"\w+", " ".join(links))) >= {*trisjfsc.__all__, *commands}
