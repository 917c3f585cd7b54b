"""RRT* (Karaman and Frazzoli, 2011) on a clearance grid. Lengths are in cells."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tanav_core.geometry import Floats, Ints

ESCAPE_SLOPE = 0.2
"""A start that is short of clearance must gain at least this much of it per unit driven."""
CROWDING_COST = 1.5
SQUEEZING_COST = 20.0


class Space(NamedTuple):
    """Where a point robot may go.

    `clearance` is sampled at whole coordinates and negative where entry is barred. A point needs
    `least` of it, and costs more the further it falls below `comfortable`. Near the root at
    (`x`, `y`) the clearance `at_root` is enough, so that a robot close to a wall can leave it.
    Below `tight` a point costs far more. Where `continuous`, the clearance changes no faster than
    distance does, so an edge is checked in strides.
    """

    clearance: Floats
    least: float
    comfortable: float
    x: float
    y: float
    at_root: float
    tight: float = -math.inf
    continuous: bool = False


class Tree(NamedTuple):
    """Room for a tree. Node 0 is the root; a node's children form a list through `siblings`."""

    nodes: Floats
    costs: Floats
    parents: Ints
    children: Ints
    siblings: Ints
    stack: Ints


@njit(cache=True, fastmath=True, inline="always")
def interpolate(grid: Floats, x: float, y: float) -> float:
    """The bilinear value of `grid` at column `x` and row `y`, clamped to its edges."""
    x = min(max(x, 0.0), grid.shape[1] - 1.001)
    y = min(max(y, 0.0), grid.shape[0] - 1.001)
    column, row = int(x), int(y)
    u, v = x - column, y - row
    low = grid[row, column] * (1 - u) + grid[row, column + 1] * u
    high = grid[row + 1, column] * (1 - u) + grid[row + 1, column + 1] * u
    return float(low * (1 - v) + high * v)


@njit(cache=True, error_model="numpy")
def edge_cost(space: Space, x0: float, y0: float, x1: float, y1: float) -> float:
    """The length of a straight edge, weighted by how crowded it is; inf if it is blocked."""
    length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
    steps, crowding, squeezing = int(length) + 1, 0.0, 0.0
    dx, dy = (x1 - x0) / steps, (y1 - y0) / steps
    step = steps
    while step > 0:
        x, y = x0 + dx * step, y0 + dy * step
        clearance = interpolate(space.clearance, x, y)
        if clearance < space.comfortable:
            if clearance < space.least:
                away = math.sqrt((x - space.x) ** 2 + (y - space.y) ** 2)
                if clearance < space.at_root + ESCAPE_SLOPE * away:
                    return math.inf
            crowding += (space.comfortable - clearance) ** 2
            if clearance < space.tight:
                squeezing += min((space.tight - clearance) / (space.tight - space.least), 1.0)
        elif space.continuous:
            step -= int(clearance - space.comfortable)
        step -= 1
    crowding *= CROWDING_COST / (space.comfortable - space.least) ** 2
    return length * (1 + (crowding + SQUEEZING_COST * squeezing) / steps)


@njit(cache=True, error_model="numpy")
def plant(space: Space, capacity: int) -> Tree:
    """A tree that holds only its root."""
    links = np.empty((4, capacity), np.int64)
    tree = Tree(np.empty((capacity, 2)), np.empty(capacity), links[0], links[1], links[2], links[3])
    tree.nodes[0, 0], tree.nodes[0, 1], tree.costs[0] = space.x, space.y, 0.0
    links[:, 0] = -1
    return tree


