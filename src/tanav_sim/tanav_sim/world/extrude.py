"""A world made from an occupancy map."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from tanav_core.geometry import Bools, Bytes, Floats, transform
from tanav_core.maps import OccupancyMap
from tanav_sim.world.primitives import SQUARE, quads
from tanav_sim.world.scene import WHITE, Light, Material, Shape, World

WALL_HEIGHT = 2.0
PATCH = 0.6
"""The side in metres of a patch of one colour."""
_TEXTURE_SIDE = 1024


def extrude(grid: OccupancyMap) -> World:
    """Walls wherever the map is not free and round its edge, in colours that never repeat."""
    wall = np.pad(~grid.free, 1, constant_values=True)
    size = np.array(wall.shape[::-1]) * grid.resolution
    walls = _prism(wall) * [grid.resolution, grid.resolution, WALL_HEIGHT]
    floor = np.column_stack([SQUARE * size, np.zeros(4)])[None]
    rng = np.random.default_rng(0)
    placement = grid.origin.matrix() @ transform(-grid.resolution, -grid.resolution, 0, 0, 0, 0)
    shapes = [
        _painted(corners, size, _patchwork(size, rng, brightest), model).moved(placement)
        for corners, brightest, model in ((walls, 255, "walls"), (floor, 170, "floor"))
    ]
    sun = Light(np.eye(4), (0.5, 0.5, 0.5), direction=(-0.5, 0.2, -0.8), distant=True)
    return World(shapes, list(shapes), [sun], ambient=(0.7, 0.7, 0.7), notes=list(grid.notes))


def _prism(wall: Bools) -> Floats:
    """(n, 4, 3) faces round the marked cells, in cells and from z = 0 to 1."""
    steps = np.diff(np.pad(wall, 1).astype(np.int8), axis=0)[:, 1:-1]
    turned = np.diff(np.pad(wall.T, 1).astype(np.int8), axis=0)[:, 1:-1]
    top = _strips(wall, (0, 1), (1, 1))
    faces = [
        top,
        (top * [1, 1, 0])[:, ::-1],
        _strips(steps > 0, (0, 0), (0, 1)),
        _strips(steps < 0, (0, 0), (1, 0)),
        _strips(turned > 0, (0, 0), (1, 0))[..., [1, 0, 2]],
        _strips(turned < 0, (0, 0), (0, 1))[..., [1, 0, 2]],
    ]
    return np.concatenate(faces)


def _strips(marked: Bools, dy: tuple[int, int], z: tuple[int, int]) -> Floats:
    """One quad for each run of marked cells in a row, from one (dy, z) edge to the other."""
    rows, columns = np.nonzero(np.diff(np.pad(marked, ((0, 0), (1, 1))), axis=1))
    edge = [0, 0, 1, 1]
    x = columns.reshape(-1, 2)[:, [0, 1, 1, 0]]
    y = rows[::2, None] + np.take(dy, edge)
    return np.stack(np.broadcast_arrays(x, y, np.take(z, edge)), axis=-1).astype(float)


def _painted(corners: Floats, size: Floats, texture: Bytes, model: str) -> Shape:
    """Project the texture from above at a slant, so that it also changes up a wall."""
    uv = (corners[..., :2] + corners[..., 2:] * [0.5, 0.3]) / size
    return replace(quads(corners, uv), material=Material(WHITE, texture), model=model)


def _patchwork(size: Floats, rng: np.random.Generator, brightest: int) -> Bytes:
    """Small random patches over large ones, which tell both places and regions apart."""
    layers = []
    for side in (PATCH, 5 * PATCH):
        columns, rows = np.ceil(size / side).astype(int)
        colours = rng.integers(30, brightest, (rows, columns, 3), dtype=np.uint8)
        layers.append(cv2.resize(colours, (_TEXTURE_SIDE,) * 2, interpolation=cv2.INTER_NEAREST))
    return np.asarray(np.mean(layers, axis=0), np.uint8)
