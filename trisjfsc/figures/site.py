"""Where the app lies, with the style sheets that saved pages share with it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the app inside the package; a clone has it beside the package.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent


def style_sheets(*names: str) -> str:
    return "".join((SITE / "assets" / name).read_text(encoding="utf-8") for name in names)
