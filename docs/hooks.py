"""MkDocs hooks. The pages link as in a clone, so what they reach outside docs/ is brought into the site.

A link to a module becomes a page of its docstring, with the `names` in the link's text; or of a command's help.
"""

import argparse
import posixpath
import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
FRONT_PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md"]
LINK = re.compile(r"\[([^\]]*)\]\(([^)#:]+)(#[^)]*)?\)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    names: dict[Path, list[str]] = defaultdict(list)
    for page in [*FRONT_PAGES, *DOCS.rglob("*.md")]:
        for text, target, _ in LINK.findall(page.read_text(encoding="utf-8")):
            names[(page.parent / target).resolve()] += re.findall(r"`(\w+)`", text)
    for path in {*FRONT_PAGES, *names}:
        if path.is_file() and not path.is_relative_to(DOCS):
            content = _module_page(path, names[path]).encode() if path.suffix == ".py" else path.read_bytes()
            files.append(File.generated(config, _place(path), content=content))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    here = page.file.src_uri
    folder = ((ROOT if page.file.generated_by else DOCS) / here).parent

    def moved(link: re.Match[str]) -> str:
        target = posixpath.relpath(_place((folder / link[2]).resolve()), posixpath.dirname(here) or ".")
        return f"[{link[1]}]({target}{link[3] or ''})"

    return LINK.sub(moved, markdown)


def _place(path: Path) -> str:
    """Where a file of the clone stands in the site."""
    inside = path.relative_to(DOCS if path.is_relative_to(DOCS) else ROOT)
    return (inside.with_suffix(".md") if path.suffix == ".py" else inside).as_posix()


def _module_page(path: Path, names: list[str]) -> str:
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    if hasattr(module, "add_arguments"):
        return _command_page(module)
    if lacking := [name for name in names if not hasattr(module, name)]:
        raise PluginError(f"The manual links to {', '.join(lacking)} in {module.__name__}, which has no such name.")
    members = ", ".join(dict.fromkeys(names))
    return f"# {module.__name__}\n\n::: {module.__name__}\n    options:\n      members: [{members}]\n"


def _command_page(module: ModuleType) -> str:
    parser = argparse.ArgumentParser(f"trisjfsc {module.__name__.rpartition('.')[2]}", description=module.SUMMARY)
    module.add_arguments(parser)
    return f"# {parser.prog}\n\n```text\n{parser.format_help()}```\n"
