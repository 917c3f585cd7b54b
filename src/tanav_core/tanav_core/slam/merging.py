"""Joining tracks that share no frame: other days' bags, and what follows a carry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import cKDTree

from tanav_core.geometry import Ints, Pose, between, compose
from tanav_core.matching import Field, Spread, locate
from tanav_core.matching.search import is_near
from tanav_core.slam.atlas import ANY_HEADING, Atlas, nearest_node
from tanav_core.slam.closing import REACH
from tanav_core.slam.graph import Edge

_STEP = Spread(0.5, 0.15)
_SAME = Spread(1.0, 0.3)
_WITNESSES = 8
_CONFLICTS_PER_WITNESS = 0.4
_RIVAL = 0.8
_SAMPLES = 24
_LEAST_SCORE = 0.6
_CLOSE_SCORE = 0.8
_TRUSTED = np.diag([0.1, 0.1, 0.03]) ** 2

Seed = tuple[int, Pose]
"""A node of the track, and a guess of its pose in the map."""


@dataclass
class _Trial:
    """What came of laying a track on the map: `poses` of its nodes, and the evidence."""

    poses: dict[int, Pose] = field(default_factory=dict)
    closures: list[Edge] = field(default_factory=list)
    conflicts: int = 0

    @property
    def support(self) -> float:
        return len(self.closures) - self.conflicts / _CONFLICTS_PER_WITNESS


def merge(atlas: Atlas, placed: Ints, nodes: Ints) -> bool:
    """Move a track's `nodes` onto those that are `placed`, if it fits one way and one way only.

    The whole track is the test, so a look-alike room fails on what lies outside its door.
    """
    for propose in _by_hints, _by_appearance, _by_search:
        trials = _distinct_trials(atlas, placed, nodes, propose(atlas, placed, nodes))
        if not trials or not _convinces(atlas, trials[0], min(_WITNESSES, len(nodes) / 2)):
            continue
        if all(rival.support < _RIVAL * trials[0].support for rival in trials[1:]):
            _join(atlas, placed, nodes, trials[0].closures[0], trials[0].closures)
            return True
    return False


def merge_on_trust(atlas: Atlas, placed: Ints, nodes: Ints) -> bool:
    """Put a track where a localiser says, unless the scans speak against it."""
    for edge in _localiser_edges(atlas, placed, nodes):
        one, other = (atlas.logs[atlas.bag[node]] for node in edge[:2])
        if one is not other and (one.has_own_frame or other.has_own_frame):
            continue
        trial = _trial(atlas, placed, nodes, (edge.new, atlas.graph.implied(edge)))
        if trial.support >= 0:
            atlas.graph.steps.append(edge)
            _join(atlas, placed, nodes, edge, trial.closures)
            return True
    return False


def _convinces(atlas: Atlas, trial: _Trial, needed: float) -> bool:
    """Any two rooms share a corner or two, so some of the closures must fit closely."""
    fits = (
        atlas.surroundings(edge.old).fit(atlas.keyframes[edge.new].view, edge.pose)
        for edge in trial.closures
    )
    close = sum(match.score >= _CLOSE_SCORE for match in fits)
    return trial.support >= 0 and len(trial.closures) >= needed and close >= needed / 2


def _join(atlas: Atlas, placed: Ints, nodes: Ints, anchor: Edge, closures: list[Edge]) -> None:
    graph = atlas.graph
    relative = between(graph.poses[anchor.new], graph.poses[nodes])
    graph.poses[nodes] = compose(np.array(graph.implied(anchor)), relative)
    graph.loops += closures
    graph.optimise(np.concatenate([placed, nodes]))


def _distinct_trials(
    atlas: Atlas, placed: Ints, nodes: Ints, seeds: Iterable[Seed]
) -> list[_Trial]:
    """A trial for each way of laying the track, the best supported first."""
    trials: list[_Trial] = []
    for node, pose in seeds:
        if not any(node in t.poses and is_near(t.poses[node], pose, _SAME) for t in trials):
            trials.append(_trial(atlas, placed, nodes, (node, pose)))
    trials.sort(key=lambda trial: -trial.support)
    return trials[:1] + [trial for trial in trials[1:] if not _is_same(trial, trials[0])]


def _is_same(one: _Trial, other: _Trial) -> bool:
    shared = [edge.new for edge in one.closures if edge.new in other.poses]
    return any(is_near(one.poses[node], other.poses[node], _SAME) for node in shared)


def _trial(atlas: Atlas, placed: Ints, nodes: Ints, seed: Seed) -> _Trial:
    """Follow the track both ways from the seed, matching it to the map wherever they meet."""
    graph, trial, (start, _) = atlas.graph, _Trial(), seed
    for way in range(start, nodes[-1] + 1), range(start - 1, nodes[0] - 1, -1):
        last, pose = start, trial.poses.get(start, seed[1])
        for new in way:
            pose, last = pose.compose(graph.pose(last).between(graph.pose(new))), new
            if (old := nearest_node(graph.poses, placed, pose, REACH)) is not None:
                guess = graph.pose(old).between(pose)
                if edge := atlas.verify(old, new, guess, _STEP):
                    trial.closures.append(edge)
                    pose = graph.implied(edge)
                else:
                    trial.conflicts += atlas.conflict(old, new, guess)
            trial.poses[new] = pose
            if trial.conflicts > 2 * _WITNESSES + len(trial.closures):
                return trial
    return trial


def _by_hints(atlas: Atlas, placed: Ints, nodes: Ints) -> Iterator[Seed]:
    """Where a localiser puts the track, and where odometry does, across a break in its bag."""
    for edge in _localiser_edges(atlas, placed, nodes):
        yield edge.new, atlas.graph.implied(edge)
    first, last = int(nodes[0]), int(nodes[-1])
    for old, new in (first - 1, first), (last + 1, last):
        if old in placed and atlas.bag[old] == atlas.bag[new]:
            yield new, atlas.graph.pose(old).compose(atlas.tracked(old, new))


def _localiser_edges(atlas: Atlas, placed: Ints, nodes: Ints) -> Iterator[Edge]:
    """For each placed bag, its edge to the track if their localisers share a frame."""
    localised = np.isfinite(atlas.localised[:, 0])
    news = nodes[localised[nodes]]
    for bag in np.unique(atlas.bag[placed[localised[placed]]]) if len(news) else ():
        olds = placed[localised[placed] & (atlas.bag[placed] == bag)]
        gaps, nearest = cKDTree(atlas.localised[olds, :2]).query(atlas.localised[news, :2])
        old, new = int(olds[nearest[gaps.argmin()]]), int(news[gaps.argmin()])
        pose = Pose(*between(atlas.localised[old], atlas.localised[new]).tolist())
        yield Edge(old, new, pose, _TRUSTED)


def _by_appearance(atlas: Atlas, placed: Ints, nodes: Ints) -> Iterator[Seed]:
    """From each part of the track, the keyframe that looks most like one of the map's."""
    for part in np.array_split(nodes, min(_SAMPLES, len(nodes))):
        likeness = atlas.looks[part] @ atlas.looks[placed].T
        row = int(likeness.max(axis=1).argmax())
        for old in placed[np.argsort(-likeness[row])[:3]]:
            if edge := atlas.verify(int(old), int(part[row]), Pose(), ANY_HEADING):
                yield edge.new, atlas.graph.implied(edge)


def _by_search(atlas: Atlas, placed: Ints, nodes: Ints) -> Iterator[Seed]:
    """Wherever on the map a few of the track's scans fit."""
    whole = Field(atlas.surfaces(placed, [atlas.graph.pose(node) for node in placed]))
    for node in np.unique(np.linspace(nodes[0], nodes[-1], _SAMPLES).astype(int)).tolist():
        for match in locate(whole, atlas.keyframes[node].view, 3):
            if match.score >= _LEAST_SCORE:
                yield node, match.pose
