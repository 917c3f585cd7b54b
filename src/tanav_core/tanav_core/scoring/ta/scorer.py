"""Task achievability of each candidate path, and the test of arrival."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tanav_core.geometry import Bytes, Pose, wrap
from tanav_core.model_folder import Manifest
from tanav_core.planning.paths import MAX_POINTS, Candidates
from tanav_core.planning.router import Router
from tanav_core.robot import Camera, Robot
from tanav_core.scoring.scorer import Scores, UnknownPlaceError
from tanav_core.scoring.ta.belief import Belief
from tanav_core.scoring.ta.calibration import HORIZONS
from tanav_core.scoring.ta.model import HouseModel

GOAL_CONFIDENCE = 0.8
"""Below this, a goal picture is refused."""
VIEW_CONFIDENCE = 0.15
"""Below this, a view cannot confirm arrival."""
ALLOWANCE = 0.35
"""Metres inside the tolerance that the robot aims for, since its estimates may be off."""
NEAREST_AIM = 0.1
HEMMED_ALLOWANCE = 0.1
"""What is left of the allowance where no path leads any nearer."""
TRIES = 4
"""Sets of paths that must fail to lead nearer before the robot settles for where it is."""
CONFIRMATIONS = 3


class TaskAchievability:
    """Encodes the goal once and each view once; a path costs only a look-up in the floor graph."""

    def __init__(self, model: HouseModel, camera: Camera, robot: Robot) -> None:
        self.camera = camera
        self._model = model
        self._recogniser = model.recogniser(robot.camera.mount)
        # Compiles the router's kernels now rather than under the first goal.
        standing = Candidates(0.0, Pose(), np.zeros((1, MAX_POINTS, 2)), np.ones(1, np.int64))
        Router(model.floor, np.zeros(2)).rate(standing, Pose())

    def set_goal(self, picture: Bytes, tolerance: float) -> None:
        """Start afresh towards `picture`."""
        goal = self._recogniser.recognise(picture)
        if goal.confidence < GOAL_CONFIDENCE:
            raise UnknownPlaceError(
                "The picture is not a panorama of a place that the robot knows."
            )
        self._goal, self._tolerance = goal, tolerance
        self._router = Router(self._model.floor, np.array(goal.pose[:2]))
        self._belief = Belief()
        self._confirmations = self._tries = 0

    def score(self, view: Bytes, pose: Pose, candidates: Candidates) -> Scores:
        """Rate `candidates`, given the `view` from `pose`."""
        seen = self._recogniser.recognise(view)
        supported = self._belief.update(seen.pose, seen.confidence, pose)
        supported &= seen.confidence >= VIEW_CONFIDENCE
        odom, calibration = self._belief.odom, self._model.calibration
        rating = self._router.rate(candidates, odom)
        known = calibration.reliability(self._goal.confidence)
        known *= calibration.reliability(self._belief.confidence)
        there = self._is_there(rating.remaining, rating.gains or rating.face is not None)
        self._confirmations = self._confirmations + supported if there else 0
        return Scores(
            achievability=known * calibration.in_time(rating.costs),
            horizons=HORIZONS,
            ends=rating.ends,
            remaining=rating.remaining,
            face=wrap(self._goal.pose.yaw - odom.yaw) if there else rating.face,
            arrived=self._confirmations >= CONFIRMATIONS,
        )

    def _is_there(self, remaining: float, can_gain: bool) -> bool:
        aim = max(self._tolerance - ALLOWANCE, NEAREST_AIM)
        if remaining > max(self._tolerance - HEMMED_ALLOWANCE, aim):
            self._tries = 0
            return False
        self._tries += not can_gain
        return remaining < aim or self._tries >= TRIES or self._confirmations > 0


def load(folder: Path, manifest: Manifest, robot: Robot) -> TaskAchievability:
    """The scorer of the model in `folder`."""
    return TaskAchievability(HouseModel.read(folder, manifest), manifest.camera, robot)
