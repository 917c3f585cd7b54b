"""OMPL's RRT* on our clearance grid, with our compiled collision check. Lengths are in cells."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numba import njit
from ompl import base, geometric, util

from tanav_core.geometry import Floats, Ints
from tanav_core.planning.rrt_star import Space, edge_cost

RANGE = 10.0
"""Metres: the longest edge. With informed sampling and rewiring by radius, the fastest tried."""


@njit(cache=True)
def _is_free(
    clearance: Floats, least: float, comfortable: float, x0: float, y0: float, x1: float, y1: float
) -> bool:
    """Takes no `Space`, which would be slow to pass from Python."""
    space = Space(clearance, least, comfortable, 0.0, 0.0, math.inf, -math.inf, True)
    return edge_cost(space, x0, y0, x1, y1) < math.inf


class Peer:
    """Plans on one map. What does not depend on the query is set up once, and is not timed."""

    def __init__(self, space: Space, metre: float) -> None:
        util.setLogLevel(util.LogLevel.LOG_NONE)
        self._range = RANGE * metre
        free = space.clearance >= space.least
        self._information = information = base.SpaceInformation(_plane(np.argwhere(free)[:, ::-1]))
        grid, least, comfortable, *_ = space
        _is_free(grid, least, comfortable, 0.0, 0.0, 0.0, 0.0)
        check = _is_free.get_overload(_is_free.signatures[0])

        class Edges(base.MotionValidator):  # type: ignore[misc]
            def checkMotion(self, a: Any, b: Any) -> Any:  # noqa: N802
                return check(grid, least, comfortable, a[0], a[1], b[0], b[1])

        self._edges = Edges(information)
        information.setStateValidityChecker(base.AllValidStateValidityChecker(information))
        information.setMotionValidator(self._edges)
        information.setup()

    def plan(self, start: Floats, goal: Floats, good_enough: float, seconds: float) -> float:
        """The length of the first path within `good_enough`, or the best in `seconds`, or inf."""
        information = self._information
        first, last = information.allocState(), information.allocState()
        (first[0], first[1]), (last[0], last[1]) = start.tolist(), goal.tolist()
        objective = base.PathLengthOptimizationObjective(information)
        objective.setCostThreshold(base.Cost(good_enough))
        problem = base.ProblemDefinition(information)
        problem.setStartAndGoalStates(first, last)
        problem.setOptimizationObjective(objective)
        planner = geometric.RRTstar(information)
        planner.setRange(self._range)
        planner.setInformedSampling(True)
        planner.setKNearest(False)
        planner.setProblemDefinition(problem)
        planner.setup()
        planner.solve(base.timedPlannerTerminationCondition(seconds))
        return float(problem.getSolutionPath().length()) if problem.hasExactSolution() else math.inf


def _plane(free: Ints) -> Any:
    """The bounding box of the (n, 2) free cells, so that no sample is wasted outside it."""
    plane, bounds = base.RealVectorStateSpace(2), base.RealVectorBounds(2)
    for axis in range(2):
        bounds.setLow(axis, float(free[:, axis].min() - 1))
        bounds.setHigh(axis, float(free[:, axis].max() + 1))
    plane.setBounds(bounds)
    return plane
