"""The people of one run, and their meetings with the robot."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tanav_core.geometry import Floats, Pose
from tanav_sim.people import figure
from tanav_sim.people.routes import APART, Routes, along
from tanav_sim.people.walker import Walker
from tanav_sim.stage import Stage

SPEEDS = 0.5, 1.0
PAUSES = 0.0, 3.0
"""Seconds for which a person stands at the end of a route."""
PATIENCE = 3.0
"""Seconds for which a person waits for the robot before turning back."""
STILL = 0.01
"""Metres per second below which the robot stands still, or is not moving towards someone."""
RELEASE = 0.2
"""Metres that must open up before another touch of the same person is a new contact."""
_FORESIGHT = 0.15, 0.3
"""Metres along the route at which a person checks for a robot that stands still."""
_REACH = 0.5
"""No part of a person is farther than this from their middle."""
_LEAD = 0.5, 2.0
"""Metres ahead of where the robot is expected, at which a person means to cross its way."""
_GUESS = np.linspace(0.0, 4.0, 41)
_STALE, _FAR = 2.0, 3.5
"""A guessed route is chosen anew after so many metres, by a person so far from the robot."""


@dataclass
class _Person:
    walker: Walker
    pause: float = 0.0
    waited: float = 0.0
    touched: bool = False


class Crowd:
    """Each route leads across the way that the robot has before it when the person sets out.

    That way is the shortest to `goal`, or without one straight on. `nearest` is the least distance
    so far from the robot's middle to a person's, and `contacts` are the robot's fault.
    """

    def __init__(
        self, stage: Stage, robot: Pose, rng: np.random.Generator, goal: Pose | None = None
    ) -> None:
        self._stage, self._rng, self._goal = stage, rng, goal
        self._body = stage.robot.body
        self._routes = Routes(stage.walkway, self._body.radius, rng)
        self._course = robot.yaw
        self._people = [self._appear(robot) for _ in range(stage.changes.people)]
        self.nearest = math.inf
        self.contacts = 0

    @property
    def poses(self) -> list[Pose]:
        """Where each person is."""
        return [person.walker.pose for person in self._people]

    def postures(self) -> list[Floats]:
        """The 4x4 pose of each of the stage's `props`."""
        walkers = (person.walker for person in self._people)
        return [part for each in walkers for part in figure.posture(each.pose, each.walked)]

    def make_room(self, robot: Pose) -> None:
        """Send elsewhere whoever is near the place where the robot is put down."""
        self._people = [
            person if person.walker.pose.distance(robot) > APART / 2 else self._appear(robot)
            for person in self._people
        ]

    def step(self, robot: Pose, target: Pose, seconds: float) -> bool:
        """Walk while the robot makes for `target`; whether it runs into someone and must stop."""
        velocity = np.subtract(target[:2], robot[:2]) / seconds
        still = math.hypot(*velocity) < STILL
        if not still:
            self._course = math.atan2(velocity[1], velocity[0])
        hit = False
        for person in self._people:
            self._make_up_mind(person, robot)
            wanted = self._next(person, robot, still, seconds)
            hit |= self._meet(person, wanted, target, velocity, seconds)
            self.nearest = min(self.nearest, person.walker.pose.distance(robot))
        return hit

    def _appear(self, robot: Pose) -> _Person:
        pose = self._routes.appear(robot)
        return _Person(self._crossing(pose, robot))

    def _make_up_mind(self, person: _Person, robot: Pose) -> None:
        walker = person.walker
        if person.waited >= PATIENCE:
            route = self._routes.back(walker.pose, robot)
            person.walker = Walker.setting_out(walker.pose, route, walker.speed)
            person.waited = 0.0
        elif person.pause <= 0 if walker.arrived else self._is_stale(walker, robot):
            person.walker = self._crossing(walker.pose, robot)

    def _is_stale(self, walker: Walker, robot: Pose) -> bool:
        return not self._goal and walker.done > _STALE and walker.pose.distance(robot) > _FAR

    def _crossing(self, pose: Pose, robot: Pose) -> Walker:
        speed = float(self._rng.uniform(*SPEEDS))
        driven = self._stage.robot.drive.max_speed * pose.distance(robot) / speed
        aim = along(self._way(robot), driven + self._rng.uniform(*_LEAD))
        return Walker.setting_out(pose, self._routes.across(pose, aim, robot), speed)

    def _way(self, robot: Pose) -> Floats:
        floor = self._stage.floor
        if self._goal and len(way := floor.path(robot, self._goal)):
            return way
        line = robot._replace(yaw=self._course).apply(_GUESS[:, None] * [1.0, 0.0])
        blocked = [floor.clearance(x, y) < self._body.radius / 2 for x, y in line[1:]]
        return line[: [*blocked, True].index(True) + 1]

    def _next(self, person: _Person, robot: Pose, still: bool, seconds: float) -> Walker:
        """The person after this step, unless they touch the robot."""
        walker = person.walker
        if walker.arrived:
            person.pause -= seconds
            return walker.standing()
        wanted = walker.after(seconds)
        if still and wanted.done > walker.done and self._in_the_way(walker, robot):
            person.waited += seconds
            return walker.standing()
        if wanted.arrived:
            person.pause = float(self._rng.uniform(*PAUSES))
        return wanted

    def _in_the_way(self, walker: Walker, robot: Pose) -> bool:
        limit = min(self._body.radius + figure.BODY.radius, walker.pose.distance(robot))
        return any(math.dist(walker.ahead(metres), robot[:2]) < limit for metres in _FORESIGHT)

    def _meet(
        self, person: _Person, wanted: Walker, robot: Pose, velocity: Floats, seconds: float
    ) -> bool:
        """Take the step, unless it presses into the robot; whether the robot is at fault."""
        gap, direction = self._gap(wanted, robot)
        if gap < 0 and wanted.pose.distance(robot) < person.walker.pose.distance(robot):
            person.waited += seconds
        else:
            if wanted.pose.distance(robot) > self._body.radius + 2 * _REACH:
                person.waited = 0.0
            person.walker = wanted
        hit = gap < 0 and bool(velocity @ direction > STILL)
        self.contacts += hit and not person.touched
        person.touched = hit or (person.touched and gap < RELEASE)
        return hit

    def _gap(self, walker: Walker, robot: Pose) -> tuple[float, Floats]:
        """Metres between the two bodies, and the direction of the person's nearest point."""
        if walker.pose.distance(robot) > self._body.radius + _REACH + RELEASE:
            return math.inf, np.zeros(2)
        offsets = figure.outline(walker.pose, walker.walked, self._body.height) - robot[:2]
        distances = np.hypot(*offsets.T)
        least = float(distances.min())
        return least - self._body.radius, offsets[distances.argmin()] / max(least, 1e-9)
