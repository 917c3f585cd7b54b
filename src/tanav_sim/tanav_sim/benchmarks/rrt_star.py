"""Our RRT* against OMPL's: the time until a path is within 3% of the shortest, unsmoothed."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Floats
from tanav_core.maps import OccupancyMap, load_map
from tanav_core.planning.chart import Chart
from tanav_core.planning.pilot import MARGIN
from tanav_core.planning.route_tree import Effort, search
from tanav_core.planning.routes import FIRST_TRY
from tanav_core.planning.rrt_star import Space
from tanav_core.robot import Robot
from tanav_sim.benchmarks.ompl_peer import Peer
from tanav_sim.benchmarks.shortest import shortest_lengths
from tanav_sim.floor import Floor
from tanav_sim.floor.region import largest
from tanav_sim.true_map import true_map
from tanav_sim.world import load_world
from tanav_sim.world.load import MAP_SUFFIXES

QUERIES = 100
WITHIN = 1.03
LEAST_DISTANCE = 2.0
"""Metres between a query's start and goal."""
PEER_SECONDS = 1.0
OUR_SAMPLES = 100_000
_CLEARANCE_LIMIT = 2.0


class Race(NamedTuple):
    """One query: seconds of processor time, and each path's length over the shortest."""

    ours: float
    ompl: float
    our_length: float
    ompl_length: float


def race(world: str, robot: Robot, progress: Callable[[int, int], None]) -> list[Race]:
    """Time both planners on seeded queries, for the body of `robot` and its margin."""
    chart = Chart(_map_of(world, robot), _CLEARANCE_LIMIT)
    least, rng = (robot.body.radius + MARGIN) * chart.metre, np.random.default_rng(0)
    space = Space(chart.clearance, least, least + 1e-6, 0.0, 0.0, math.inf, -math.inf, True)
    starts, goals = _draw_queries(space, chart.metre, rng)
    peer = Peer(space, chart.metre)
    races: list[Race] = []
    search(space, chart.metre, goals[0], Effort(1, 0.0, 0.0), 0)
    for start, goal, shortest in zip(
        starts, goals, shortest_lengths(space, starts, goals).tolist(), strict=True
    ):
        began = time.process_time()
        ours = _plan(space, chart.metre, start, goal, WITHIN * shortest, len(races))
        between = time.process_time()
        theirs = peer.plan(start, goal, WITHIN * shortest, PEER_SECONDS)
        seconds = between - began, time.process_time() - between
        races.append(Race(*seconds, ours / shortest, theirs / shortest))
        progress(len(races), QUERIES)
    return races


def _plan(
    space: Space, metre: float, start: Floats, goal: Floats, good_enough: float, seed: int
) -> float:
    """Search as a route is searched: briefly at first, and if need be afresh at length."""
    rooted = space._replace(x=float(start[0]), y=float(start[1]))
    for samples in (FIRST_TRY.samples, OUR_SAMPLES):
        effort = Effort(samples, float(samples), good_enough)
        _, _, costs, end = search(rooted, metre, goal, effort, seed)
        if end >= 0 and costs[end] <= good_enough:
            break
    return float(costs[end]) if end >= 0 else math.inf


def _map_of(world: str, robot: Robot) -> OccupancyMap:
    if Path(world).suffix.lower() in MAP_SUFFIXES:
        return load_map(Path(world))
    return true_map(Floor(load_world(world), robot.body))


def _draw_queries(space: Space, metre: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Starts and goals, uniform over the largest connected part of the free cells."""
    cells = np.argwhere(largest(space.clearance > space.least + 0.5))[:, ::-1].astype(float)
    pairs = rng.choice(cells, (20 * QUERIES, 2)) if len(cells) else np.empty((0, 2, 2))
    pairs = pairs[np.hypot(*(pairs[:, 0] - pairs[:, 1]).T) >= LEAST_DISTANCE * metre][:QUERIES]
    if len(pairs) < QUERIES:
        raise InputError(f"The map is too small: goals must lie {LEAST_DISTANCE:g} m from starts.")
    return pairs[:, 0].copy(), pairs[:, 1].copy()
