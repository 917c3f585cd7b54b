import math

import numpy as np
import pytest
from PIL import Image

from tanav_core.errors import InputError
from tanav_core.geometry import Pose, transform
from tanav_core.robot import Body
from tanav_sim.floor import Floor
from tanav_sim.render import Renderer
from tanav_sim.world import World, load_world
from tanav_sim.world.primitives import box

R = 0.25
BODY = Body(radius=R, height=1.0, step=0.03)


def block(x, y, width, depth, low=0.0, high=2.0, yaw=0.0):
    return box(width, depth, high - low).moved(transform(x, y, (low + high) / 2, 0, 0, yaw))


GROUND = block(0, 0, 100, 100, -0.1, 0)
WALLS = [block(x, 0, 0.1, 8.2) for x in (-4.05, 4.05)]
WALLS += [block(0, y, 8.2, 0.1) for y in (-4.05, 4.05)]


def floor(*shapes):
    return Floor(World(collisions=list(shapes)), BODY)


def room(*shapes):
    return floor(GROUND, *WALLS, *shapes)


def partition(gap):
    return [block(0, y * (4 + gap / 2) / 2, 0.02, 4 - gap / 2) for y in (-1, 1)]


@pytest.mark.parametrize("seed", range(3))
def test_clearance_is_the_distance_to_the_nearest_box(seed):
    rng = np.random.default_rng(seed)
    poses = [Pose(*rng.uniform(-3, 3, 3)) for _ in range(12)]
    sizes = rng.uniform(0.005, 0.8, (12, 2))
    ground = room(*(block(p.x, p.y, *s, yaw=p.yaw) for p, s in zip(poses, sizes, strict=True)))
    points = rng.uniform(-4, 4, (4000, 2))
    expected = 4 - np.abs(points).max(axis=1)
    for pose, size in zip(poses, sizes, strict=True):
        beyond = np.maximum(np.abs(pose.inverse().apply(points)) - size / 2, 0)
        expected = np.minimum(expected, np.linalg.norm(beyond, axis=1))
    measured = np.array([ground.clearance(x, y) for x, y in points])
    assert measured[expected > 0] == pytest.approx(expected[expected > 0], abs=0.002)
    assert all(ground.touches(x, y) for x, y in points[expected == 0])


def test_the_whole_body_meets_a_table_top_but_not_a_rug_or_a_lamp():
    ground = room(
        block(0, 0, 0.06, 0.06, 0, 0.7),
        block(0, 0, 1, 1, 0.7, 0.73),
        block(2, 2, 1, 1, 0, 0.02),
        block(-2, -2, 1, 1, 1.05, 1.3),
    )
    assert ground.touches(0.5 + R - 0.002, 0)
    assert not any(ground.touches(*point) for point in [(0.5 + R + 0.002, 0), (2, 2), (-2, -2)])


def test_a_leaning_board_counts_only_up_to_the_bodys_height():
    board = box(0.001, 1, 4).moved(transform(0, 0, 0, 0, math.pi / 4, 0))
    assert room(board).clearance(1.5, 0) == pytest.approx(0.5, abs=0.002)


def test_the_inside_of_a_solid_taller_than_the_body_is_blocked():
    ground = room(block(0, 0, 3, 3, -1, 2))
    assert ground.clearance(0.1, 0.2) == 0
    assert ground.wall_between((0, 0), (0.1, 0.1))


def test_the_reachable_floor_is_the_largest_room_that_the_body_cannot_leave():
    ground = room(block(2, 0, 0.1, 8), block(20, 20, 0.2, 0.2))
    assert ground.area == pytest.approx((5.95 - 2 * R) * (8 - 2 * R), rel=0.015)
    rng = np.random.default_rng(0)
    points = np.array([ground.sample(rng) for _ in range(3000)])
    assert not any(ground.touches(x, y) for x, y in points)
    counts = np.histogram2d(*points.T, bins=3, range=[[R - 4, 1.95 - R], [R - 4, 4 - R]])[0]
    assert counts == pytest.approx(3000 / 9, rel=0.2)
    columns, rows = ((points - ground.origin) / ground.resolution).astype(int).T
    assert ground.reachable[rows, columns].all()
    assert not ground.blocked[rows, columns].any()


def test_an_open_front_door_does_not_make_the_garden_reachable():
    front = [block(-4.05, y, 0.1, 3.6) for y in (-2.25, 2.25)]
    ground = floor(GROUND, *WALLS[1:], *front, block(-12, 8, 0.2, 0.2))
    assert ground.area == pytest.approx((8 - 2 * R) ** 2, rel=0.02)


