import math
from dataclasses import replace

import numpy as np
import pytest
from embreex import mesh_construction, rtcore_scene

from tanav_core.geometry import OPTICAL, transform
from tanav_core.robot import Camera, Laser, Mount
from tanav_sim.render import Renderer
from tanav_sim.world import Light, Material, Shape, World
from tanav_sim.world.primitives import box

PANORAMA = Camera(lens="panorama", mount=Mount(), width=61, height=31, fov=1.5)
PINHOLE = Camera(lens="pinhole", mount=Mount(), width=41, height=31, fov=1.2)
LASER = Laser(mount=Mount(), angle_min=-3, angle_max=3, beams=101, range_min=0.1, range_max=9)
HERE = np.eye(4)
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def block(x, y, z, colour=(1, 1, 1), size=(1, 1, 1), texture=None):
    shape = box(*size).moved(transform(x, y, z, 0, 0, 0))
    return replace(shape, material=Material(colour, texture))


def renderer(*shapes, lights=()):
    return Renderer(World(list(shapes), lights=list(lights), background=(0, 0, 0)))


def middle(picture, channel):
    return np.argwhere(picture[..., channel] > 0).mean(axis=0)


def test_a_panorama_has_forward_in_the_middle_left_on_the_left_and_up_on_top():
    scene = renderer(block(3, 0, 0, RED), block(0, 3, 0, GREEN), block(0, -3, 1.5, BLUE))
    picture = scene.picture(PANORAMA, HERE)
    assert (picture.shape, picture.dtype) == ((31, 61, 3), np.uint8)
    assert middle(picture, 0) == pytest.approx((15, 30), abs=0.5)
    assert middle(picture, 1) == pytest.approx((15, 30 - 61 / 4), abs=0.5)
    assert middle(picture, 2) == pytest.approx((15 - math.atan(0.5) * 31 / 1.5, 45.25), abs=1)


def test_turning_on_the_spot_only_rolls_the_panorama():
    lamp = Light(transform(1, 1, 1, 0, 0, 0))
    scene = renderer(block(0.3, 0.2, 0.1, size=(6, 5, 3)), lights=[lamp])
    turned = scene.picture(PANORAMA, transform(0, 0, 0, 0, 0, 7 * math.tau / 61))
    rolled = np.roll(scene.picture(PANORAMA, HERE), 7, axis=1)
    assert np.abs(turned.astype(int) - rolled).max() <= 1
    assert np.ptp(turned) > 30


def test_a_pinhole_projects_with_its_intrinsics():
    picture = renderer(block(4, 1, 0.5, RED, (0.01, 0.6, 0.6))).picture(PINHOLE, HERE)
    fx, fy, cx, cy = PINHOLE.intrinsics()
    assert middle(picture, 0) == pytest.approx((cy - fy / 8, cx - fx / 4), abs=0.5)


def test_a_texture_is_upright_and_not_mirrored():
    quarters = np.array([[RED, GREEN], [BLUE, (0, 0, 0)]], np.uint8) * 255
    texture = quarters.repeat(8, axis=0).repeat(8, axis=1)
    picture = renderer(block(1.5, 0, 0, texture=texture)).picture(PINHOLE, HERE)
    seen = picture[np.ix_([8, 22], [13, 27])]
    assert ((seen > 50) == (quarters > 0)).all()


def test_a_fine_pattern_far_away_is_averaged_rather_than_aliased():
    checks = (np.indices((256, 256, 1)).sum(axis=0) % 2 * 255).astype(np.uint8).repeat(3, axis=2)
    picture = renderer(block(7, 0, 0, size=(1, 12, 12), texture=checks)).picture(PINHOLE, HERE)
    assert np.ptp(picture) <= 2 < picture.min()


def test_a_spot_light_brightens_only_its_cone():
    wall = block(3, 0, 0, size=(1, 9, 9))
    spot = Light(HERE, direction=(1, 0, 0), cone=0.5)
    lit = renderer(wall, lights=[spot]).picture(PINHOLE, HERE)
    unlit = renderer(wall).picture(PINHOLE, HERE)
    assert (lit[15, 20] > unlit[15, 20] + 30).all()
    assert (lit[0] == unlit[0]).all()


def test_depth_is_measured_along_the_optical_axis():
    depth = renderer(block(2.5, 5, 0, size=(1, 9.9, 9))).depth(PINHOLE, OPTICAL)
    assert (depth.shape, depth.dtype) == ((31, 41), np.float32)
    assert depth[:, :20] == pytest.approx(2)
    assert np.isposinf(depth[:, 20:]).all()


def test_no_beam_slips_between_the_triangles_of_a_closed_room():
    scene = renderer(block(0, 0, 0, size=(4, 4, 4)))
    laser = LASER.model_copy(update={"angle_min": -math.pi, "angle_max": math.pi, "beams": 721})
    angles = np.linspace(-math.pi, math.pi, 721)
    expected = 2 / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles)))
    assert scene.ranges(laser, HERE) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_packets_agree_with_embreex_ray_by_ray(seed):
    rng = np.random.default_rng(seed)
    triangles = (rng.uniform(-4, 4, (300, 1, 3)) + rng.normal(0, 0.5, (300, 3, 3))).astype("f4")
    pose = transform(*rng.uniform(-1, 1, 6))
    angles = np.linspace(LASER.angle_min, LASER.angle_max, LASER.beams)
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ pose[:3, :2].T
    peer = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(peer, triangles)
    origins = np.tile(pose[:3, 3], (LASER.beams, 1))
    expected = peer.run(origins.astype("f4"), directions.astype("f4"), query="DISTANCE")
    expected[expected > 1e30] = np.inf
    assert renderer(Shape(triangles)).ranges(LASER, pose) == pytest.approx(expected, abs=1e-3)


def test_sensors_do_not_see_collision_shapes():
    scene = Renderer(World(collisions=[block(2, 0, 0)], background=(0, 0, 1)))
    assert np.isposinf(scene.ranges(LASER, HERE)).all()
    assert (scene.picture(PINHOLE, HERE) == (0, 0, 255)).all()
