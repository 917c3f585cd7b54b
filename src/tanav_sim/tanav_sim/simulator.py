"""The fast simulator: one robot in one world, a tenth of a second at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tanav_core.geometry import Bytes, Floats, Pose, Twist
from tanav_core.robot import DepthCamera, Laser
from tanav_core.sensors import DepthImage, Frame, Gaze, Odometry, Scan
from tanav_sim.people.crowd import Crowd
from tanav_sim.stage import Stage
from tanav_sim.wheels import Wheels

PERIOD = 0.1
"""Seconds per step. A command takes effect this long after the readings that it answers."""
LASER_NOISE = 0.01
DEPTH_NOISE = 0.002
"""Metres at a depth of one metre; it grows with the square of the depth."""
PIXEL_NOISE = 2
"""The largest error of a colour value."""
CONTACT_RELEASE = 0.02
"""Metres that the body must draw back before another touch counts as a new contact."""


class Simulator:
    """The robot's readings come from `odometry`, `scan`, `depth` and `frame`.

    `pose`, `contacts`, `driven` and `crowd` are ground truth, for evaluation alone. The stage's
    people cross the robot's way to `goal`, or without one the way that it seems to be going.
    """

    def __init__(
        self, stage: Stage, start: Pose, seed: int | Sequence[int] = 0, goal: Pose | None = None
    ) -> None:
        self.stage = stage
        self._robot = robot = stage.robot
        motion, self._noise, walking = np.random.default_rng(seed).spawn(3)
        self._wheels = Wheels(robot.drive, motion)
        self._steps = self._commanded = 0
        self._latest = self._in_force = Twist()
        self._gaze_wanted = Gaze()
        self._touching = False
        self.gaze = Gaze()
        self.pose = start
        self.contacts = 0
        self.driven = 0.0
        self.crowd = Crowd(stage, start, walking, goal) if stage.changes.people else None
        self._placed = self.crowd.postures() if self.crowd else []

    @property
    def now(self) -> float:
        """Seconds since the start."""
        return self._steps * PERIOD

    @property
    def applied(self) -> Twist:
        """The command that the base obeys during the coming step."""
        return self._in_force

    @property
    def nearest_person(self) -> float:
        """The least metres so far from the robot's middle to a person's; inf with nobody about."""
        return self.crowd.nearest if self.crowd else math.inf

    def command(self, twist: Twist) -> None:
        """Ask for a velocity. One that is not finite means stop."""
        self._latest = twist if math.isfinite(sum(twist)) else Twist()
        self._commanded = self._steps

    def look(self, gaze: Gaze) -> None:
        """Ask the head to turn."""
        if self._robot.depth and math.isfinite(sum(gaze)):
            self._gaze_wanted = self._robot.depth.head.limit(gaze)

    def carry(self, pose: Pose) -> None:
        """Put the robot down elsewhere. Its odometry does not notice."""
        self.pose = pose
        if self.crowd:
            self.crowd.make_room(pose)
            self._placed = self.crowd.postures()

    def step(self) -> None:
        """Let one period pass."""
        if self._robot.depth:
            most = self._robot.depth.head.speed * PERIOD
            pairs = zip(self.gaze, self._gaze_wanted, strict=True)
            self.gaze = Gaze(*(now + min(max(to - now, -most), most) for now, to in pairs))
        twist = self._wheels.accelerate(self._in_force, PERIOD)
        self._drive(self._among(self.crowd, twist) if self.crowd else twist)
        self._wheels.count(PERIOD)
        self._steps += 1
        fresh = (self._steps - self._commanded) * PERIOD < self._robot.drive.command_timeout
        self._in_force = self._robot.drive.limit(self._latest) if fresh else Twist()

    def odometry(self) -> Odometry:
        """What the wheels report; it starts at zero."""
        return Odometry(self.now, self._wheels.odometry, self._wheels.measured)

    def scan(self) -> Scan:
        """A sweep of the laser, which the robot must have."""
        laser = self._robot.require_laser()
        mount, ranges = laser.mount.matrix(), self._ranges(laser)
        ranges += LASER_NOISE * self._noise.standard_normal(laser.beams, np.float32)
        return Scan(
            self.now,
            _within(ranges, laser.range_min, laser.range_max),
            laser.angle_min,
            (laser.angle_max - laser.angle_min) / (laser.beams - 1),
            laser.range_min,
            laser.range_max,
            mount,
        )

    def depth(self) -> DepthImage | None:
        """An image from the depth camera, if the robot has one."""
        camera = self._robot.depth
        if camera is None:
            return None
        mount, depth = camera.optical_pose(self.gaze), self._depths(camera)
        spread = DEPTH_NOISE * np.minimum(depth, camera.range_max) ** 2
        depth += spread * self._noise.standard_normal(depth.shape, np.float32)
        depth = _within(depth, camera.range_min, camera.range_max)
        return DepthImage(self.now, depth, camera.intrinsics(), mount)

    def frame(self) -> Frame:
        """A picture from the navigation camera."""
        picture = self._picture()
        grain = self._noise.integers(-PIXEL_NOISE, PIXEL_NOISE + 1, picture.shape, np.int16)
        return Frame(self.now, (picture + grain).clip(0, 255).astype(np.uint8))

    def _picture(self) -> Bytes:
        return self.stage.render(self.pose, self._placed)

    def _ranges(self, laser: Laser) -> Floats:
        pose = self.pose.matrix() @ laser.mount.matrix()
        return self.stage.renderer.ranges(laser, pose, self._placed)

    def _depths(self, camera: DepthCamera) -> Floats:
        pose = self.pose.matrix() @ camera.optical_pose(self.gaze)
        return self.stage.renderer.depth(camera, pose, self._placed)

    def _among(self, crowd: Crowd, twist: Twist) -> Twist:
        """Let the people walk for one period; return what is left of the robot's `twist`."""
        before = crowd.contacts
        hit = crowd.step(self.pose, self.pose.advance(twist, PERIOD), PERIOD)
        self.contacts += crowd.contacts - before
        self._placed = crowd.postures()
        if hit:
            self._wheels.stall()
        return Twist() if hit else twist

    def _drive(self, twist: Twist) -> None:
        """Move at `twist` for one period, unless the body would press into something."""
        target = self.pose.advance(twist, PERIOD)
        floor, radius = self.stage.floor, self._robot.body.radius
        clearance = floor.clearance(target.x, target.y)
        if clearance < radius and clearance < floor.clearance(self.pose.x, self.pose.y):
            self.contacts += not self._touching
            self._touching = True
            self._wheels.stall()
            return
        self._touching &= clearance < radius + CONTACT_RELEASE
        self.driven += self.pose.distance(target)
        self.pose = target


def _within(distances: Floats, least: float, most: float) -> Floats:
    """Mark what is out of range as REP 117 does."""
    distances[distances > most] = np.inf
    distances[distances < least] = -np.inf
    return distances
