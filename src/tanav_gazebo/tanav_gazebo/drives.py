"""What a robot stands on in Gazebo, and the systems that move it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from tanav_core.geometry import Twist
from tanav_core.messages import BASE
from tanav_core.robot import Robot, Wheels
from tanav_gazebo.markup import add, add_system
from tanav_gazebo.world import GROUND, surface

COMMAND = "/cmd_vel"
_BALL = 0.01
_LINE = 0.001
_SIDES = ("left", "right")


def add_drive(model: Element, links: Mapping[str, Element], robot: Robot) -> None:
    """Make `model`, whose `links` are given by name, obey the twists on `COMMAND`."""
    wheels = robot.drive.wheels
    match robot.drive.kind:
        case "holonomic":
            _add_gliders(model, links[BASE], robot.body.radius)
        case "differential":
            _add_wheels(model, links, wheels)
        case "tracks":
            _add_tracks(model, links, wheels)


def allow_for_skid(wheels: Wheels, twist: Twist) -> Twist:
    """What to ask for, to get `twist`: in a turn a track's ends go further than its middle."""
    outer = abs(twist.vx) + abs(twist.omega) * wheels.separation / 2
    gain = math.hypot(outer, twist.omega * wheels.length / 2) / outer if outer else 1.0
    return Twist(*(gain * part for part in twist))


def _add_gliders(model: Element, base: Element, radius: float) -> None:
    for angle in (0, math.tau / 3, -math.tau / 3):
        _add_ball(base, radius * math.cos(angle), radius * math.sin(angle))
    add_system(model, "VelocityControl", topic=COMMAND)


def _add_wheels(model: Element, links: Mapping[str, Element], wheels: Wheels) -> None:
    """A sphere meets the ground at one point, so the wheels' separation is exact."""
    for side in _SIDES:
        tyre = {"sphere": {"radius": wheels.radius}}
        add(links[f"{side}_wheel"], "collision", "tyre", geometry=tyre, surface=surface(GROUND))
    if wheels.caster is not None:
        _add_ball(links[BASE], wheels.caster, 0.0)
    add_system(
        model,
        "DiffDrive",
        topic=COMMAND,
        left_joint="left_wheel_joint",
        right_joint="right_wheel_joint",
        wheel_separation=wheels.separation,
        wheel_radius=wheels.radius,
    )


def _add_tracks(model: Element, links: Mapping[str, Element], wheels: Wheels) -> None:
    """A belt meets the ground along its middle line, so the tracks' separation is exact."""
    belt = {"box": {"size": (wheels.length, _LINE, 2 * wheels.radius)}}
    grip = surface(GROUND) | {"friction": {"ode": {"mu": 1.0, "mu2": 150, "fdir1": (0, 1, 0)}}}
    for side in _SIDES:
        add(links[f"{side}_track"], "collision", "belt", geometry=belt, surface=grip)
        add_system(model, "TrackController", link=f"{side}_track")
    add_system(
        model,
        "TrackedVehicle",
        topic=COMMAND,
        left_track={"link": "left_track"},
        right_track={"link": "right_track"},
        tracks_separation=wheels.separation,
        steering_efficiency=1.0,
    )


def _add_ball(base: Element, x: float, y: float) -> None:
    add(
        base,
        "collision",
        f"ball_{len(base)}",
        pose=(x, y, _BALL, 0, 0, 0),
        geometry={"sphere": {"radius": _BALL}},
        surface=surface(GROUND, friction=0.0),
    )
