"""Obstacle courses, driven without a map and judged by the rules of the BARN challenge."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from tanav_core.control.follower import FollowerSettings
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, wrap
from tanav_core.mapping.tracker import ScanTracker
from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_core.robot import Robot
from tanav_sim.evaluation.counting import tally
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage

GOAL_RADIUS = 1.0
TIME_LIMIT = 100.0
TOLERANCE = 0.2
"""Metres that the robot is given; the run ends before, when it comes within `GOAL_RADIUS`."""


@dataclass(frozen=True)
class CourseResult:
    """One run. `clearance` is the least metres round the body, and `turned` the radians in all."""

    course: str
    success: bool
    contacts: int
    outcome: str
    seconds: float
    driven: float
    clearance: float
    turned: float


@dataclass(frozen=True)
class CourseTrial:
    """What every course is run with. The robot is told only where the goal is from its start."""

    robot: Robot
    start: Pose
    goal: tuple[float, float]
    seed: int
    following: FollowerSettings

    def run(self, course: Path) -> CourseResult:
        """Drive the map at `course`, with noise that depends on the seed and the file's name."""
        stage = Stage(str(course), self.robot)
        for name, (x, y) in (("start", self.start[:2]), ("goal", self.goal)):
            if not stage.floor.holds(x, y):
                raise InputError(
                    f"The robot does not fit at the {name} ({x:g}, {y:g}) of {course}."
                )
        return _Drive(self, stage, course).finish()


class _Drive:
    def __init__(self, trial: CourseTrial, stage: Stage, course: Path) -> None:
        seed = zlib.crc32(f"{trial.seed} {course.name}".encode())
        self._course, self._goal = course, Pose(*trial.goal)
        self._simulator = Simulator(stage, trial.start, seed)
        self._stack = Lockstep(self._simulator, seed, trial.following)
        x, y, _ = trial.start.between(self._goal)
        self._pilot = Pilot(trial.robot, None, (x, y), None, TOLERANCE, seed)
        self._tracker = ScanTracker()
        self._navigator = Navigator(0.0, TIME_LIMIT)

    def finish(self) -> CourseResult:
        truth, navigator = self._simulator, self._navigator
        clearance, turned, there = math.inf, 0.0, False
        while not (there or truth.contacts or navigator.outcome):
            yaw = truth.pose.yaw
            self._stack.step(self._choose)
            navigator.tick(truth.now)
            turned += abs(wrap(truth.pose.yaw - yaw))
            clearance = min(clearance, truth.stage.floor.clearance(*truth.pose[:2]))
            there = truth.pose.distance(self._goal) < GOAL_RADIUS
        ended = navigator.outcome.code.name if navigator.outcome else "NONE"
        return CourseResult(
            course=str(self._course),
            success=there and not truth.contacts and truth.now < TIME_LIMIT,
            contacts=truth.contacts,
            outcome="CONTACT" if truth.contacts else ended,
            seconds=truth.now,
            driven=truth.driven,
            clearance=clearance - truth.stage.robot.body.radius,
            turned=turned,
        )

    def _choose(self, candidates: Candidates) -> Plan:
        self._tracker.update(self._stack.scan, candidates.start)
        try:
            choice = self._pilot.decide(candidates, self._stack.local_map, self._tracker.odom)
        except GoalError as error:
            self._navigator.end(ErrorCode.BLOCKED, str(error))
            return Plan.stand(candidates.stamp)
        return self._navigator.decide(*choice)


def summarise(results: Sequence[CourseResult]) -> dict[str, Any]:
    """The figures of a set of courses, and each of its runs, ready for JSON."""
    return {
        **tally(results),
        "mean_seconds": fmean(result.seconds for result in results),
        "mean_clearance": fmean(result.clearance for result in results),
        "least_clearance": min(result.clearance for result in results),
        "mean_turned": fmean(result.turned for result in results),
        "results": [asdict(result) for result in results],
    }
