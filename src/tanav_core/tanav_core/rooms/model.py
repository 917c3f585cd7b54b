"""The room classifier's files in a model folder."""

from __future__ import annotations

from pathlib import Path

from tanav_core.errors import InputError
from tanav_core.model_folder import read_any_manifest, read_weights
from tanav_core.rooms.small import SmallClassifier

NETWORK, CONFUSION, HEAT_MAPS = "rooms.onnx", "confusion.png", "heat_maps.png"


def load_classifier(folder: Path) -> SmallClassifier:
    """The room classifier of any model that has one."""
    manifest = read_any_manifest(folder)
    if NETWORK not in manifest.files:
        raise InputError(
            f"The model in {folder} has no room classifier; `tanav train rooms` makes one."
        )
    return SmallClassifier(read_weights(folder, manifest, NETWORK))
