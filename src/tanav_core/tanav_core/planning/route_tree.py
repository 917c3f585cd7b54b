"""RRT* towards one goal across a whole map. Lengths are in cells.

Parents are chosen and nodes rewired as in the local tree. What differs is where samples fall:
anywhere that could shorten the path (Gammell, Srinivasa and Barfoot, 2014), round the node that
promises most, and along the best path. One that falls near an obstacle climbs away from it, so a
door gathers samples along its middle. Beyond its neighbours, a sample is also offered the goal and
some nodes before and after the one that it was drawn round, which gives long straight edges.
"""

from __future__ import annotations

import heapq
import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tanav_core.geometry import Floats, Ints
from tanav_core.planning.rrt_star import Space, Tree, edge_cost, interpolate, join, plant
from tanav_core.planning.shaping import NUDGE, climb

EDGE = 1.8
"""Metres: the longest step, and the radius of rewiring. The lengths below are shares of it."""
ROOMY = 0.07
"""The clearance to spare that a sample climbs to. With less, it lies in a narrow passage."""
SPACING, NARROW_SPACING, PATH_SPACING = 0.35, 0.05, 0.025
"""A sample is dropped if it sees a node this near."""
CROWDED = 20
"""Samples drawn for each node at which those spacings are halved."""
GREED = 1.3
"""Until there is a path, the straight way to the goal weighs this much in a node's promise."""
RETRY = 0.03
"""A node's promise falls by this much times the cube of the samples drawn round it."""
ANYWHERE, ALONG_PATH = 0.15, 0.72
"""Shares of the samples."""
_LOOKED_AT = 100
_HOPELESS = 1000.0


class Effort(NamedTuple):
    """When a search ends."""

    samples: int
    """The most that are drawn in all."""
    refining: float
    """Samples per metre of the first path found, to improve it."""
    good_enough: float = 0.0
    """A cost at which to stop at once."""


class _Buckets(NamedTuple):
    """The nodes in each square of side `edge`, as lists from `first` through `following`."""

    edge: float
    first: Ints
    following: Ints


@njit(cache=True, error_model="numpy")
def search(
    space: Space, metre: float, goal: Floats, effort: Effort, seed: int
) -> tuple[Floats, Ints, Floats, int]:
    """The nodes, their parents and costs, and the goal's node or -1. `metre` is one in cells."""
    np.random.seed(seed)
    edge, capacity, (rows, columns) = EDGE * metre, effort.samples + 8, space.clearance.shape
    tree, count, end = plant(space, capacity), 1, -1
    nodes, costs = tree.nodes, tree.costs
    near, distances = np.empty(capacity, np.int64), np.empty(capacity)
    first = np.full((int(rows / edge) + 3, int(columns / edge) + 3), -1)
    buckets = _Buckets(edge, first, np.empty(capacity, np.int64))
    _file(buckets, 0, space.x, space.y)
    promising, path = [(0.0, 0, 0)], [0]
    drawn, last, best, offered = 0, effort.samples, math.inf, -1
    while True:
        if end < 0 and offered < count - 1:
            near[0] = offered = count - 1
            distances[offered] = 0.0
            if join(space, tree, count, goal[0], goal[1], near[:1], distances):
                end, count = count, count + 1
                last = min(drawn + int(effort.refining * (costs[end] / metre + 5)), last)
        if end >= 0 and costs[end] < best:
            best, path = costs[end], _ancestry(tree.parents, end)
        if drawn >= last or best <= effort.good_enough:
            return nodes[:count], tree.parents[:count], costs[:count], end
        drawn += 1
        kind, far = np.random.random(), (-1, -1, -1, end)
        if len(path) > 2 and kind < ALONG_PATH:
            i = np.random.randint(1, len(path) - 1)
            x, y = _round(nodes, path[i], edge * np.random.random())
            earlier, later = (
                path[np.random.randint(i + 1, len(path))],
                path[np.random.randint(0, i)],
            )
            if (
                _away(nodes, earlier, x, y) + _away(nodes, later, x, y)
                >= costs[later] - costs[earlier]
            ):
                continue
            spacing, far = PATH_SPACING * edge, (earlier, path[i + 1], later, path[i - 1])
        elif kind > 1 - ANYWHERE:
            x, y = _anywhere(space, goal, best)
            x, y = _steer(nodes, count, x, y, edge)
            x, y, spacing = _settle(space, x, y, edge)
        else:
            node = _most_promising(promising, tree, goal, best, edge)
            x, y = _round(nodes, node, 0.9 * edge)
            x, y, spacing = _settle(space, x, y, edge)
            parent = tree.parents[node]
            far = tree.parents[max(parent, 0)], parent, -1, end
        if not (0 <= x < columns and 0 <= y < rows) or edge_cost(space, x, y, x, y) == math.inf:
            continue
        spacing /= 1 + (drawn / (CROWDED * count)) ** 2
        found = _gather(space, tree, buckets, x, y, spacing, far, near, distances)
        if found and join(space, tree, count, x, y, near[:found], distances):
            _file(buckets, count, x, y)
            heapq.heappush(promising, (_promise(tree, count, goal, best), count, 0))
            count += 1


