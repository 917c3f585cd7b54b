"""A robot's description as a Gazebo model."""

from __future__ import annotations

from xml.etree.ElementTree import Element

import numpy as np

from tanav_core.geometry import Floats, Pose
from tanav_core.messages import BASE
from tanav_core.robot import Part, Robot
from tanav_description.links import Joint, Link, links
from tanav_gazebo import sensors
from tanav_gazebo.drives import add_drive
from tanav_gazebo.gripper import add_gripper
from tanav_gazebo.markup import add, add_system, add_typed, pose_of
from tanav_gazebo.world import LOOSE, OBSTACLE, surface

MODEL = "robot"
STATE, CONTACTS = "/state", "/contacts"
_EFFORT = 10.0
"""The most newtons, or newton metres, of a steered joint."""
_LINK_SHARE = 0.02
"""The share of the robot's mass that each link but the base has."""


def steered_joints(robot: Robot) -> list[Joint]:
    """The joints that go to the position sent on the topic of their own name."""
    return [link.joint for link in links(robot) if link.joint and link.joint.limits]


def add_robot(world: Element, robot: Robot, pose: Pose, camera_period: float) -> None:
    """Append `robot`, standing at `pose`."""
    model = add(world, "model", MODEL, pose=pose_of(pose.matrix()))
    poses: dict[str | None, Floats] = {None: np.eye(4)}
    parents = {link.parent for link in links(robot)}
    made = {}
    for link in links(robot):
        poses[link.name] = poses[link.parent] @ link.pose()
        if link.parts or link.joint or link.name in parents:
            made[link.name] = _add_link(model, robot, link, poses[link.name])
    _add_body(made[BASE], robot)
    add_drive(model, made, robot)
    if robot.gripper:
        add_gripper(made, robot, robot.gripper)
    for joint in steered_joints(robot):
        _add_servo(model, joint)
    add_system(model, "JointStatePublisher", topic=STATE)
    sensors.add_camera(made[BASE], robot.camera, camera_period)
    if robot.laser:
        sensors.add_laser(made[BASE], robot.laser)
    if robot.depth:
        sensors.add_depth(made["head_tilt_link"], robot.depth)


def _add_link(model: Element, robot: Robot, link: Link, pose: Floats) -> Element:
    """Its mass lies low, and a base's between its wheels and its caster."""
    mass = robot.mass * (_LINK_SHARE if link.parent else 1.0)
    size = robot.drive.wheels.radius if link.parent else robot.body.radius / 2
    centre = (0, 0, 0) if link.parent else ((robot.drive.wheels.caster or 0) / 4, 0, size / 4)
    inertia = dict.fromkeys(("ixx", "iyy", "izz"), mass * size**2)
    inertial = {"pose": (*centre, 0, 0, 0), "mass": mass, "inertia": inertia}
    element = add(model, "link", link.name, pose=pose_of(pose), inertial=inertial)
    for index, part in enumerate(link.parts):
        colour = (*robot.colours[part.colour], 1)
        add(
            element,
            "visual",
            f"part_{index}",
            pose=pose_of(part.at.matrix()),
            geometry=_geometry(part),
            material={"ambient": colour, "diffuse": colour},
            visibility_flags=sensors.ROBOT,
        )
    if link.parent:
        _add_joint(model, link)
    return element


def _add_joint(model: Element, link: Link) -> None:
    ends = {"parent": link.parent, "child": link.name}
    if (joint := link.joint) is None:
        add_typed(model, "joint", f"{link.name}_joint", "fixed", **ends)
        return
    axis: dict[str, object] = {"xyz": joint.axis}
    if joint.limits:
        axis["limit"] = {"lower": joint.limits[0], "upper": joint.limits[1], "effort": _EFFORT}
    kind = "prismatic" if joint.kind == "prismatic" else "revolute"
    add_typed(model, "joint", joint.name, kind, axis=axis, **ends)


def _geometry(part: Part) -> dict[str, object]:
    if part.cylinder:
        return {"cylinder": dict(zip(("radius", "length"), part.cylinder, strict=True))}
    return {"box": {"size": part.box}} if part.box else {"sphere": {"radius": part.sphere}}


def _add_body(base: Element, robot: Robot) -> None:
    """The cylinder that the fast simulator and the planners take the robot for."""
    body = robot.body
    add(
        base,
        "collision",
        "body",
        pose=(0, 0, (body.step + body.height) / 2, 0, 0, 0),
        geometry={"cylinder": {"radius": body.radius, "length": body.height - body.step}},
        surface=surface(OBSTACLE if robot.gripper else OBSTACLE | LOOSE),
    )
    add_typed(base, "sensor", "bumper", "contact", contact={"collision": "body", "topic": CONTACTS})


def _add_servo(model: Element, joint: Joint) -> None:
    add_system(
        model,
        "JointPositionController",
        joint_name=joint.name,
        topic=f"/{joint.name}",
        use_velocity_commands=True,
        cmd_max=joint.speed,
    )
