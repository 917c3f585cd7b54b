"""Tries the trained network all over the home, on pictures that it has not seen in that form."""

from __future__ import annotations

import numpy as np

from tanav_core.report.findings import Probes
from tanav_core.scoring.ta.augmentation import vary
from tanav_core.scoring.ta.examples import Examples
from tanav_core.scoring.ta.recogniser import Recogniser

PROBES_PER_PLACE = 3
RIGHT = 0.35
"""Metres within which a recognition is good enough to arrive by."""
CONFIDENT = 0.5
DISTANT = 1.5


def probe(recogniser: Recogniser, examples: Examples, rng: np.random.Generator) -> Probes:
    """Frames from all along the drives, turned, relit and partly hidden."""
    places = recogniser.places
    rows = rng.permutation(len(examples.poses))[: PROBES_PER_PLACE * len(places)]
    points, (pictures, _) = examples.poses[rows, :2], vary(examples.pictures[rows], rng)
    right, rivals, doubts = [], [], []
    for point, picture in zip(points, pictures, strict=True):
        shares, _ = recogniser.weigh(picture)
        found, confidence = recogniser.peak(shares)
        right.append(np.linalg.norm(found - point) < RIGHT and confidence > CONFIDENT)
        shares[:-1][np.linalg.norm(places - point, axis=1) < DISTANT] = 0.0
        rival, doubt = recogniser.peak(shares)
        rivals.append(rival)
        doubts.append(doubt)
    return Probes(points, np.array(right), np.array(rivals), np.array(doubts))
