"""A pose graph on GTSAM. Loop closures have a robust loss, so that false ones lose their pull."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import gtsam
import numpy as np

from tanav_core.geometry import Floats, Ints, Pose, between

_CAUCHY = 2.0
_OUTLIER = 6.0
"""Standard deviations by which a closure must miss, in the optimised graph, to be dropped."""
_MOST_STRAIN = 60.0
"""The rise in the graph's error, half a chi-square, that one group of closures may cause."""


class Edge(NamedTuple):
    """Node `new` lies at `pose` from node `old`; `covariance` is in the axes of `new`."""

    old: int
    new: int
    pose: Pose
    covariance: Floats


class PoseGraph:
    """`poses` has a row of x, y and yaw for each node. `steps` are trusted and `loops` are not."""

    def __init__(self, poses: Floats) -> None:
        self.poses = poses
        self.steps: list[Edge] = []
        self.loops: list[Edge] = []

    def pose(self, node: int) -> Pose:
        """A node's present pose."""
        return Pose(*self.poses[node].tolist())

    def implied(self, edge: Edge) -> Pose:
        """Where an edge puts its new node."""
        return self.pose(edge.old).compose(edge.pose)

    def optimise(self, nodes: Ints, priors: Sequence[Edge] = ()) -> float:
        """Move `nodes`, which must be connected, and return the error that is left.

        A prior is an edge from the map's origin. With none, the first node stays where it is.
        """
        self.poses[nodes], error = self._solve(nodes, [], priors)
        return error

    def admit(self, nodes: Ints, closures: Sequence[Edge]) -> bool:
        """Add closures that call for a large correction, if the graph can bend that far."""
        before = self.optimise(nodes)
        poses, after = self._solve(nodes, closures, ())
        if after - before > _MOST_STRAIN:
            return False
        self.poses[nodes] = poses
        self.loops += closures
        return True

    def prune(self) -> int:
        """Drop the closures that the optimised poses contradict, and return their number."""
        kept = [edge for edge in self.loops if self._miss(edge) < _OUTLIER]
        dropped, self.loops = len(self.loops) - len(kept), kept
        return dropped

    def _miss(self, edge: Edge) -> float:
        error = between(np.array(self.implied(edge)), self.poses[edge.new])
        return float(np.sqrt(error @ np.linalg.solve(edge.covariance, error)))

    def _solve(
        self, nodes: Ints, trusted: Sequence[Edge], priors: Sequence[Edge]
    ) -> tuple[Floats, float]:
        members, first = set(nodes.tolist()), int(nodes[0])
        factors, values = gtsam.NonlinearFactorGraph(), gtsam.Values()
        for node in nodes.tolist():
            values.insert(node, gtsam.Pose2(*self.poses[node]))
        for edges, robust in (self.steps, False), (trusted, False), (self.loops, True):
            for edge in _within(edges, members):
                pose, noise = gtsam.Pose2(*edge.pose), _noise(edge, robust)
                factors.add(gtsam.BetweenFactorPose2(edge.old, edge.new, pose, noise))
        for edge in priors or [Edge(first, first, self.pose(first), 1e-6 * np.eye(3))]:
            pose, noise = gtsam.Pose2(*edge.pose), _noise(edge, bool(priors))
            factors.add(gtsam.PriorFactorPose2(edge.new, pose, noise))
        settings = gtsam.LevenbergMarquardtParams()
        settings.setRelativeErrorTol(1e-4)
        result = gtsam.LevenbergMarquardtOptimizer(factors, values, settings).optimize()
        solved = (result.atPose2(node) for node in nodes.tolist())
        return np.array([(p.x(), p.y(), p.theta()) for p in solved]), float(factors.error(result))


def _within(edges: Iterable[Edge], nodes: set[int]) -> Iterable[Edge]:
    return (edge for edge in edges if edge.old in nodes and edge.new in nodes)


def _noise(edge: Edge, robust: bool) -> Any:
    model = gtsam.noiseModel.Gaussian.Covariance(edge.covariance)
    if not robust:
        return model
    return gtsam.noiseModel.Robust.Create(gtsam.noiseModel.mEstimator.Cauchy(_CAUCHY), model)
