import math
from itertools import combinations

import cv2
import numpy as np
import pytest

from tanav_core.errors import InputError
from tanav_sim.floor import Floor
from tanav_sim.furniture import bar, doorways, rearrange
from tanav_sim.furniture.pieces import corners_by_model, find_pieces
from tanav_sim.world import World, load_world


@pytest.fixture(scope="module")
def house():
    return load_world("house")


def moved_models(before, after):
    old, new = corners_by_model(before), corners_by_model(after)
    return {name for name in old if not np.array_equal(old[name], new[name])}


def hull(shape):
    return cv2.convexHull(shape.triangles[..., :2].reshape(-1, 2).astype(np.float32))


def test_a_fifth_of_the_pieces_moves_as_the_seed_says(house):
    first, again, other = (rearrange(house, 0.2, seed) for seed in (1, 1, 2))
    pieces = {piece.models[0] for piece in find_pieces(house)}
    assert len(moved_models(house, first) & pieces) == round(len(pieces) / 5)
    assert not moved_models(first, again)
    assert moved_models(house, first) != moved_models(house, other)


def test_moving_everything_leaves_the_fittings_and_every_room_within_reach(house, hsr):
    world = rearrange(house, 1.0, 3)
    moved = moved_models(house, world)
    assert len(moved) > 20
    assert not any(n.startswith(("wall", "door", "toilet", "bath", "sink", "rug")) for n in moved)
    before, after = Floor(house, hsr.body), Floor(world, hsr.body)
    assert after.area > 0.85 * before.area
    first, *others = doorways(world)
    assert all(after.shortest(first, other) < math.inf for other in others)
    solids = [s for s in world.collisions if s.triangles[..., 2].max() > 0.1]
    hulls = [(s.model, hull(s)) for s in solids if s.triangles[..., 2].min() < 0.5]
    for (one, first), (other, second) in combinations(hulls, 2):
        if one != other and {one, other} & moved:
            assert cv2.intersectConvexConvex(first, second)[0] < 1e-6, (one, other)


def test_the_aws_houses_pieces_are_its_furniture_with_what_lies_on_it(test_data):
    pieces = find_pieces(load_world(str(test_data / "worlds" / "aws_small_house")))
    names = " ".join(name for piece in pieces for name in piece.models)
    assert "Sofa" in names
    assert not any(word in names for word in ("Wall", "Door", "Curtain", "Carpet"))
    assert any("Table" in p.models[0] and "Tableware" in " ".join(p.models) for p in pieces)


def test_a_shut_door_fills_its_doorway_for_the_body_and_the_sensors(house, hsr):
    x, y = doorways(house)[0]
    world = bar(house, [(x + 0.03, y + 0.03)])
    assert world.visuals[-1] is world.collisions[-1]
    size = np.ptp(world.visuals[-1].triangles, axis=(0, 1))
    assert 0.8 < size[:2].max() < 1.5
    across = 0.45 * np.eye(2)[size[:2].argmin()]
    ends = (x, y) + across, (x, y) - across
    assert Floor(house, hsr.body).shortest(*ends) == pytest.approx(0.9, abs=0.02)
    assert Floor(world, hsr.body).shortest(*ends) > 3


@pytest.mark.parametrize("point", [(-1, 0), (2.55, 0), (99, 0), (math.nan, 0)])
def test_only_a_passage_can_be_barred(room_stage, point):
    walls = [shape for shape in room_stage.world.collisions if shape.model not in ("stem", "top")]
    with pytest.raises(InputError, match="no passage"):
        bar(World(collisions=walls), [point])


def test_a_world_without_furniture_says_so(room_stage):
    with pytest.raises(InputError, match="no furniture"):
        rearrange(World(collisions=room_stage.world.collisions[:1]), 0.2, 0)