@njit(cache=True, inline="always")
def _away(nodes: Floats, node: int, x: float, y: float) -> float:
    return math.sqrt((nodes[node, 0] - x) ** 2 + (nodes[node, 1] - y) ** 2)


@njit(cache=True, error_model="numpy")
def _ancestry(parents: Ints, node: int) -> list[int]:
    path = [node]
    while path[-1]:
        path.append(parents[path[-1]])
    return path


@njit(cache=True, inline="always")
def _promise(tree: Tree, node: int, goal: Floats, best: float) -> float:
    to_go = _away(tree.nodes, node, goal[0], goal[1])
    return float(tree.costs[node] + to_go * (GREED if best == math.inf else 1.0))


@njit(cache=True, error_model="numpy")
def _most_promising(
    promising: list[tuple[float, int, int]], tree: Tree, goal: Floats, best: float, edge: float
) -> int:
    """The first node of a heap of promise, node and tries. It moves back for this try."""
    _, node, tries = promising[0]
    promise = _promise(tree, node, goal, best)
    promise += edge * (RETRY * (tries + 1) ** 3 + _HOPELESS * (promise > best))
    heapq.heapreplace(promising, (promise, node, tries + 1))
    return node


@njit(cache=True, error_model="numpy")
def _round(nodes: Floats, node: int, radius: float) -> tuple[float, float]:
    angle, away = math.tau * np.random.random(), radius * math.sqrt(np.random.random())
    return nodes[node, 0] + away * math.cos(angle), nodes[node, 1] + away * math.sin(angle)


@njit(cache=True, error_model="numpy")
def _anywhere(space: Space, goal: Floats, best: float) -> tuple[float, float]:
    """A point of the map, or of the ellipse that holds every path shorter than `best`."""
    if best == math.inf:
        return np.random.random() * space.clearance.shape[
            1
        ], np.random.random() * space.clearance.shape[0]
    dx, dy = goal[0] - space.x, goal[1] - space.y
    direct = max(math.hypot(dx, dy), 1e-6)
    angle, away = math.tau * np.random.random(), math.sqrt(np.random.random()) / (2 * direct)
    along = 0.5 + away * best * math.cos(angle)
    across = away * math.sqrt(max(best**2 - direct**2, 0.0)) * math.sin(angle)
    return space.x + along * dx - across * dy, space.y + along * dy + across * dx


@njit(cache=True, error_model="numpy")
def _steer(nodes: Floats, count: int, x: float, y: float, edge: float) -> tuple[float, float]:
    """Bring a point within an edge of the nearest node; of a large tree only some are tried."""
    nearest, least = 0, math.inf
    for node in range(count - 1, -1, -(count // _LOOKED_AT + 1)):
        squared = (nodes[node, 0] - x) ** 2 + (nodes[node, 1] - y) ** 2
        if squared < least:
            nearest, least = node, squared
    share = 0.9 * edge / max(math.sqrt(least), 0.9 * edge)
    x0, y0 = nodes[nearest, 0], nodes[nearest, 1]
    return x0 + (x - x0) * share, y0 + (y - y0) * share


@njit(cache=True, error_model="numpy")
def _settle(space: Space, x: float, y: float, edge: float) -> tuple[float, float, float]:
    """Where a sample climbs to, and the spacing of nodes there."""
    roomy = space.least + ROOMY * edge
    if interpolate(space.clearance, x, y) < space.least / 3:
        return x, y, SPACING * edge
    x, y, clearance = climb(space.clearance, x, y, roomy, int(2 * roomy / NUDGE))
    return x, y, (NARROW_SPACING if clearance < roomy else SPACING) * edge


@njit(cache=True, error_model="numpy")
def _file(buckets: _Buckets, node: int, x: float, y: float) -> None:
    row, column = int(y / buckets.edge) + 1, int(x / buckets.edge) + 1
    buckets.following[node], buckets.first[row, column] = buckets.first[row, column], node


@njit(cache=True, error_model="numpy")
def _gather(
    space: Space,
    tree: Tree,
    buckets: _Buckets,
    x: float,
    y: float,
    spacing: float,
    far: tuple[int, int, int, int],
    near: Ints,
    distances: Floats,
) -> int:
    """List the nodes `far` (-1 for none) and those within an edge, and count them.

    There are none if one within `spacing` is in sight.
    """
    nodes, found, (edge, first, following) = tree.nodes, 0, buckets
    for node in far:
        if node >= 0:
            near[found], distances[node] = node, _away(nodes, node, x, y)
            found += 1
    for down in (1, 0, 2):
        for across in (1, 0, 2):
            node = first[int(y / edge) + down, int(x / edge) + across]
            while node >= 0:
                x0, y0 = nodes[node, 0], nodes[node, 1]
                distance = math.sqrt((x0 - x) ** 2 + (y0 - y) ** 2)
                if distance < spacing and edge_cost(space, x0, y0, x, y) < math.inf:
                    return 0
                if distance <= edge:
                    near[found], distances[node] = node, distance
                    found += 1
                node = following[node]
    return found
