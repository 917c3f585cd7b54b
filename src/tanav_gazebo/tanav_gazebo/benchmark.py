"""The fast simulator's panorama against Gazebo's, from the same poses."""

from __future__ import annotations

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import numpy as np

from tanav_core.geometry import Twist
from tanav_core.robot import Robot
from tanav_gazebo.stage import GazeboStage
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.stage import Stage

POSES = 20


class RenderTimes(NamedTuple):
    """Median seconds of real time for one panorama."""

    fast: float
    gazebo: float
    """What a step that renders and stitches the faces takes more than a step that does not."""


def time_rendering(world: str, robot: Robot, progress: Callable[[int, int], None]) -> RenderTimes:
    """Time both in turn, with `robot`'s other sensors left out."""
    rng = np.random.default_rng(0)
    fast, gazebo = [], []
    with GazeboStage(world, robot.model_copy(update={"laser": None, "depth": None})) as stage:
        for done in range(POSES):
            pose = draw_pose(stage.floor, rng)
            stage.place(pose)
            steps = [_seconds(stage.advance, Twist(), {})]
            while stage.picture_age:
                steps.append(_seconds(stage.advance, Twist(), {}))
            gazebo.append(steps[-1] + _seconds(stage.view) - median(steps[:-1]))
            Stage.picture(stage, draw_pose(stage.floor, rng))  # Refills the processor's caches.
            fast.append(_seconds(Stage.picture, stage, pose))
            progress(done + 1, POSES)
    return RenderTimes(median(fast), median(gazebo))


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began
