import hashlib
from collections import Counter
from functools import cache
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import ndimage

from tanav_core.errors import InputError
from tanav_core.geometry import transform
from tanav_sim.floor import Floor
from tanav_sim.house import DEFAULT_SEED, write_house
from tanav_sim.house.home import draw_home
from tanav_sim.house.meshes import mesh
from tanav_sim.render import Renderer
from tanav_sim.world import load_world

SEEDS = range(100, 124)
CELL = 0.025
SIGNS = np.array(list(product((-1, 1), repeat=2)))
home = cache(draw_home)

ESSENTIALS = {
    "living room": {"sofa", "armchair", "coffee_table", "pedestal_table", "tv_stand", "bookshelf"},
    "dining room": {"dining_table", "chair", "sideboard", "window"},
    "kitchen": {"fridge", "sink", "cooker", "hood", "counter", "wall_cabinet", "window"},
    "bedroom": {"bed", "nightstand", "wardrobe", "window"},
    "bathroom": {"toilet", "basin", "towels"},
    "hallway": {"rug"},
}


@pytest.fixture(scope="module")
def world_file(tmp_path_factory):
    return write_house(DEFAULT_SEED, tmp_path_factory.mktemp("house"))


@pytest.fixture(scope="module")
def world(world_file):
    return load_world(str(world_file))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def rooms_reached(house, radius):
    """Square metres in each room of the floor that a disc gets to from the living room."""
    corners = np.array([room.corners() for room in house.plan.rooms])
    origin = corners.min(axis=(0, 1)) - 1
    shape = np.ceil((corners.max(axis=(0, 1)) + 1 - origin) / CELL).astype(int)

    def cells(low, high):
        return tuple(map(slice, *np.round((np.array([low, high]) - origin) / CELL).astype(int)))

    blocked = np.zeros(shape, bool)
    for piece in house.pieces:
        for part in piece.parts:
            half = np.abs(part.rotation) @ part.size / 2 * max(part.taper, 1)
            if part.centre[2] + half[2] > 0.02 and part.centre[2] - half[2] < 1.6:
                points = piece.pose.apply(part.centre[:2] + SIGNS * half[:2])
                blocked[cells(points.min(axis=0), points.max(axis=0) + CELL)] = True
    labels, _ = ndimage.label(ndimage.distance_transform_edt(~blocked) * CELL >= radius)
    inside = {room.name: labels[cells(*room.corners()[::2])] for room in house.plan.rooms}
    indoors = np.bincount(inside["living room"].ravel())[1:].argmax() + 1
    assert labels[0, 0] != indoors, "the outer walls have a gap"
    return {name: (room == indoors).sum() * CELL**2 for name, room in inside.items()}


