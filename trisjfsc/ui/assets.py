"""Where the app's pages, texts and pictures lie."""

from trisjfsc.figures.site import SITE

ASSETS = SITE / "assets"
SCRIPTS = ASSETS / "scripts"
PAGES = SITE / "pages"
