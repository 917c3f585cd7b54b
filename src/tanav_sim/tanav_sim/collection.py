"""Record a bag of the robot exploring a world by itself."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from tanav_core.bags.drive_writer import DriveWriter
from tanav_core.exploration.explorer import Explorer
from tanav_core.geometry import Floats
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.floor import Floor
from tanav_sim.localiser import NoisyLocaliser
from tanav_sim.lockstep import STEPS_PER_DECISION, Lockstep
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

COVERED = 0.5
_START_ROOM = 0.2


class Collected(NamedTuple):
    """`coverage` is the share of the reachable floor within `COVERED` metres of the drive."""

    frames: int
    driven: float
    coverage: float
    contacts: int


def collect(
    stage: Stage,
    minutes: float,
    seed: int,
    out: Path,
    progress: Callable[[int, int], None],
    kind: type[Simulator] = Simulator,
    *,
    localise: bool = False,
) -> Collected:
    """Explore for `minutes` of simulated time from a random start, writing every step to `out`.

    With `localise` the bag also gets a simulated localiser's `map` to `odom`.
    """
    rng = np.random.default_rng(seed)
    starts = [draw_pose(stage.floor, rng) for _ in range(20)]
    roomy = stage.robot.body.radius + _START_ROOM
    start = max(starts, key=lambda pose: min(stage.floor.clearance(pose.x, pose.y), roomy))
    simulator, localiser = kind(stage, start, [seed, 1]), NoisyLocaliser(rng)
    stack, explorer = Lockstep(simulator, seed), Explorer(stage.robot, seed)
    steps, trail = max(round(minutes * 60 / PERIOD), 1), []
    with DriveWriter(out, stage.robot) as bag:
        for step in range(steps):
            now, truth = simulator.now, simulator.pose
            bag.write(simulator.frame(), stack.scan, stack.odometry, simulator.applied)
            bag.write_ground_truth(now, truth)
            if stack.depth:
                bag.write_depth(stack.depth)
            if step % STEPS_PER_DECISION == 0 or step == steps - 1:
                if localise:
                    drift = localiser.map_to_odom(now, truth, stack.odometry.pose)
                    bag.write_localisation(now, drift)
                trail.append(truth[:2])
                progress(step + 1, steps)
            stack.step(lambda paths: explorer.choose(paths, stack.scan, stack.local_map))
    coverage = _coverage(stage.floor, np.array(trail))
    return Collected(steps, simulator.driven, coverage, simulator.contacts)


def _coverage(floor: Floor, trail: Floats) -> float:
    gaps, _ = cKDTree(trail).query(floor.points(), distance_upper_bound=COVERED)
    return float(np.isfinite(gaps).mean())