@njit(cache=True, error_model="numpy")
def join(
    space: Space, tree: Tree, new: int, x: float, y: float, near: Ints, distances: Floats
) -> bool:
    """Add node `new` by the cheapest of the nodes `near`, and rewire those that gain by it.

    `distances` is indexed by node. Returns whether any edge was free.
    """
    nodes, costs, parents, children, siblings, stack = tree
    parent, best = -1, math.inf
    for node in near:
        if costs[node] + distances[node] < best:
            cost = costs[node] + edge_cost(space, nodes[node, 0], nodes[node, 1], x, y)
            if cost < best:
                parent, best = node, cost
    if parent < 0:
        return False
    nodes[new, 0], nodes[new, 1], costs[new] = x, y, best
    parents[new] = children[new] = -1
    _adopt(parents, children, siblings, parent, new)
    for node in near:
        if best + distances[node] < costs[node]:
            saving = costs[node] - best - edge_cost(space, x, y, nodes[node, 0], nodes[node, 1])
            if saving > 1e-6:
                _adopt(parents, children, siblings, new, node)
                _discount(costs, children, siblings, stack, node, saving)
    return True


@njit(cache=True, error_model="numpy")
def grow(space: Space, samples: Floats, radius: float) -> tuple[Floats, Ints, Floats]:
    """Grow a tree from the root towards each of the (n, 2) samples in turn, rewiring as it goes.

    Returns the nodes, each one's parent (-1 for the root, which is node 0) and its cost.
    """
    capacity = len(samples) + 1
    tree, count = plant(space, capacity), 1
    nodes, distances, near = tree.nodes, np.empty(capacity), np.empty(capacity, np.int64)
    for sample in range(len(samples)):
        x, y = samples[sample, 0], samples[sample, 1]
        nearest = _measure(nodes, count, x, y, distances)
        if distances[nearest] > radius:
            share = 0.99 * radius / distances[nearest]
            x = nodes[nearest, 0] + (x - nodes[nearest, 0]) * share
            y = nodes[nearest, 1] + (y - nodes[nearest, 1]) * share
            _measure(nodes, count, x, y, distances)
        found = 0
        for node in range(count):
            if distances[node] <= radius:
                near[found] = node
                found += 1
        count += join(space, tree, count, x, y, near[:found], distances)
    return nodes[:count], tree.parents[:count], tree.costs[:count]


@njit(cache=True, error_model="numpy")
def branch(space: Space, nodes: Floats, parents: Ints, costs: Floats, end: int) -> Floats:
    """The corners from the root to node `end`, without those that a straight edge does better."""
    chain = [end]
    while parents[chain[-1]] >= 0:
        chain.append(parents[chain[-1]])
    corners, count, here = np.empty((len(chain), 2)), 0, len(chain) - 1
    while True:
        x, y = nodes[chain[here], 0], nodes[chain[here], 1]
        corners[count, 0], corners[count, 1] = x, y
        count += 1
        if here == 0:
            return corners[:count]
        there = 0
        while there < here - 1:
            node = chain[there]
            if edge_cost(space, x, y, nodes[node, 0], nodes[node, 1]) <= (
                costs[node] - costs[chain[here]]
            ):
                break
            there += 1
        here = there


@njit(cache=True, fastmath=True)
def _measure(nodes: Floats, count: int, x: float, y: float, distances: Floats) -> int:
    for node in range(count):
        distances[node] = math.sqrt((nodes[node, 0] - x) ** 2 + (nodes[node, 1] - y) ** 2)
    nearest = 0
    for node in range(count):
        if distances[node] < distances[nearest]:
            nearest = node
    return nearest


@njit(cache=True, error_model="numpy")
def _adopt(parents: Ints, children: Ints, siblings: Ints, parent: int, node: int) -> None:
    """Make `node` a child of `parent`."""
    old = parents[node]
    if old >= 0 and children[old] == node:
        children[old] = siblings[node]
    elif old >= 0:
        before = children[old]
        while siblings[before] != node:
            before = siblings[before]
        siblings[before] = siblings[node]
    parents[node], siblings[node], children[parent] = parent, children[parent], node


@njit(cache=True, error_model="numpy")
def _discount(
    costs: Floats, children: Ints, siblings: Ints, stack: Ints, top: int, saving: float
) -> None:
    stack[0], depth = top, 1
    while depth:
        depth -= 1
        costs[stack[depth]] -= saving
        child = children[stack[depth]]
        while child >= 0:
            stack[depth] = child
            depth += 1
            child = siblings[child]
