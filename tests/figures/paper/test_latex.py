import re
import shutil
import subprocess

import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from tests.needs import missing
from trisjfsc.figures.paper.latex import latex_text
from trisjfsc.figures.paper.tables import PrintTable


def compiled(body, folder):
    """pdfLaTeX's log of a document that loads only what the tables ask for."""
    if not shutil.which("pdflatex"):
        missing("pdflatex is not installed")
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(document, "utf-8")
    run = subprocess.run(["pdflatex", "-draftmode", "-halt-on-error", "paper"], cwd=folder, input=b"", check=False)
    assert run.returncode == 0
    return (folder / "paper.log").read_text("latin-1")


def test_any_character_compiles_in_a_cell_and_a_caption(tmp_path):
    codes = [*range(0x250), *get_builtin_uni2latex_dict(), *range(0x250, 0x1FB00, 97)]
    names = ["".join(map(chr, codes[start : start + 40])) for start in range(0, len(codes), 40)]
    tables = [PrintTable(name, ["a", name], [[name, name]], [], frozenset({(0, 1)})).latex() for name in names]
    assert "Missing character" not in compiled("\\clearpage".join(tables), tmp_path)


@pytest.mark.parametrize(
    ("text", "glyphs"),
    [
        ("ℓ≈∞√", "`\x191p"),  # their places in TeX's fonts for mathematics
        ("a--b", "a--b"),
        (r"[50%] $\x", "[50%]$nx"),
        ("Мой 方法", "MoyFangFa"),
        ("ℝ", "R"),
    ],
)
def test_the_text_is_printed(tmp_path, text, glyphs):
    log = compiled(rf"\showoutput\thispagestyle{{empty}}{latex_text(text)}", tmp_path)
    printed = re.findall(r"^\.+\\(?:OT1|OM[LSX]|TS1)/\S+ (\S+)", log, re.MULTILINE)
    assert "".join(printed).replace("^^Y", "\x19") == glyphs
