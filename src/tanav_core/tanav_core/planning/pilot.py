"""Drives to a pose: keeps a route across the map, and hands its first metres to the navigator."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tanav_core.geometry import Floats, Pose, wrap
from tanav_core.mapping.local_map import LocalMap
from tanav_core.maps import FREE, UNKNOWN, OccupancyMap
from tanav_core.planning.chart import Chart
from tanav_core.planning.giving_way import GivingWay
from tanav_core.planning.paths import MAX_POINTS, Candidates
from tanav_core.planning.routes import find_route, in_sight, quick_route, smoothed
from tanav_core.planning.rrt_star import Space, interpolate
from tanav_core.planning.shaping import free_part, path_cost, travelled
from tanav_core.robot import Robot
from tanav_core.scoring.scorer import DECISION_PERIOD, Scores

LEAST_MARGIN, MARGIN, COMFORT = 0.045, 0.09, 0.25
"""Metres round the body: the least, the least without a long detour to avoid it, and plenty."""
NEAR = 30
"""Points of the route that are reshaped at each decision, and followed."""
HOLD_OFF = 6
"""Points short of a blockage at which the robot waits."""
MOVER_REACH = 0.35
"""Metres round the body within which a mover is taken for the cause of a blockage."""
PATIENCE = 12.0
"""Seconds of waiting at the only way before the goal counts as unreachable."""
SETTLING = 5.0
"""Seconds within the tolerance that count as arrival, when the goal itself is not reached."""
RECONSIDER = 4
"""Decisions between searches for a better route than one that is still open."""
BETTER = 0.85, 0.3
"""Such a route costs at most this share of the present one, less these metres."""
THERE = 0.08
WIDEST = 100.0


class GoalError(Exception):
    """The robot cannot get to its goal. The message is a sentence for the user."""


class GoalOutsideMapError(GoalError):
    """The goal lies beyond the map's edge or in unexplored space."""


class GoalOccupiedError(GoalError):
    """The goal lies in an obstacle of the map."""


class UnreachableError(GoalError):
    """No way leads to the goal."""


