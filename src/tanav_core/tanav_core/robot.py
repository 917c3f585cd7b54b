"""The description of a robot that simulators, planners and models share."""

from __future__ import annotations

import math
from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, model_validator

from tanav_core.errors import InputError
from tanav_core.geometry import OPTICAL, Floats, Twist, transform
from tanav_core.sensors import Gaze, Intrinsics


class Spec(BaseModel):
    """Immutable settings that refuse unknown keys and non-finite numbers."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


class Mount(Spec):
    """Where a sensor sits in `base_link`, whose origin is on the floor, or a part on its link."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0

    def matrix(self) -> Floats:
        """The sensor's 4x4 pose in `base_link`."""
        return transform(self.x, self.y, self.z, self.roll, self.pitch, self.yaw)


class Body(Spec):
    """An upright cylinder that holds the whole robot."""

    radius: PositiveFloat
    height: PositiveFloat
    step: PositiveFloat
    """The robot drives over anything lower than this, such as a rug."""


class Wheels(Spec):
    """A driven pair of wheels or tracks, whose middle is above the origin of `base_link`."""

    radius: PositiveFloat
    width: PositiveFloat
    separation: PositiveFloat
    """From the middle of the left one to the middle of the right one."""
    length: float = 0.0
    """Between a track's two axles; zero for a wheel."""
    caster: float | None = None
    """The x at which a ball carries the rest of the weight."""

    def speeds(self, twist: Twist) -> tuple[float, float]:
        """Inverse kinematics: the left and right one's speed over the floor, in m/s."""
        turning = twist.omega * self.separation / 2
        return twist.vx - turning, twist.vx + turning


class Drive(Spec):
    """What the base can do."""

    kind: Literal["holonomic", "differential", "tracks"]
    wheels: Wheels
    max_speed: PositiveFloat
    max_turn_rate: PositiveFloat
    max_acceleration: PositiveFloat
    max_turn_acceleration: PositiveFloat
    command_timeout: PositiveFloat
    """The base stops when its last command is older than this many seconds."""

    @property
    def holonomic(self) -> bool:
        """Whether the base can move sideways."""
        return self.kind == "holonomic"

    def limit(self, twist: Twist) -> Twist:
        """The nearest command within the speed limits that keeps the direction of travel.

        On two wheels or tracks neither exceeds `max_speed`, and the curvature is kept.
        """
        if self.holonomic:
            scale = self.max_speed / max(twist.speed, self.max_speed)
            omega = min(max(twist.omega, -self.max_turn_rate), self.max_turn_rate)
            return Twist(twist.vx * scale, twist.vy * scale, omega)
        faster = max(map(abs, self.wheels.speeds(twist)))
        excess = max(faster / self.max_speed, abs(twist.omega) / self.max_turn_rate, 1.0)
        return Twist(twist.vx / excess, 0.0, twist.omega / excess)


class Laser(Spec):
    """A planar laser scanner."""

    mount: Mount
    angle_min: float
    angle_max: float
    beams: PositiveInt
    range_min: PositiveFloat
    range_max: PositiveFloat


class Camera(Spec):
    """A colour camera.

    A panorama is equirectangular: its middle column looks forward, azimuth falls from +pi at the
    left edge to -pi at the right, and elevation falls evenly over `fov` from top to bottom.
    """

    lens: Literal["panorama", "pinhole"]
    mount: Mount
    width: PositiveInt
    height: PositiveInt
    fov: PositiveFloat
    """Radians: vertical for a panorama, horizontal for a pinhole."""

    def intrinsics(self) -> Intrinsics:
        """A pinhole's focal length, or a panorama's pixels per radian, and the centre."""
        centre = (self.width - 1) / 2, (self.height - 1) / 2
        if self.lens == "panorama":
            return Intrinsics(self.width / math.tau, self.height / self.fov, *centre)
        focal = self.width / 2 / math.tan(self.fov / 2)
        return Intrinsics(focal, focal, *centre)


class Head(Spec):
    """A pan and tilt unit whose axes meet at the camera."""

    pan: tuple[float, float]
    tilt: tuple[float, float]
    speed: PositiveFloat

    def limit(self, gaze: Gaze) -> Gaze:
        """The nearest angles that the joints reach."""
        return Gaze(
            min(max(gaze.pan, self.pan[0]), self.pan[1]),
            min(max(gaze.tilt, self.tilt[0]), self.tilt[1]),
        )


class DepthCamera(Camera):
    """A depth camera on a moving head."""

    lens: Literal["pinhole"] = "pinhole"
    range_min: PositiveFloat
    range_max: PositiveFloat
    head: Head

    def optical_pose(self, gaze: Gaze) -> Floats:
        """The 4x4 pose of the optical frame in `base_link` with the head at `gaze`."""
        return self.mount.matrix() @ transform(0, 0, 0, 0, -gaze.tilt, gaze.pan) @ OPTICAL


class Gripper(Spec):
    """Two jaws that slide apart along y. Each one's joint is at zero when they are shut."""

    mount: Mount
    """The middle of the space between the jaws."""
    jaw: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    """The length, thickness and height of a jaw."""
    opening: PositiveFloat
    """The widest gap."""
    lift: PositiveFloat
    """How far the jaws rise once they are shut."""
    speed: PositiveFloat
    """Of one jaw."""


class Part(Spec):
    """A visible box, cylinder or sphere, centred on `at`. The fast simulator ignores it."""

    box: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
    cylinder: tuple[PositiveFloat, PositiveFloat] | None = None
    """Radius, and length along z."""
    sphere: PositiveFloat | None = None
    """Radius."""
    at: Mount = Mount()
    colour: str
    """A key of the robot's `colours`."""
    pair: bool = False
    """It has a mirror image on the link's other side."""

    @model_validator(mode="after")
    def _one_shape(self) -> Part:
        if [self.box, self.cylinder, self.sphere].count(None) != 2:
            raise ValueError("a part is one box, cylinder or sphere")
        return self


class Robot(Spec):
    """One robot: its body, base, sensors and looks."""

    name: str
    mass: PositiveFloat
    body: Body
    drive: Drive
    laser: Laser | None = None
    camera: Camera
    depth: DepthCamera | None = None
    gripper: Gripper | None = None
    colours: dict[str, tuple[float, float, float]]
    """Red, green and blue from 0 to 1."""
    parts: dict[str, tuple[Part, ...]]
    """By link. Those of `wheel`, `track` and `jaw` are the left one's, mirrored for the right."""

    def require_laser(self) -> Laser:
        """The laser, without which no path can be sampled."""
        if self.laser is None:
            raise InputError(f"The robot {self.name} has no laser, so it cannot plan paths.")
        return self.laser

    def mounts(self) -> dict[str, Mount]:
        """The sensors that are fixed to the base, by frame."""
        laser = {"laser": self.laser.mount} if self.laser else {}
        return laser | {"camera": self.camera.mount}
