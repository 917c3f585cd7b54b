"""What all room classifiers have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tanav_core.geometry import Bytes, Floats
from tanav_core.rooms.names import UNKNOWN

SURE = 0.5
"""The probability that a name needs to be given as the answer."""


class Classifier(Protocol):
    """Tells the rooms of `names` apart."""

    names: tuple[str, ...]

    def probabilities(self, picture: Bytes) -> Floats:
        """One for each name, from an RGB picture. What they lack of 1 is for none of them."""


class Answer(NamedTuple):
    """A name or `UNKNOWN`, and in either case the probability of the likeliest name."""

    name: str
    probability: float


def answer(names: Sequence[str], probabilities: Floats) -> Answer:
    """The likeliest name, unless it is more likely wrong than right."""
    best = int(probabilities.argmax())
    return Answer(
        names[best] if probabilities[best] > SURE else UNKNOWN, float(probabilities[best])
    )
