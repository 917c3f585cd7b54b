"""How soon and how well the robot knows its pose, when switched on and after being carried."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tanav_core.exploration.explorer import Explorer
from tanav_core.geometry import Floats, Pose, wrap
from tanav_core.localisation.home import KnownHome
from tanav_core.localisation.localiser import Localiser
from tanav_core.planning.paths import Plan
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.lockstep import STEPS_PER_DECISION, Lockstep
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

ALLOWED = 2.0
"""Seconds for which the robot stands after it is put down."""
DRIVING = 30.0
METRES, RADIANS = 0.15, math.radians(5.0)


class Track(NamedTuple):
    """Rows of the true pose and the estimate, which is NaN where there was none.

    `started` and `carried` are one row each, from `ALLOWED` seconds after being put down.
    """

    started: Floats
    driving: Floats
    carried: Floats
    metres: float


def run_episode(stage: Stage, home: KnownHome, seed: int, index: int) -> Track:
    """Start at a random pose, stand, explore, be carried to another random pose, and stand."""
    rng = np.random.default_rng([seed, index])
    simulator = Simulator(stage, draw_pose(stage.floor, rng), [seed, index, 1])
    stack, explorer = Lockstep(simulator, index), Explorer(stage.robot, index)
    localiser = Localiser(home.field)

    def run(seconds: float, *, driving: bool) -> Floats:
        rows = []
        for step in range(round(seconds / PERIOD)):
            if driving:
                stack.step(lambda paths: explorer.choose(paths, stack.scan, stack.local_map))
            else:
                stack.step(lambda paths: Plan.stand(paths.stamp))
            odometry = stack.odometry.pose
            if home.recogniser and step % STEPS_PER_DECISION == STEPS_PER_DECISION - 1:
                sighting = home.recogniser.recognise(simulator.frame().image)
                localiser.sight(simulator.now, *sighting, odometry)
            localiser.update(stack.scan, odometry)
            estimate = odom.compose(odometry) if (odom := localiser.odom) else [math.nan] * 3
            rows.append([*simulator.pose, *estimate])
        return np.array(rows)

    started, driving = run(ALLOWED, driving=False), run(DRIVING, driving=True)
    run(1.0, driving=False)
    simulator.carry(draw_pose(stage.floor, rng))
    return Track(started[-1:], driving, run(ALLOWED, driving=False)[-1:], simulator.driven)


def summarise(tracks: Sequence[Track]) -> dict[str, Any]:
    """Count the episodes that were right, given one rigid fit of the map to the world for all."""
    frame = map_in_world(np.vstack([track.driving[::10] for track in tracks]))

    def count(part: str) -> int:
        errors = (_errors(getattr(track, part), frame) for track in tracks)
        return sum(bool(np.all(error <= (METRES, RADIANS))) for error in errors)

    errors = _errors(np.vstack([track.driving for track in tracks]), frame)
    metres, radians = np.median(np.minimum(errors, (1e3, math.pi)), axis=0).tolist()
    return {
        "episodes": len(tracks),
        "found_at_start": count("started"),
        "held_while_driving": count("driving"),
        "found_after_carrying": count("carried"),
        "median_metres": metres,
        "median_degrees": math.degrees(radians),
        "metres_driven": sum(track.metres for track in tracks),
    }


def _errors(rows: Floats, frame: Pose) -> Floats:
    metres = np.linalg.norm(frame.apply(rows[:, 3:5]) - rows[:, :2], axis=1)
    radians = np.abs(wrap(rows[:, 5] + frame.yaw - rows[:, 2]))
    return np.asarray(np.nan_to_num(np.column_stack([metres, radians]), nan=math.inf))


def map_in_world(rows: Floats) -> Pose:
    """From rows of a true pose and its estimate. Wrong estimates do not bend its medians."""
    rows = rows[np.isfinite(rows).all(axis=1)]
    if not len(rows):
        return Pose()
    turns = rows[:, 2] - rows[:, 5]
    rough = float(np.angle(np.exp(1j * turns).sum()))
    yaw = rough + float(np.median(wrap(turns - rough)))
    x, y = np.median(rows[:, :2] - Pose(yaw=yaw).apply(rows[:, 3:5]), axis=0).tolist()
    return Pose(x, y, yaw)
