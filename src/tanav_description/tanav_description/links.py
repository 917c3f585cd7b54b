"""A robot as a tree of links, from which its URDF and its Gazebo model are written."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tanav_core.geometry import Floats, transform
from tanav_core.messages import BASE, DEPTH
from tanav_core.robot import DepthCamera, Gripper, Mount, Part, Robot

_SIDES = {"left": 1, "right": -1}
_OPTICAL = Mount(roll=-math.pi / 2, yaw=-math.pi / 2)


class Joint(NamedTuple):
    """How a link moves on its parent: about or along a coordinate `axis` of its own frame."""

    name: str
    kind: Literal["revolute", "continuous", "prismatic"]
    axis: tuple[int, int, int]
    speed: float
    limits: tuple[float, float] | None = None


class Link(NamedTuple):
    """A rigid piece, at `origin` in its parent while its joint, if it has one, is at zero."""

    name: str
    parent: str | None
    origin: Mount = Mount()
    joint: Joint | None = None
    parts: tuple[Part, ...] = ()

    def pose(self, position: float = 0.0) -> Floats:
        """The 4x4 pose in the parent with the joint at `position`."""
        if self.joint is None:
            return self.origin.matrix()
        x, y, z = (position * share for share in self.joint.axis)
        slides = self.joint.kind == "prismatic"
        motion = transform(x, y, z, 0, 0, 0) if slides else transform(0, 0, 0, x, y, z)
        return self.origin.matrix() @ motion


def links(robot: Robot) -> list[Link]:
    """Every link, parents first, with pairs of parts spelt out. Sensors' frames have no parts."""
    tree = [Link(BASE, None), *_running_gear(robot)]
    tree += [Link(frame, BASE, mount) for frame, mount in robot.mounts().items()]
    tree += _head(robot.depth) if robot.depth else []
    tree += _jaws(robot.gripper) if robot.gripper else []
    return [link._replace(parts=_parts(robot, link.name)) for link in tree]


def _running_gear(robot: Robot) -> Iterator[Link]:
    drive, wheels = robot.drive, robot.drive.wheels
    fastest = (drive.max_speed + drive.max_turn_rate * wheels.separation / 2) / wheels.radius
    for side, sign in _SIDES.items():
        origin = Mount(y=sign * wheels.separation / 2, z=wheels.radius)
        if drive.kind == "tracks":
            yield Link(f"{side}_track", BASE, origin)
        elif drive.kind == "differential":
            joint = Joint(f"{side}_wheel_joint", "continuous", (0, 1, 0), fastest)
            yield Link(f"{side}_wheel", BASE, origin, joint)


def _head(camera: DepthCamera) -> Iterator[Link]:
    head = camera.head
    pan = Joint("head_pan_joint", "revolute", (0, 0, 1), head.speed, head.pan)
    tilt = Joint("head_tilt_joint", "revolute", (0, -1, 0), head.speed, head.tilt)
    yield Link("head_pan_link", BASE, camera.mount, pan)
    yield Link("head_tilt_link", "head_pan_link", joint=tilt)
    yield Link(DEPTH, "head_tilt_link", _OPTICAL)


def _jaws(gripper: Gripper) -> Iterator[Link]:
    lift = Joint("lift_joint", "prismatic", (0, 0, 1), gripper.speed, (0.0, gripper.lift))
    yield Link("gripper", BASE, gripper.mount, lift)
    travel = 0.0, gripper.opening / 2
    for side, sign in _SIDES.items():
        joint = Joint(f"{side}_jaw_joint", "prismatic", (0, sign, 0), gripper.speed, travel)
        yield Link(f"{side}_jaw", "gripper", Mount(y=sign * gripper.jaw[1] / 2), joint)


def _parts(robot: Robot, link: str) -> tuple[Part, ...]:
    parts = robot.parts.get(link.removeprefix("left_").removeprefix("right_"), ())
    parts += tuple(_mirrored(part) for part in parts if part.pair)
    return tuple(map(_mirrored, parts)) if link.startswith("right_") else parts


def _mirrored(part: Part) -> Part:
    at = part.at.model_copy(update={"y": -part.at.y, "roll": -part.at.roll, "yaw": -part.at.yaw})
    return part.model_copy(update={"at": at})
