"""Which encoder may run, and getting it. Only whoever starts the program chooses one: never a file, link or visitor.

`TRISJFSC_TEXT_ENCODER` and `TRISJFSC_PICTURE_ENCODER` each take a model on the Hugging Face hub, as `owner/name` or
`owner/name@revision`, or a folder, which needs no connection. An encoder needs one `model.safetensors` and an
architecture that `transformers` knows; for pictures, a vision transformer. Pickled weights and an encoder's own code
are neither downloaded nor run. Of a sentence-transformers model, the pooling and the length limit are followed, and
later layers are not. The default one gives the mean of a text's first 128 tokens, at length 1.

The hub is asked only for an encoder that is not in its cache, and first only for the size. On a hosted app any visitor
can agree to the download, of the host's two encoders alone. A model file names its encoder, the revision and the
SHA-256 of the weights, and scores new rows only if the allowed encoder has those weights.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from trisjfsc.data.errors import DataError, install_command
from trisjfsc.data.progress import Progress, Step
from trisjfsc.data.spelling import listing, quoted

WEIGHTS = "model.safetensors"  # other formats are pickles, which can run code
EXTRA = ("huggingface-hub>=1.1", "torch>=2.7", "transformers>=5.0")  # as in pyproject.toml
TIMEOUT = 15  # seconds
_NEEDED = re.compile(r"model\.safetensors|(1_Pooling/)?\w+\.json|(vocab|merges)\.txt")


@dataclass(frozen=True)
class Kind:
    """What is embedded: texts or pictures."""

    name: str
    default: str

    @property
    def variable(self) -> str:
        return f"TRISJFSC_{self.name.upper()}_ENCODER"

    @property
    def chosen(self) -> str:
        """A folder, or a model on the Hugging Face hub as owner/name or owner/name@revision."""
        return os.environ.get(self.variable) or self.default


TEXTS = Kind("text", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
PICTURES = Kind("picture", "facebook/dinov2-small")
KINDS = {kind.name: kind for kind in (TEXTS, PICTURES)}


@dataclass(frozen=True)
class Encoder:
    """An encoder as a model file names it. Two are the same if their ``sha256``, of the weights, is."""

    kind: str
    name: str = field(compare=False)  # on the hub, or a folder's without its path
    revision: str = field(compare=False)  # the hub's commit; "" for a folder
    sha256: str
    width: int

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


class DownloadNeeded(DataError):
    """An encoder is not on this machine, and nothing is downloaded without leave.

    Attributes:
        kind: What to give `download_encoder`.
    """

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message, kind)  # both, to cross processes
        self.kind = kind

    def __str__(self) -> str:
        return f"{self.text} To allow that, call trisjfsc.download_encoder({self.kind!r})."


def allowed_encoder(kind: Kind) -> tuple[Encoder, Path]:
    """The encoder that may run, and its folder. Raises DownloadNeeded, or another DataError that says what to do."""
    _check_extra(kind)
    if (found := _on_disk(kind)) is None:
        size = sum(_sizes(kind).values())
        raise DownloadNeeded(
            f"Embedding {kind.name}s needs the encoder {kind.chosen}: a download of {size / 1e6:,.0f} MB from the "
            f"Hugging Face hub, once. Your {kind.name}s are not sent there.",
            kind.name,
        )
    folder, name, revision = found
    try:
        width, state = int(settings_in(folder, "config.json")["hidden_size"]), (folder / WEIGHTS).stat()
        return Encoder(kind.name, name, revision, _sha256(folder / WEIGHTS, state.st_mtime_ns), width), folder
    except (KeyError, OSError, TypeError, ValueError):
        raise DataError(
            f"{quoted(name)} is no {kind.name} encoder: it needs {WEIGHTS}, and a config.json with a hidden_size. "
            f"Pickled weights are never opened. Name another in {kind.variable}."
        ) from None


def check_allowed(encoder: Encoder) -> None:
    """Refuse an encoder that a model names, unless it is the one that may run here."""
    kind = KINDS[encoder.kind]
    is_chosen = encoder.name == kind.chosen.partition("@")[0]
    if (is_chosen or _on_disk(kind)) and allowed_encoder(kind)[0] == encoder:
        return
    raise DataError(
        f"This model was fitted with the {kind.name} encoder {str(encoder)[:200]!r}, whose weights are not those that "
        f"are allowed here. If you trust it, set {kind.variable} to {'that' if encoder.revision else 'its folder'}, "
        "and start again."
    )


def download_encoder(kind: str, progress: Progress | None = None) -> None:
    """Download an encoder into the Hugging Face cache, unless it is on this machine.

    Args:
        kind: "text" or "picture".
        progress: Called with the share that is done.
    """
    if kind not in KINDS:
        raise DataError(f"There is no encoder of the kind {quoted(kind)}. Choose from {listing(list(KINDS))}.")
    _check_extra(KINDS[kind])
    if _on_disk(KINDS[kind]):
        return
    sizes, done = _sizes(KINDS[kind]), 0
    total = sum(sizes.values())

    class Told(tqdm):
        def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if progress:
                so_far = min(done + self.n, total)
                progress(Step(so_far / total, f"{so_far / 1e6:,.0f} of {total / 1e6:,.0f} MB."))

    with _hub(KINDS[kind]) as (hub, name, revision):
        for file in sorted(sizes, key=WEIGHTS.__eq__):  # the weights last, so that they mark a whole download
            hub.hf_hub_download(name, file, revision=revision, tqdm_class=Told)
            done += sizes[file]


def settings_in(folder: Path, file: str) -> dict[str, Any]:
    """One of an encoder's JSON files, or nothing if it has none such."""
    return json.loads((folder / file).read_bytes()) if (folder / file).is_file() else {}


