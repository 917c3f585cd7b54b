"""The keyframes of all tracks, numbered as the nodes of one pose graph."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tanav_core.bags.log import Log
from tanav_core.geometry import Floats, Ints, Pose
from tanav_core.matching import Field, Match, Spread, search
from tanav_core.matching.search import is_near
from tanav_core.matching.surfaces import merged, moved
from tanav_core.slam import appearance
from tanav_core.slam.graph import Edge, PoseGraph
from tanav_core.slam.tracks import Keyframe, Track

SMALL = Spread(0.2, 0.05)
"""A correction that drift explains without further ado."""
ANY_HEADING = Spread(1.5, math.pi)
"""Where a keyframe may lie from one that looks like it."""
_MOST_BLOCKED = 0.2
_LEAST_SCORE = 0.55
_LEAST_LEAD = 0.1
_NEIGHBOURS = 6
_CLOSURE = np.diag([0.03, 0.03, 0.01]) ** 2


class Atlas:
    """`nodes[t]` are the nodes of track `t`. The other arrays have a row for each node.

    `localised` holds a localiser's poses, or NaN, and `looks` unit descriptors.
    """

    def __init__(self, logs: Sequence[Log], tracks: Sequence[Track]) -> None:
        self.logs, self.tracks = logs, tracks
        self.keyframes = [keyframe for track in tracks for keyframe in track.keyframes]
        sizes = [len(track.keyframes) for track in tracks]
        self.nodes: list[Ints] = list(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]))
        self.track = np.repeat(np.arange(len(tracks)), sizes)
        self.bag = np.repeat([track.bag for track in tracks], sizes)
        self.stamps = np.array([keyframe.stamp for keyframe in self.keyframes])
        self.driven = np.array([keyframe.driven for keyframe in self.keyframes])
        by_track = [(logs[t.bag], self.stamps[n]) for t, n in zip(tracks, self.nodes, strict=True)]
        self.localised = np.vstack([log.localised(stamps) for log, stamps in by_track])
        self.surroundings = lru_cache(maxsize=2048)(self._surroundings)
        if all(log.glimpses for log, _ in by_track):
            self.looks = np.vstack([appearance.of_panoramas(*pair) for pair in by_track])
        else:
            fields = map(self.surroundings, range(len(self.keyframes)))
            self.looks = np.array([appearance.of_surfaces(field) for field in fields])
        self.graph = PoseGraph(np.array([keyframe.pose for keyframe in self.keyframes]))
        for nodes in self.nodes:
            for old, new in pairwise(nodes.tolist()):
                covariance = _step_covariance(self.keyframes[old], self.keyframes[new])
                self.graph.steps.append(Edge(old, new, self.tracked(old, new), covariance))

    def tracked(self, old: int, new: int) -> Pose:
        """Where the front end saw one node from another of the same bag."""
        return self.keyframes[old].pose.between(self.keyframes[new].pose)

    def surfaces(self, nodes: Ints, poses: Sequence[Pose]) -> Floats:
        """All that the nodes saw, were they at `poses`."""
        views = (self.keyframes[node].view.surfaces for node in nodes)
        return merged(np.vstack([moved(*pair) for pair in zip(views, poses, strict=True)]))

    def verify(self, old: int, new: int, guess: Pose, window: Spread) -> Edge | None:
        """A closure, if one pose near `guess`, and one only, puts `new` among what `old` saw."""
        field, view = self.surroundings(old), self.keyframes[new].view
        match = field.refine(view, guess, Spread(0.3, 0.3))
        if window == ANY_HEADING or not (_is_sound(match) and is_near(match.pose, guess, SMALL)):
            found = search(field, view, guess, window)
            if not found or any(found[0].score - m.score < _LEAST_LEAD for m in found[1:]):
                return None
            match = found[0]
        if not _is_sound(match) or self.conflict(old, new, match.pose):
            return None
        return Edge(old, new, match.pose, _CLOSURE)

    def conflict(self, old: int, new: int, pose: Pose) -> bool:
        """Whether, with `new` at `pose` from `old`, either sees through the other's walls."""
        forth = self.surroundings(old).fit(self.keyframes[new].view, pose)
        back = self.surroundings(new).fit(self.keyframes[old].view, pose.inverse())
        return max(forth.blocked, back.blocked) > _MOST_BLOCKED

    def _surroundings(self, node: int) -> Field:
        """What a node and its neighbours on the track saw, in its own frame."""
        nodes = self.nodes[self.track[node]]
        index = node - nodes[0]
        near = nodes[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        return Field(self.surfaces(near, [self.tracked(node, other) for other in near]))


def nearest_node(poses: Floats, nodes: Ints, pose: Pose, reach: float) -> int | None:
    """Of `nodes`, the first that is about as near to `pose` as any, if that is within `reach`.

    Leaning to the first ties every later visit to the same nodes, which keeps the graph sparse.
    """
    gaps = np.nan_to_num(np.hypot(*(poses[nodes, :2] - pose[:2]).T), nan=np.inf)
    if gaps.min(initial=np.inf) > reach:
        return None
    return int(nodes[np.argmax(gaps < gaps.min() + 0.5)])


def _is_sound(match: Match) -> bool:
    return match.score >= _LEAST_SCORE and match.is_firm


def _step_covariance(old: Keyframe, new: Keyframe) -> Floats:
    """Wide after a poor match, and along a corridor, where only the wheels measure."""
    distance, match = old.pose.distance(new.pose), new.weakest
    doubt = float(np.interp(match.score, (0.5, 0.9), (5.0, 1.0)))
    covariance: Floats = np.diag([0.02, 0.02, 0.006]) ** 2 * doubt**2 * max(distance / 0.4, 1.0)
    if not match.is_firm:
        weak = np.linalg.eigh(match.information[:2, :2])[1][:, 0]
        along = Pose(yaw=-new.pose.yaw).apply(weak) * 0.25 * distance
        covariance[:2, :2] += np.outer(along, along)
    return covariance
