"""The networks themselves. Importing this takes seconds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image

from trisjfsc.data.errors import DataError
from trisjfsc.data.pretrained.encoders import PICTURES, TEXTS, Kind, settings_in
from trisjfsc.data.pretrained.store import Vectors

GRID = 12  # patches a side
MOST_TOKENS = 256  # if the encoder names no limit of its own
_NO_CODE: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


class TextNetwork:
    def __init__(self, folder: Path) -> None:
        with _refused_if_unfit(TEXTS):
            self.model = _model(folder)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_NO_CODE)
            self._most_tokens = settings_in(folder, "sentence_bert_config.json").get("max_seq_length") or MOST_TOKENS
            self._takes_first = settings_in(folder, "1_Pooling/config.json").get("pooling_mode_cls_token")
            if len(self._tokenizer) <= len(self._tokenizer.all_special_tokens):
                raise ValueError("its tokenizer is missing")
            self.vectors(["A test."])

    @torch.inference_mode()
    def vectors(self, texts: Sequence[str]) -> Vectors:
        """The mean of each text's tokens, or its first if the encoder was trained so; at length 1."""
        tokens = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=self._most_tokens, return_tensors="pt"
        ).to(self.model.device)
        states = self.model(**tokens).last_hidden_state
        pooled = states[:, 0] if self._takes_first else (states * tokens["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(pooled).cpu().numpy()


class PictureNetwork:
    def __init__(self, folder: Path) -> None:
        with _refused_if_unfit(PICTURES):
            self.model = _model(folder)
            self.side = GRID * self.model.config.patch_size
            colours = settings_in(folder, "preprocessor_config.json")
            self._mean, self._spread = (np.array(colours[name], np.float32) for name in ("image_mean", "image_std"))
            self.patches([Image.new("RGB", (self.side, self.side))])

    def vectors(self, pictures: Sequence[Image.Image]) -> Vectors:
        """The mean of each picture's patches, so that a linear score is the mean of the patches' scores."""
        return self.patches(pictures).mean(axis=(1, 2))

    @torch.inference_mode()
    def patches(self, pictures: Sequence[Image.Image]) -> Vectors:
        """Of shape (n_pictures, GRID, GRID, width). A picture is squeezed into a square, so none of it is cut off."""
        squares = np.array([np.asarray(each.resize((self.side, self.side))) for each in pictures])
        pixels = torch.from_numpy((squares / np.float32(255) - self._mean) / self._spread).permute(0, 3, 1, 2)
        states = self.model(pixels.to(self.model.device), interpolate_pos_encoding=True).last_hidden_state
        return states[:, -GRID * GRID :].unflatten(1, (GRID, GRID)).cpu().numpy()  # class tokens come first


text_network, picture_network = lru_cache(1)(TextNetwork), lru_cache(1)(PictureNetwork)


def _model(folder: Path) -> Any:
    transformers.logging.disable_progress_bar()
    # A configuration could otherwise name an attention kernel on the hub, which is code.
    model = transformers.AutoModel.from_pretrained(
        folder, use_safetensors=True, attn_implementation="sdpa", dtype=torch.float32, **_NO_CODE
    )
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()


@contextmanager
def _refused_if_unfit(kind: Kind) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # each architecture fails in its own way
        raise DataError(
            f"The {kind.name} encoder cannot be run ({type(error).__name__}): it is damaged, is of another kind, or "
            f"needs code of its own, which is never run. Name another in {kind.variable}."
        ) from error
