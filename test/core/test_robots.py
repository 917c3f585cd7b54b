import itertools
import math
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pydantic import ValidationError

from tanav_core.geometry import transform
from tanav_core.robot import Part
from tanav_core.sensors import Gaze
from tanav_description import load_robot
from tanav_description.links import links
from tanav_description.urdf import urdf

every_robot = pytest.mark.parametrize("name", ["hsr", "tracked", "kabutobot"])


def outline(part):
    if part.box:
        return np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * part.box
    turn = np.linspace(0, math.tau, 48, endpoint=False)
    if part.cylinder:
        rings = [(part.cylinder[0], end * part.cylinder[1]) for end in (-0.5, 0.5)]
    else:
        rings = [(part.sphere * math.cos(up), part.sphere * math.sin(up)) for up in turn]
    return np.array([(r * math.cos(a), r * math.sin(a), z) for r, z in rings for a in turn])


def poses_in_urdf(text, positions):
    poses = {"base_link": np.eye(4)}
    for joint in fromstring(text).findall("joint"):
        origin = joint.find("origin").attrib
        pose = transform(*map(float, f"{origin['xyz']} {origin['rpy']}".split()))
        if joint.get("name") in positions:
            step = np.array(joint.find("axis").get("xyz").split(), float)
            step *= positions[joint.get("name")]
            motion = (*step, 0, 0, 0) if joint.get("type") == "prismatic" else (0, 0, 0, *step)
            pose = pose @ transform(*motion)
        poses[joint.find("child").get("link")] = poses[joint.find("parent").get("link")] @ pose
    return poses


@every_robot
def test_the_planners_cylinder_holds_every_part_with_little_to_spare(name):
    robot = load_robot(name)
    opened = {f"{side}_jaw_joint": 0.045 for side in ("left", "right")}
    poses = poses_in_urdf(urdf(robot), opened)
    placed = [(poses[link.name] @ p.at.matrix(), p) for link in links(robot) for p in link.parts]
    points = np.vstack([outline(part) @ pose[:3, :3].T + pose[:3, 3] for pose, part in placed])
    assert 0 <= robot.body.radius - np.hypot(points[:, 0], points[:, 1]).max() < 0.01
    assert 0 <= robot.body.height - points[:, 2].max() < 0.01
    assert points[:, 2].min() > -1e-6


@every_robot
def test_the_urdf_shows_every_part_in_a_colour_that_it_defines(name):
    robot = load_robot(name)
    root = fromstring(urdf(robot))
    shown = {link.get("name") for link in root.findall("link") if link.find("visual") is not None}
    assert {link.removeprefix("left_").removeprefix("right_") for link in shown} == set(robot.parts)
    used = {material.get("name") for material in root.findall("link/visual/material")}
    assert used == {material.get("name") for material in root.findall("material")}


def test_the_urdf_puts_sensors_where_the_simulator_has_them(hsr):
    poses = poses_in_urdf(urdf(hsr), {"head_pan_joint": 0.7, "head_tilt_joint": -0.4})
    assert_allclose(poses["depth_optical"], hsr.depth.optical_pose(Gaze(0.7, -0.4)), atol=1e-7)
    assert_allclose(poses["laser"], hsr.laser.mount.matrix())
    assert_allclose(poses["camera"], hsr.camera.mount.matrix())


def test_the_jaws_touch_when_shut_and_open_as_wide_as_described():
    robot = load_robot("kabutobot")
    left, right = (link for link in links(robot) if link.name.endswith("_jaw"))
    for position, gap in zip(left.joint.limits, (0.0, robot.gripper.opening), strict=True):
        between = left.pose(position)[1, 3] - right.pose(position)[1, 3] - robot.gripper.jaw[1]
        assert between == pytest.approx(gap)
    assert [part.at.y for part in left.parts] == [-part.at.y for part in right.parts]


@pytest.mark.parametrize("shapes", [{}, {"sphere": 0.1, "box": (1, 1, 1)}])
def test_a_part_has_exactly_one_shape(shapes):
    with pytest.raises(ValidationError, match="one box, cylinder or sphere"):
        Part(colour="red", **shapes)
