"""Shutting a door that the robot's map shows open."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Floats, transform
from tanav_sim.floor import Floor
from tanav_sim.furniture.pieces import corners_by_model
from tanav_sim.people.figure import BODY
from tanav_sim.world.primitives import box
from tanav_sim.world.scene import Material, Shape, World

WIDEST = 3.0
_THICKNESS, _HEIGHT = 0.04, 2.05
_WOOD = Material((0.45, 0.27, 0.13))
_ANGLES = np.radians(np.arange(0, 180, 5))
_STEP = 0.01


def doorways(world: World) -> list[tuple[float, float]]:
    """The middle of each doorway of a generated home."""
    frames = [c for name, c in corners_by_model(world).items() if name.startswith("door_frame_")]
    middles = ((frame.min(axis=0) + frame.max(axis=0)).tolist() for frame in frames)
    return [(x / 2, y / 2) for x, y, _ in middles]


def bar(world: World, points: Sequence[tuple[float, float]]) -> World:
    """The world with a door through each point, across the passage there at its narrowest."""
    floor = Floor(world, BODY)
    doors = [
        replace(_door(floor, *point), model=f"shut_door_{n}") for n, point in enumerate(points)
    ]
    return replace(world, visuals=world.visuals + doors, collisions=world.collisions + doors)


def _door(floor: Floor, x: float, y: float) -> Shape:
    if math.isfinite(x + y) and floor.clearances_at(np.array([x, y])) > floor.resolution:
        ahead, behind = _room(floor, x, y, _ANGLES), _room(floor, x, y, _ANGLES + math.pi)
        best = (ahead + behind).argmin()
        if (width := ahead[best] + behind[best]) <= WIDEST:
            middle = transform((ahead[best] - behind[best]) / 2, 0, _HEIGHT / 2, 0, 0, 0)
            leaf = box(width + 2 * floor.resolution, _THICKNESS, _HEIGHT)
            placed = leaf.moved(transform(x, y, 0, 0, 0, _ANGLES[best]) @ middle)
            return replace(placed, material=_WOOD)
    raise InputError(f"There is no passage of at most {WIDEST:g} m to bar at {x:g},{y:g}.")


def _room(floor: Floor, x: float, y: float, angles: Floats) -> Floats:
    """Metres from a point to the first obstacle in each direction; inf beyond `WIDEST`."""
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    metres = np.arange(0, WIDEST, _STEP)
    clearances = floor.clearances_at([x, y] + directions[:, None] * metres[:, None])
    return np.asarray(np.where(clearances <= floor.resolution / 2, metres, np.inf).min(axis=1))
