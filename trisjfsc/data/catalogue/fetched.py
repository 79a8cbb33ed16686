"""The seven data sets of the paper, downloaded on first use from fixed commits."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pooch
import requests

from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import DataError
from trisjfsc.data.loading import load
from trisjfsc.data.spelling import listing, quoted

GITHUB = "https://raw.githubusercontent.com"
MULAN = f"{GITHUB}/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/"
BOOMER = f"{GITHUB}/mrapp-ke/MLRL-Boomer/9041bf230655848fc77f60b38a46596e08d9975a/python/tests/res/data/"
TIMEOUT = 8  # seconds without an answer
RETRIES = 2


@dataclass(frozen=True)
class PaperSet:
    title: str
    credit: str
    url: str  # of the folder that holds the files
    files: dict[str, str]  # the SHA-256 of each


PAPER_SETS = {
    "birds": PaperSet(
        "Birds",
        "Data by Briggs et al., MLSP 2013 competition; from the Mulan repository.",
        f"{MULAN}birds/",
        {
            "birds-train.arff": "8f215db6ee163149901e753977f631ba8bea0e0e8e1abc42b234414822f8ae36",
            "birds.xml": "0f4ea547b2b3d538c8402662daf689e0d4520cc8b4f5ba113c2e7c01700f010f",
            "birds-test.arff": "51ba6326d65ccdd7c755b6461280eb6d2769c7f59d8e12fd4250f91e6ca28326",
        },
    ),
    "cal500": PaperSet(
        "CAL500",
        "Data by Turnbull, Barrington, Torres and Lanckriet, IEEE TASLP 2008; from the Mulan repository.",
        f"{MULAN}cal500/",
        {
            "cal500.arff": "cfe6097ba5fd6e8584e54911ab9783dcab34e898446b7c9370c71d477eae56d3",
            "cal500.xml": "877e128531268d7661faa3e44f7bb43cbcda829c0895e49879168775b192728c",
        },
    ),
    "emotions": PaperSet(
        "Emotions",
        "Data by Trohidis, Tsoumakas, Kalliris and Vlahavas, ISMIR 2008; from the Mulan repository.",
        f"{MULAN}emotions/",
        {
            "emotions.arff": "6f2f790047073d1293ac0872c0d55f2dc98b6177802fc96c6b66b309dfee1e4b",
            "emotions.xml": "dbce8e6ccbbb2fcbfd9e9edbb230d7ed12692c6e13f59fdbc0161fa9b6cf2dc0",
        },
    ),
    "genbase": PaperSet(
        "Genbase",
        "Data by Diplaris, Tsoumakas, Mitkas and Vlahavas, PCI 2005; from the Mulan repository.",
        f"{MULAN}genbase/",
        {
            "genbase.arff": "cb23052a49191e36e9a59cd661e97d79bed2e3f2583030a206692b57bf1e3671",
            "genbase.xml": "198e8a1d7070e9603119e02e626cedc589db7577339b307b06f5192047b69eb9",
        },
    ),
    "yeast": PaperSet(
        "Yeast",
        "Data by Elisseeff and Weston, NIPS 2001; from the Mulan repository.",
        f"{MULAN}yeast/",
        {
            "yeast.arff": "55c07a3b6ff885ae338fb6987a1d57f55572b29809922c2822c4885c61230dd7",
            "yeast.xml": "c3056cc26444b5158b1588d1b73bec9c45429e10f0957ad085903423cb81f247",
        },
    ),
    "langlog": PaperSet(
        "Language Log",
        "Data by Jesse Read, PhD thesis, Waikato, 2010; from the MLRL-Boomer repository.",
        BOOMER,
        {
            "langlog.arff": "c680833ef5163d67a6a13c06c277420abb125c164a30b0fcf874383324d3cf95",
            "langlog.xml": "5110d363b6d047c96ca27769d7f033cd8c195e9701e7107e1071d4b7ae51195b",
        },
    ),
    "scene": PaperSet(
        "Scene",
        "Data by Boutell, Luo, Shen and Brown, Pattern Recognition 2004; from the Mulan repository.",
        f"{MULAN}scene/",
        {
            "scene-train.arff": "b53ba93bdf412de922e3960389bcee24744fa3e872ce610511fc1d750888b64d",
            "scene.xml": "55d8b247b949ad5c52e5a73d8c6775ec6e5469ce9682465b45b333b68ee4bcc5",
            "scene-test.arff": "ea38d20296b3ff7e220f477a3b802a9bcb2d768881fe6ee163efbc97ea527a42",
        },
    ),
}


def fetch(key: str) -> Dataset:
    """One of the paper's sets, checked by its SHA-256. Its `credit` names the authors.

    Files are taken from the folder that the environment variable `TRISJFSC_DATA` names, if it holds them. Otherwise
    they are downloaded once into the user's cache folder, from the Mulan and MLRL-Boomer repositories.

    Args:
        key: "birds", "cal500", "emotions", "genbase", "langlog", "scene" or "yeast".
    """
    paper_set = PAPER_SETS.get(key.lower())
    if paper_set is None:
        raise DataError(f"There is no data set called {quoted(key)}. Choose from {listing(list(PAPER_SETS), 7)}.")
    data = load(*(_own_copy(paper_set, name) or _download(paper_set, name) for name in paper_set.files))
    return replace(data, name=paper_set.title, credit=paper_set.credit)


def _own_copy(paper_set: PaperSet, name: str) -> Path | None:
    """The user's folder is only ever read."""
    folder = os.environ.get("TRISJFSC_DATA")
    if not folder or not (path := Path(folder).expanduser() / name).is_file():
        return None
    if pooch.file_hash(str(path)) != paper_set.files[name]:
        raise DataError(
            f"{name} in the folder TRISJFSC_DATA is not the published file: its SHA-256 differs. "
            f"Replace it with {paper_set.url}{name}, or open it as a file of your own."
        )
    return path


def _download(paper_set: PaperSet, name: str) -> Path:
    folder = pooch.os_cache("trisjfsc")
    cache = pooch.create(folder, paper_set.url, registry=paper_set.files, retry_if_failed=RETRIES)
    try:
        return Path(cache.fetch(name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT)))
    except (OSError, ValueError) as error:
        raise DataError(
            f"{paper_set.title} could not be downloaded: {_cause(error, folder)} Or save {paper_set.url}{name} and "
            "the set's other files in a folder, and name it in TRISJFSC_DATA."
        ) from error


def _cause(error: OSError | ValueError, folder: Path) -> str:
    """Why a download failed, and what to do."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        if status in (404, 410):
            return f"the file is no longer at its address (HTTP {status}). A newer trisjfsc may know the new one."
        if status == 429 or status >= 500:
            return f"the server is busy or out of order (HTTP {status}), also on trying again. Try later."
        return f"the server, or a proxy on the way, refuses the request (HTTP {status}). Try from another network."
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate is not trusted. Behind a proxy, name its certificate in REQUESTS_CA_BUNDLE."
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke off part-way, also on trying again. Try later."
    if isinstance(error, requests.RequestException):
        if "timed out" in str(error):  # a stall within the file is no requests.Timeout
            return f"the server sent nothing for {TIMEOUT:g} seconds, also on trying again. Try later."
        return "there is no network, or the server cannot be reached. Check the connection and any proxy."
    if isinstance(error, OSError):
        reason = error.strerror or "Permission denied"  # pooch raises its own PermissionError, without one
        return f"the cache folder {folder} cannot be written ({reason}). Make it writable, with room to spare."
    return "the file that came is not the published one, as its SHA-256 differs. A login page may be in the way."
