"""From folders of photographs to a model with the paper's DAG-CNN."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from tanav_core.errors import InputError
from tanav_core.images import resize
from tanav_core.model_folder import RoomsManifest
from tanav_core.outputs import check_new_folder
from tanav_core.rooms.augmentation import Variation
from tanav_core.rooms.evaluation import columns, evaluate
from tanav_core.rooms.figures import confusion_picture, heat_map_picture
from tanav_core.rooms.fitting import BATCH, Examples, fit
from tanav_core.rooms.model import CONFUSION, HEAT_MAPS, NETWORK
from tanav_core.rooms.networks import DagCnn, to_onnx
from tanav_core.rooms.photos import Photo, Photos
from tanav_core.rooms.small import SmallClassifier
from tanav_core.scoring.checkpoints import CHECKPOINT, Checkpoint
from tanav_core.scoring.registry import Progress

KEPT_SIZE = 100, 100
HELD_OUT = 10
"""Without photographs to judge by, one in this many of each room's is not trained on."""
VARIATION = Variation(crop=0.55, light=0.3, mirror=True)


def train(
    folder: Path, out: Path, val: Path | None, epochs: int, seed: int, progress: Progress
) -> RoomsManifest:
    """Learn the rooms in `folder`, or go on from where the same job was interrupted."""
    photos = Photos(folder)
    judges = Photos(val) if val else photos
    columns(photos.names, judges.names)
    if not (out / CHECKPOINT).exists() and not any(out.glob(".*.partial")):
        check_new_folder(out)
    taught = _read(photos, "Reading", KEPT_SIZE, progress)
    if val:
        held_out = _read(judges, "Reading --val", DagCnn.SIZE, progress)
    else:
        taught, held_out = _split(taught, photos)
    labels = np.array([photo.label for photo in taught])
    pictures = np.stack([photo.picture for photo in taught])
    examples = Examples(pictures, labels, int(labels.max()) + 1, VARIATION)
    job = {"set of photographs": _digest(photos.names, examples), "seed": str(seed)}
    checkpoint = Checkpoint(out, job | {"number of epochs": str(epochs)})
    steps = math.ceil(epochs * len(taught) / BATCH)
    network = to_onnx(fit(DagCnn, examples, steps, seed, progress, checkpoint), photos.names)

    classifier = SmallClassifier(network)
    outcome = evaluate(classifier, judges.names, held_out)
    summary = outcome.summary()
    training: dict[str, JsonValue] = {
        "seed": seed,
        "epochs": epochs,
        "images": len(taught),
        "held_out_images": summary["images"],
        "held_out_accuracy": summary["accuracy"],
        "notes": [*photos.notes, *(judges.notes if val else [])],
    }
    files = {
        NETWORK: network,
        CONFUSION: confusion_picture(outcome),
        HEAT_MAPS: heat_map_picture(outcome, classifier),
    }
    manifest = RoomsManifest(rooms=photos.names, training=training)
    return checkpoint.finish(manifest, files)


def _digest(names: tuple[str, ...], examples: Examples) -> str:
    """Of the photographs' content, so that they may have moved."""
    digest = hashlib.sha256(repr((names, examples.labels.tolist())).encode())
    digest.update(examples.pictures.data)
    return digest.hexdigest()


def _read(photos: Photos, stage: str, size: tuple[int, int], progress: Progress) -> list[Photo]:
    return [
        photo._replace(picture=resize(photo.picture, *size))
        for photo in photos.read(stage, progress)
    ]


def _split(everything: list[Photo], photos: Photos) -> tuple[list[Photo], list[Photo]]:
    taught: list[Photo] = []
    held_out: list[Photo] = []
    seen: Counter[int] = Counter()
    for photo in everything:
        seen[photo.label] += 1
        (held_out if seen[photo.label] % HELD_OUT == 2 else taught).append(photo)
    for label, name in enumerate(photos.names):
        if seen[label] < 2:
            raise InputError(
                f"{photos.folder} holds one picture of {name!r}; "
                "training needs at least two, and does well only with hundreds."
            )
    return taught, held_out
