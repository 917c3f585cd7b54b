"""A control: the same robot with its scores dealt to the wrong paths."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tanav_core.geometry import Bytes, Pose
from tanav_core.planning.paths import Candidates
from tanav_core.scoring.scorer import Scorer, Scores


class Shuffled:
    """Shuffles what `scorer` says of the paths. Its belief and arrival test are left whole."""

    def __init__(self, scorer: Scorer, seed: int) -> None:
        self.camera = scorer.camera
        self._scorer = scorer
        self._rng = np.random.default_rng(seed)

    def set_goal(self, picture: Bytes, tolerance: float) -> None:
        """Pass the goal on."""
        self._scorer.set_goal(picture, tolerance)

    def score(self, view: Bytes, pose: Pose, candidates: Candidates) -> Scores:
        """Each path gets another's achievability and end."""
        scores = self._scorer.score(view, pose, candidates)
        order = self._rng.permutation(len(candidates))
        return replace(scores, achievability=scores.achievability[order], ends=scores.ends[order])
