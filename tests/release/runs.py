"""The runs of the command and of the app whose files are stored."""

from urllib.parse import parse_qs, urlsplit

from tests.pages.visit import download, upload, visit
from tests.release.examples import TABLE
from trisjfsc.cli import main

METHODS = [
    *("TriS-JFSC", "TriS-JFSC (Algorithm 1)", "TriS-JFSC-nF", "TriS-JFSC-nG", "BR", "ML-kNN", "Ridge"),
    *("RFS", "SFUS", "JFSC", "HNOML", "RLC", "PLST", "CPLST", "Compressed sensing"),
]
CELL_RUNS = {
    "every method": ["--studies", "tables", "--methods", *METHODS],
    "every study": ["--methods", "TriS-JFSC", "Ridge"],
}
RUN_LINK = (
    "/?data=upload&noise=flip&share=0.15&size=0.3&mu1=1.25&mu2=0.8&lambda1=0.8&lambda2=0.05&seed=7&solver=certified"
    "&k=4&split=stratified&unknown=keep&file=table.csv&labels=a&labels=b&labels=c&view=Take+it+away"
)


def reproduce(folder, options):
    words = ["reproduce", str(TABLE), "--labels", "a,b,c", "--quick", "--splits", "1", "--jobs", "1"]
    assert main([*words, "-o", str(folder), *options]) == 0


def follow(link):
    """A new visitor who has opened an address."""
    address = urlsplit(link)
    return visit(address.path.strip("/") or "explore", **parse_qs(address.query))


def downloaded_run():
    return download(upload(follow(RUN_LINK), {TABLE.name: TABLE.read_bytes()}), "trisjfsc-run.zip")
