"""How a classifier does on labelled photographs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from tanav_core.errors import InputError
from tanav_core.geometry import Bools, Floats, Ints
from tanav_core.rooms.classifier import Classifier, answer
from tanav_core.rooms.names import UNKNOWN, key
from tanav_core.rooms.photos import Photo


@dataclass(frozen=True)
class Outcome:
    """One entry a picture. A label of `len(names)` marks a picture of no room."""

    names: tuple[str, ...]
    files: Sequence[Path]
    labels: Ints
    choices: Ints
    """The likeliest of `names`, however unlikely."""
    unknown: Bools
    """Whether the classifier, left free, would have named no room."""

    @property
    def confusion(self) -> Ints:
        """Counts of the rooms' pictures, by label down and by forced choice across."""
        counts = np.zeros((len(self.names) + 1, len(self.names)), np.int64)
        np.add.at(counts, (self.labels, self.choices), 1)
        return counts[:-1]

    def summary(self) -> dict[str, JsonValue]:
        """The figures, for JSON."""
        rooms, right = self.labels < len(self.names), int(self.confusion.trace())
        return {
            "images": int(rooms.sum()),
            "right": right,
            "accuracy": right / int(rooms.sum()),
            "unknown": int(self.unknown[rooms].sum()),
            "not_rooms": int((~rooms).sum()),
            "not_rooms_unknown": int(self.unknown[~rooms].sum()),
            "names": list(self.names),
            "confusion": self.confusion.tolist(),
        }


def evaluate(classifier: Classifier, names: tuple[str, ...], photos: Iterable[Photo]) -> Outcome:
    """Make the classifier choose among `names`, which may be only some of its own."""
    offered = columns(classifier.names, names)
    files, labels = [], []
    shares: list[Floats] = []
    for file, picture, label in photos:
        files.append(file)
        labels.append(label)
        shares.append(classifier.probabilities(picture))
    unknown = np.array([answer(classifier.names, row).name == UNKNOWN for row in shares])
    return Outcome(names, files, np.array(labels), np.array(shares)[:, offered].argmax(1), unknown)


def columns(known: Sequence[str], names: Sequence[str]) -> list[int]:
    """Where each of `names` is among a classifier's `known` ones."""
    places = {key(name): index for index, name in enumerate(known)}
    for name in names:
        if key(name) not in places:
            raise InputError(f"The model has no room called {name!r}; it has: {', '.join(known)}.")
    return [places[key(name)] for name in names]