def _check_extra(kind: Kind) -> None:
    if not all(map(find_spec, ("torch", "transformers", "huggingface_hub"))):
        raise DataError(
            f"Embedding {kind.name}s needs the packages of the extra 'pretrained'. Install them, and start again: "
            + install_command(*EXTRA)
        )


def _on_disk(kind: Kind) -> tuple[Path, str, str] | None:
    """The chosen encoder's folder, name and revision. It asks no server."""
    if (folder := Path(os.path.expanduser(kind.chosen))).is_dir():
        return folder, folder.resolve().name, ""
    with _hub(kind) as (hub, name, revision):
        weights = hub.try_to_load_from_cache(name, WEIGHTS, revision=revision)
    return (Path(weights).parent, name, Path(weights).parent.name) if isinstance(weights, str) else None


def _sizes(kind: Kind) -> dict[str, int]:
    """The bytes of each file that a download takes."""
    with _hub(kind) as (hub, name, revision):
        listed = [file.rfilename for file in hub.model_info(name, revision=revision, timeout=TIMEOUT).siblings]
        if WEIGHTS not in listed:
            raise DataError(f"{name} has no {WEIGHTS}, and pickles are never opened. Name another in {kind.variable}.")
        files = filter(_NEEDED.fullmatch, listed)
        urls = {file: hub.hf_hub_url(name, file, revision=revision) for file in files}
        return {file: hub.get_hf_file_metadata(url, timeout=TIMEOUT).size or 0 for file, url in urls.items()}


@contextmanager
def _hub(kind: Kind) -> Iterator[tuple[Any, str, str | None]]:
    """The hub's client, and the chosen name and revision. Its failures become advice."""
    _check_extra(kind)
    import huggingface_hub
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError, RevisionNotFoundError

    name, _, revision = kind.chosen.partition("@")
    try:
        yield huggingface_hub, name, revision or None
    except DataError:
        raise
    except (HFValidationError, RepositoryNotFoundError, RevisionNotFoundError) as error:
        raise DataError(f"{kind.variable} names neither a folder nor a model on the Hugging Face hub.") from error
    except Exception as error:  # the client's errors are those of whichever HTTP library its release uses
        raise DataError(
            f"The encoder {name} could not be downloaded from the Hugging Face hub ({type(error).__name__}). Check "
            f"the connection, any proxy and the room on the disk. Or copy its folder here, and name that in "
            f"{kind.variable}."
        ) from error


@lru_cache
def _sha256(file: Path, _changed_at: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
