"""The default classifier: SigLIP 2 compares a picture with a few phrases about each name."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import huggingface_hub
import numpy as np
import torch
import transformers
from PIL import Image
from safetensors import SafetensorError
from scipy.special import softmax
from tokenizers import Tokenizer

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats
from tanav_core.rooms import hardware
from tanav_core.rooms.names import DEFAULT_NAMES, checked, plain

MODEL = "google/siglip2-base-patch16-224"
PROMPTS = ("a photo of a {}.", "a {} interior.", "the {} of a house.", "{}")
NO_ROOM = ("the outside of a house", "a blank wall")
"""What else a picture may show."""
SCALE = 100.0
"""From the cosine between a picture and a phrase to a logit."""
NOTHING_FITS = 5.5
"""The logit of everything that has no phrase."""

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SIZE, _TOKENS = (224, 224), 64


class DownloadError(InputError):
    """The model is not on this machine, and cannot be fetched."""


class Pretrained:
    """Chooses among any `names` without having been trained on them. Downloads its model once."""

    def __init__(self, names: Iterable[str] = DEFAULT_NAMES) -> None:
        self.names = checked(names)
        _quieten()
        folder = _download()
        phrases = [[prompt.format(plain(name)) for prompt in PROMPTS] for name in self.names]
        self._phrases = _embed(folder, phrases + [[f"a photo of {what}."] for what in NO_ROOM])
        self._vision = _load(transformers.SiglipVisionModel, folder)

    def probabilities(self, picture: Bytes) -> Floats:
        """One for each name, from an RGB picture. What they lack of 1 is for none of them."""
        return np.asarray(softmax([*self._logits(picture), NOTHING_FITS])[: len(self.names)])

    def logits(self, picture: Bytes) -> Floats:
        """How well each name fits an RGB picture."""
        return self._logits(picture)[: len(self.names)]

    def _logits(self, picture: Bytes) -> Floats:
        square = np.array(Image.fromarray(picture).resize(_SIZE, Image.Resampling.BICUBIC))
        planes = torch.from_numpy(square).permute(2, 0, 1)[None] / 127.5 - 1
        (features,) = _features(self._vision, planes.to(self._vision.dtype))
        return np.asarray(SCALE * self._phrases @ features)


def _quieten() -> None:
    """Each retry of a download would be logged, and each tower would list the other's weights."""
    for library in (huggingface_hub, transformers):
        library.logging.set_verbosity_error()


def _download() -> Path:
    """The model's folder in the Hugging Face cache. The hub is asked only for what is missing."""
    cached = [huggingface_hub.try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        paths = [huggingface_hub.hf_hub_download(MODEL, name) for name in _FILES]
    except Exception as error:  # whatever the hub's HTTP library of the day raises
        raise DownloadError(
            f"Cannot download the room classifier {MODEL} (1.5 GB) into "
            f"{huggingface_hub.constants.HF_HUB_CACHE}; check the network and the free space, "
            "or copy that folder from a machine that has it."
        ) from error
    return Path(paths[0]).parent


def _load(kind: type[transformers.PreTrainedModel], folder: Path) -> transformers.PreTrainedModel:
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    dtype = torch.bfloat16 if hardware.has_bfloat16() else torch.float32
    try:
        tower = kind.from_pretrained(folder, dtype=dtype, use_safetensors=True)
    except (OSError, SafetensorError) as error:
        raise _damaged(folder) from error
    torch.nn.Module.to(tower, hardware.device())
    return tower


def _damaged(folder: Path) -> InputError:
    return InputError(f"{folder.parents[1]} is damaged; remove it, and it is downloaded again.")


def _embed(folder: Path, groups: list[list[str]]) -> Floats:
    """The mean direction of each group of phrases."""
    tower = _load(transformers.SiglipTextModel, folder)
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the only class that it raises
        raise _damaged(folder) from error
    tokenizer.enable_padding(length=_TOKENS)
    tokenizer.enable_truncation(_TOKENS)
    tokens = (torch.tensor([row.ids for row in tokenizer.encode_batch(group)]) for group in groups)
    return _unit(np.array([_features(tower, ids).mean(0) for ids in tokens]))


def _features(tower: transformers.PreTrainedModel, inputs: torch.Tensor) -> Floats:
    with torch.inference_mode():
        return _unit(tower(inputs.to(tower.device)).pooler_output.cpu().double().numpy())


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
