"""A smooth route to a goal, or the finding that there is none. Lengths are in cells."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.random import Generator

from tanav_core.geometry import Bools, Floats
from tanav_core.planning.paths import SPACING
from tanav_core.planning.route_tree import Effort, search
from tanav_core.planning.rrt_star import Space, branch, edge_cost, interpolate
from tanav_core.planning.shaping import divide, path_cost, relax

FIRST_TRY = Effort(samples=3000, refining=30.0, good_enough=0.0)
SAMPLES_PER_SQUARE_METRE = 300
"""Of connected floor, for a goal that the first try missed."""
SWEEPS = 12


def find_route(
    space: Space, metre: float, goal: Floats, tolerance: float, rng: Generator
) -> Floats | None:
    """Points about `SPACING` metres apart from the root to `goal`. `metre` is one in cells.

    Where the goal itself cannot be reached, the route ends as near as it can within `tolerance`.
    """
    aim = _aim(space, goal, tolerance, None)
    if aim is None:
        return None
    nodes, parents, costs, end = search(space, metre, aim, FIRST_TRY, _seed(rng))
    if end < 0:
        connected = _connected(space, nodes)
        aim = _aim(space, goal, tolerance, connected)
        if aim is None:
            return None
        more = int(SAMPLES_PER_SQUARE_METRE * np.count_nonzero(connected) / metre**2)
        effort = FIRST_TRY._replace(samples=FIRST_TRY.samples + more)
        nodes, parents, costs, end = search(space, metre, aim, effort, _seed(rng))
    if end < 0:
        return None
    return smoothed(space, metre, branch(space, nodes, parents, costs, end))


def quick_route(space: Space, metre: float, aim: Floats, rng: Generator) -> Floats | None:
    """A route to exactly `aim`, if a short search finds one."""
    nodes, parents, costs, end = search(space, metre, aim, FIRST_TRY, _seed(rng))
    return None if end < 0 else smoothed(space, metre, branch(space, nodes, parents, costs, end))


def smoothed(space: Space, metre: float, corners: Floats) -> Floats:
    """A path's corners as close points, relaxed into curves. A free path stays free."""
    points = divide(corners, SPACING * metre)
    relax(space, points, SWEEPS)
    if path_cost(space, points) < math.inf or path_cost(space, corners) == math.inf:
        return points
    edges = (divide(corners[i : i + 2], SPACING * metre)[1:] for i in range(len(corners) - 1))
    return np.vstack([corners[:1], *edges])


def in_sight(space: Space, point: Floats, goal: Floats) -> bool:
    """Whether no wall stands between a point and the goal."""
    thin = min(0.9 * interpolate(space.clearance, goal[0], goal[1]), 1.0)
    sight = space._replace(least=thin, comfortable=thin + 1, at_root=math.inf, tight=-math.inf)
    return edge_cost(sight, point[0], point[1], goal[0], goal[1]) < math.inf


def _seed(rng: Generator) -> int:
    return int(rng.integers(2**32))


def _aim(space: Space, goal: Floats, tolerance: float, allowed: Bools | None) -> Floats | None:
    """The goal if there is room at it, or else the nearest cell with room and a view of it."""
    left, bottom = np.maximum(goal - tolerance, 0).astype(int)
    right, top = (goal + tolerance + 2).astype(int)
    window = np.s_[bottom:top, left:right]
    free = space.clearance[window] > space.least if allowed is None else allowed[window]
    cells = np.argwhere(free)[:, ::-1] + np.array([left, bottom], float)
    away = np.hypot(*(cells - goal).T)
    enough = max(space.tight, space.least)
    if away.min(initial=math.inf) < 1 and interpolate(space.clearance, *goal) > enough:
        return goal
    squeezed = np.maximum(enough - space.clearance[window][free], 0.0)
    order = np.argsort(away + 3 * squeezed)
    options = cells[order[away[order] <= tolerance]]
    return next((cell for cell in options if in_sight(space, cell, goal)), None)


def _connected(space: Space, nodes: Floats) -> Bools:
    """The free cells that are joined to a tree's nodes."""
    free = (space.clearance > space.least).view(np.uint8)
    for _ in range(len(nodes)):
        columns, rows = np.minimum(np.rint(nodes), np.subtract(free.shape[::-1], 1)).astype(int).T
        waiting = np.flatnonzero(free[rows, columns] == 1)
        if not len(waiting):
            break
        cv2.floodFill(free, None, (int(columns[waiting[0]]), int(rows[waiting[0]])), (2,), flags=8)
    return np.asarray(free == 2)