def distance_to_collision(points, collision):
    pose = transform(*map(float, collision.findtext("pose").split()))
    local = np.abs((points - pose[:3, 3]) @ pose[:3, :3])
    [shape] = collision.find("geometry")
    sizes = np.array([float(word) for field in shape for word in field.text.split()])
    if shape.tag == "box":
        beyond = local - sizes / 2
    elif shape.tag == "cylinder":
        beyond = np.column_stack([np.hypot(*local[:, :2].T), local[:, 2]]) - sizes * (1, 0.5)
    else:
        beyond = np.linalg.norm(local, axis=1, keepdims=True) - sizes
    return np.linalg.norm(beyond.clip(0), axis=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_wide_disc_reaches_every_room_and_cannot_leave(seed):
    assert min(rooms_reached(home(seed), 0.33).values()) > 0.3


@pytest.mark.parametrize("seed", SEEDS)
def test_every_room_has_its_essential_furniture(seed):
    plan, pieces = home(seed)
    assert 70 <= sum(np.prod(room.size) for room in plan.rooms) <= 130
    assert {room.kind for room in plan.rooms} >= set(ESSENTIALS) - {"hallway"}
    assert Counter(piece.name for piece in pieces)["front_door"] == 1
    middles = [(piece.name, piece.pose.apply(piece.bounds().mean(axis=0)[:2])) for piece in pieces]
    for room in plan.rooms:
        low, high = room.corners()[::2]
        names = {name for name, middle in middles if ((low < middle) & (middle < high)).all()}
        assert names >= ESSENTIALS[room.kind]
        assert bool(names & {"bath", "shower"}) == (room.kind == "bathroom")


def test_plans_differ_in_rooms_shape_and_loops():
    plans = [home(seed).plan for seed in SEEDS]
    kinds = [Counter(room.kind for room in plan.rooms) for plan in plans]
    assert {(kind["bedroom"], kind["hallway"]) for kind in kinds} == set(product((2, 3), (0, 1)))
    assert {len(plan.doorways) >= len(plan.rooms) for plan in plans} == {False, True}
    assert len({plan.rooms[0].size for plan in plans}) == len(plans)
    assert min(doorway.width for plan in plans for doorway in plan.doorways) >= 0.8


def test_the_same_seed_writes_the_same_files(world_file, tmp_path):
    assert contents(write_house(DEFAULT_SEED, tmp_path).parent) == contents(world_file.parent)


def test_the_default_house_is_the_one_that_the_shipped_model_knows():
    description = [
        (piece.name, round(100 * piece.pose.x), round(100 * piece.pose.y))
        + tuple((part.material.colours, part.material.seed) for part in piece.parts)
        for piece in home(DEFAULT_SEED).pieces
    ]
    assert hashlib.sha256(repr(description).encode()).hexdigest()[:12] == "3c5ce9efd8df"


def test_the_world_loads_whole_with_its_rooms(world):
    assert world.notes == []
    assert world.floor_height == 0
    assert sum(len(shape.triangles) for shape in world.visuals) < 60_000
    for loaded, room in zip(world.rooms, home(DEFAULT_SEED).plan.rooms, strict=True):
        assert (loaded.name, loaded.kind) == (room.name, room.kind)
        assert loaded.outline == pytest.approx(np.array(room.corners()), abs=1e-4)


def test_collision_shapes_follow_what_is_seen(world_file):
    models = ElementTree.parse(world_file).findall("world/model")
    assert len({model.get("name") for model in models}) == len(models)
    for model, piece in zip(models, home(DEFAULT_SEED).pieces, strict=True):
        if piece.name != "rug":
            points = np.vstack([mesh(part).points for part in piece.parts])
            gaps = [distance_to_collision(points, shape) for shape in model.iter("collision")]
            assert np.min(gaps, axis=0).max() < 0.0101, piece.name


def test_triangles_face_the_way_of_their_normals():
    for piece in home(DEFAULT_SEED).pieces:
        for points, normals, _, triangles in map(mesh, piece.parts):
            a, b, c = points[triangles].transpose(1, 0, 2)
            assert (np.sum(np.cross(b - a, c - a) * normals[triangles].sum(axis=1), 1) >= 0).all()


@pytest.mark.parametrize("name", ["dining_table", "pedestal_table", "basin"])
def test_the_laser_misses_most_of_what_the_body_would_hit(name, world, hsr):
    shapes = [shape for shape in world.collisions if shape.model == f"{name}_1"]
    spans = [(s.triangles.min(axis=(0, 1)), s.triangles.max(axis=(0, 1))) for s in shapes]

    def area(low, high):
        return sum(np.prod((b - a)[:2]) for a, b in spans if a[2] <= high and low <= b[2])

    assert area(hsr.laser.mount.z, hsr.laser.mount.z) < 0.1 * area(hsr.body.step, hsr.body.height)


def test_no_ray_escapes_from_the_reachable_floor(world, hsr):
    floor, renderer, rng = Floor(world, hsr.body), Renderer(world), np.random.default_rng(0)
    for _ in range(30):
        pose = transform(*floor.sample(rng), 1.0, *rng.uniform(-3, 3, 3))
        assert np.isfinite(renderer.ranges(hsr.laser, pose)).all()


def test_an_existing_house_is_not_overwritten(world_file):
    before = contents(world_file.parent)
    with pytest.raises(InputError, match="already exists"):
        write_house(DEFAULT_SEED + 1, world_file.parent)
    assert contents(world_file.parent) == before


def test_a_negative_seed_is_refused(tmp_path):
    with pytest.raises(InputError, match="-3"):
        write_house(-3, tmp_path)
