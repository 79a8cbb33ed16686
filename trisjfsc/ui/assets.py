"""Where the app's pages, texts and pictures lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the app inside the package; a clone has it beside the package.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
SCRIPTS = ASSETS / "scripts"
PAGES = SITE / "pages"