def test_without_walls_the_floor_is_the_box_round_the_obstacles():
    assert floor(GROUND, block(0, 0, 0.1, 0.1), block(5, 3, 0.1, 0.1)).area == pytest.approx(
        5.1 * 3.1, rel=0.03
    )


def test_the_floor_ends_where_the_ground_does():
    ground = floor(block(-2, 0, 4, 8, -0.1, 0), *WALLS)
    assert ground.area == pytest.approx((4 - 2 * R) * (8 - 2 * R), rel=0.02)


def test_a_path_in_the_open_is_straight_at_every_angle():
    ground = room()
    for a, b in np.random.default_rng(0).uniform(-3.7, 3.7, (30, 2, 2)):
        assert ground.shortest(a, b) == pytest.approx(math.dist(a, b), rel=0.002)
    assert ground.shortest((1, 1), (1, 1)) == 0


@pytest.mark.parametrize("yaw", [0, 0.17, 0.4, 0.785])
def test_a_path_round_a_wall_is_two_tangents_and_an_arc(yaw):
    turn = Pose(0, 0, yaw)
    ground = room(block(0, -3, 0.001, 6).moved(turn.matrix()))
    for x, y in np.random.default_rng(0).uniform(0.4, 2.4, (8, 2)):
        reach = math.hypot(x, y)
        arc = math.pi - math.atan2(x, y) - math.acos(R / reach)
        expected = 2 * (math.sqrt(reach**2 - R**2) + R * arc)
        ends = turn.apply(np.array([[-x, -y], [x, -y]]))
        assert ground.shortest(*ends) == pytest.approx(expected, rel=0.005)


def test_a_door_passes_the_body_only_if_it_is_wider():
    assert room(*partition(2 * R + 0.03)).shortest((-2, 0), (2, 0)) == pytest.approx(4, rel=0.002)
    assert room(*partition(2 * R - 0.005)).shortest((-2, 0), (2, 0)) == math.inf


@pytest.mark.parametrize("goal", [(0, 2), (50, 50), (-50, -50)])
def test_no_path_leads_into_a_wall_or_out_of_the_world(goal):
    assert room(*partition(1)).shortest((-2, 0), goal) == math.inf


def test_even_the_thinnest_wall_is_between():
    ground = room(block(0, 2, 0.001, 2))
    assert ground.wall_between((-0.3, 1.1), (0.3, 1.2))
    assert not ground.wall_between((-0.3, 0.9), (0.3, 0.95))
    assert not ground.wall_between((1, 1), (1, 1))


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([], "no walls"),
        ([GROUND], "no walls"),
        ([block(0, 0, 3, 3)], "no floor"),
        ([block(0, 0, 1, 1), block(900, 0, 1, 1)], "limit"),
    ],
)
def test_a_world_without_a_usable_floor_is_refused(shapes, message):
    with pytest.raises(InputError, match=message):
        floor(*shapes)


def test_a_map_is_wall_wherever_it_is_not_free_and_its_places_differ(tmp_path, hsr):
    cells = np.full((40, 60), 254, np.uint8)
    cells[:10, :20] = 0
    cells[20:, 40:] = 205
    Image.fromarray(cells).save(tmp_path / "map.pgm")
    (tmp_path / "map.yaml").write_text(
        "image: map.pgm\nresolution: 0.1\norigin: [1, 2, 0.5]\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    world, origin = load_world(str(tmp_path / "map.yaml")), Pose(1, 2, 0.5)
    ground, renderer = Floor(world, BODY), Renderer(world)
    points = origin.apply(np.array([[1, 2.6], [3.7, 1], [1, 0.5], [1, 3.5], [5, 1]]))
    assert [ground.clearance(*p) for p in points] == pytest.approx([0.4, 0.3, 0.5, 0, 0], abs=1e-3)
    poses = [origin.matrix() @ transform(x, 0.3, 1, 0, 0, -math.pi / 2) for x in (1, 3)]
    assert renderer.ranges(hsr.laser, poses[0])[360] == pytest.approx(0.3)
    first, second = (renderer.picture(hsr.depth, pose).astype(int) for pose in poses)
    assert np.abs(first - second).mean() > 10


def test_the_aws_house_is_one_connected_floor_within_its_walls(test_data, hsr):
    ground = Floor(load_world(str(test_data / "worlds/aws_small_house")), hsr.body)
    assert ground.area == pytest.approx(118, abs=2)
    rng = np.random.default_rng(0)
    for goal in (ground.sample(rng) for _ in range(10)):
        length = ground.shortest((-3.5, 0), goal)
        assert math.dist((-3.5, 0), goal) - 1e-6 <= length < 25
        assert ground.shortest(goal, (-3.5, 0)) == pytest.approx(length, rel=0.005)