class Pilot:
    """Takes the scorer's place for a goal that is a point of the map's frame.

    Without a map, that frame is any fixed one, and space that has not been seen counts as free.
    """

    def __init__(
        self,
        robot: Robot,
        grid: OccupancyMap | None,
        goal: tuple[float, float],
        yaw: float | None = None,
        tolerance: float = 0.5,
        seed: int = 0,
    ) -> None:
        """The robot stops within `tolerance` metres of `goal`, and then turns to `yaw`, if given.

        Raises `GoalError` for a goal that is not on the map's free floor.
        """
        self._radius = robot.body.radius
        self._goal, self._yaw, self._tolerance = np.array(goal, float), yaw, min(tolerance, WIDEST)
        self._name = "The goal ({:.2f}, {:.2f})".format(*goal)
        if not math.isfinite(sum(goal) + (yaw or 0.0)):
            raise GoalOutsideMapError(f"{self._name} or its heading is not finite.")
        self._has_map = grid is not None
        limit = self._radius + COMFORT + 0.15
        self._chart = Chart(grid, limit) if grid else Chart.blank(self._goal[None], limit)
        self._check_goal()
        self._giving_way = GivingWay(self._radius)
        self._rng = np.random.default_rng(seed)
        self._decisions, self._waited, self._lingered, self._arrived = 0, 0.0, 0.0, False
        self.route: Floats = np.empty((0, 2))
        """What is left of the way, in the map's frame."""

    def decide(
        self, candidates: Candidates, local_map: LocalMap, odom: Pose
    ) -> tuple[Candidates, Scores]:
        """The one path to follow and its scores; `odom` is the pose of their frame in the map's.

        Call it every `DECISION_PERIOD`. Raises `UnreachableError`.
        """
        here = np.array(odom.compose(candidates.start)[:2])
        if not self._has_map:
            self._chart = self._chart.widened(here)
        if not len(self.route):
            self._set_out(here)
        self._chart.fold(local_map, odom)
        space = self._space(here)
        free, face = self._advance(space, odom.apply(local_map.movers[:, :2])), None
        points = odom.inverse().apply(self.route)
        path = points[: min(_drivable(free, len(points)), NEAR)]
        retreat = self._giving_way.retreat(candidates, local_map.movers[:, :2], points[:NEAR])
        if self._arrived:
            face = None if self._yaw is None else wrap(self._yaw - odom.yaw)
        elif retreat is not None and len(retreat) > 1:
            path = retreat
        elif len(path) == 1:
            dx, dy = points[free] - points[0]
            face = math.atan2(dy, dx)
        padded = path[np.minimum(np.arange(MAX_POINTS), len(path) - 1)]
        ends, remaining = np.array([len(path) - 1]), float(travelled(points)[-1])
        return (
            replace(candidates, points=padded[None], counts=ends + 1),
            Scores(np.ones((1, 1)), np.array([math.inf]), ends, remaining, face, self._arrived),
        )

    def _advance(self, space: Space, movers: Floats) -> int:
        """Bring the route up to date; return how many of its points are free."""
        movers = self._chart.to_cells(movers)
        route = self._revised(space, self._carried_on(space), movers)
        self.route = self._chart.to_metres(route)
        free = len(free_part(space, route))
        halted = _drivable(free, len(route)) == 1
        self._watch(space, halted and not self._is_passing(movers, route[free]))
        return free

    def _check_goal(self) -> None:
        value = self._chart.value(self._goal)
        if value is None:
            raise GoalOutsideMapError(f"{self._name} is outside the map.")
        if value == UNKNOWN:
            raise GoalOutsideMapError(f"{self._name} is in an unexplored part of the map.")
        if value != FREE:
            raise GoalOccupiedError(f"{self._name} is in an obstacle.")

    def _space(self, here: Floats) -> Space:
        chart = self._chart
        x, y = chart.to_cells(here).tolist()
        least, tight, comfortable = (
            (self._radius + margin) * chart.metre for margin in (LEAST_MARGIN, MARGIN, COMFORT)
        )
        at_root = interpolate(chart.clearance, x, y) - 0.005 * chart.metre
        return Space(chart.clearance, least, comfortable, x, y, at_root, tight, True)

    def _search(self, space: Space) -> Floats | None:
        metre, goal = self._chart.metre, self._chart.to_cells(self._goal)
        return find_route(space, metre, goal, max(self._tolerance - THERE, 0.0) * metre, self._rng)

    def _set_out(self, here: Floats) -> None:
        """Plan on the bare map first, so that someone who is in the way now does not count."""
        where = "({:.2f}, {:.2f})".format(*here)
        if self._chart.value(here) is None:
            raise UnreachableError(f"The robot at {where} is outside the map.")
        route = self._search(self._space(here))
        if route is None:
            width = 2 * (self._radius + LEAST_MARGIN)
            raise UnreachableError(
                f"{self._name} cannot be reached: from {where} no way is {width:.2f} m wide."
            )
        self.route = self._chart.to_metres(route)

    def _carried_on(self, space: Space) -> Floats:
        """The route in cells from where the robot now is, its first metres fitted to the chart."""
        route, here = self._chart.to_cells(self.route), (space.x, space.y)
        nearest = int(np.hypot(*(route[: NEAR // 2] - here).T).argmin())
        route = np.vstack([here, route[min(nearest + 2, len(route) - 1) :]])
        return np.vstack([smoothed(space, self._chart.metre, route[:NEAR]), route[NEAR:]])

    def _revised(self, space: Space, route: Floats, movers: Floats) -> Floats:
        """Another route, if something that stays shuts this one or a much better one opens."""
        self._decisions += 1
        metre, free = self._chart.metre, len(free_part(space, route))
        other = None
        if free < len(route):
            if not self._is_passing(movers, route[free]):
                other = self._search(space)
        elif self._decisions % RECONSIDER == 0:
            other = quick_route(space, metre, route[-1], self._rng)
            enough = BETTER[0] * path_cost(space, route) - BETTER[1] * metre
            if other is not None and path_cost(space, other) > enough:
                other = None
        return route if other is None else other

    def _is_passing(self, movers: Floats, blockage: Floats) -> bool:
        nearest = np.hypot(*(movers - blockage).T).min(initial=math.inf)
        return bool(nearest < (self._radius + MOVER_REACH) * self._chart.metre)

    def _watch(self, space: Space, waiting: bool) -> None:
        """Note arrival, or give up."""
        self._waited = self._waited + DECISION_PERIOD if waiting else 0.0
        here, goal = np.array([space.x, space.y]), self._chart.to_cells(self._goal)
        near = math.dist(here, goal) <= self._tolerance * self._chart.metre
        seen = near and in_sight(space, here, goal)
        self._lingered = self._lingered + DECISION_PERIOD if seen else 0.0
        settled = self._lingered >= SETTLING
        self._arrived |= near and (bool(travelled(self.route)[-1] < THERE) or settled)
        if self._waited > PATIENCE and not self._arrived:
            raise UnreachableError(
                f"{self._name} cannot be reached: the only way has been shut for {PATIENCE:g} s."
            )


def _drivable(free: int, length: int) -> int:
    """How many points of a route to drive when only the first `free` are free; one is to wait."""
    if free == length:
        return length
    return free - HOLD_OFF if free > HOLD_OFF + 2 else 1
