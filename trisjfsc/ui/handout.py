"""One HTML file with the app's own scripts and frames solved ahead. Its sliders need no server and no network."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape

from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.frames.heatmaps import PALETTE
from trisjfsc.figures.site import style_sheets
from trisjfsc.ui.assets import SCRIPTS
from trisjfsc.ui.elements import download

_IMPORT = re.compile(r'^import [^"]*"(\.[\w./]+)";', re.MULTILINE)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>{style}</style>
<header><h1>{title}</h1></header>
<main>The pictures need JavaScript. If this is a preview, save the file and open it in a browser.</main>
<footer>
<p><b>Held fixed.</b> {fixed}.</p>
<p>{about} Made with trisjfsc: each position of a slider is a real result, computed ahead.</p>
</footer>
<script type="application/json" id="data">{data}</script>
<script type="importmap">{imports}</script>
<script type="module">
import show from "handout.js";
show(document.querySelector("main"), JSON.parse(document.getElementById("data").textContent));
</script>
</html>
"""


def handout_page(title: str, about: str, fixed: Mapping[str, str], data: Json) -> str:
    """``fixed`` holds what no slider changes, by its title. ``data`` is as assets/scripts/handout.js takes it."""
    return _PAGE.format(
        title=escape(title),
        style=style_sheets("live.css", "handout.css"),
        fixed=escape("; ".join(f"{name}: {value}" for name, value in fixed.items())),
        about=escape(about),
        # Without "<", no name can end the element.
        data=json.dumps(data | {"palette": PALETTE}, separators=(",", ":")).replace("<", r"\u003c"),
        imports=json.dumps({"imports": _modules("handout.js")}),
    )


def handout_button(page: Callable[[], str], name: str) -> None:
    meaning = "One HTML file for a course site or a talk. It works with no server and no network."
    download("A page to hand out", page, f"trisjfsc-{name}.html", help=meaning)


def _modules(first: str) -> dict[str, str]:
    """A script and all that it imports, each as a data URL. Those have no folder, so imports go by bare names."""
    modules, wanted = {}, [first]
    while wanted:
        if (name := wanted.pop()) not in modules:
            source = (SCRIPTS / name).read_text(encoding="utf-8")
            for relative in _IMPORT.findall(source):
                wanted.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), relative)))
                source = source.replace(f'"{relative}";', f'"{wanted[-1]}";')
            modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
    return modules
