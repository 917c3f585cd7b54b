"""From bags to a `HomeMap`: track, close loops, merge, choose the frame, draw."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from tanav_core.bags.log import Log, read_log
from tanav_core.geometry import Floats, Ints, Pose, between
from tanav_core.sensors import DepthImage
from tanav_core.slam import drawing, remarks
from tanav_core.slam.atlas import Atlas
from tanav_core.slam.closing import close_loops
from tanav_core.slam.graph import Edge
from tanav_core.slam.home import HomeMap, PlaceGraph
from tanav_core.slam.merging import merge, merge_on_trust
from tanav_core.slam.sweeps import straightened
from tanav_core.slam.tracks import follow
from tanav_core.slam.trajectory import Trajectory, common_frame, pinned

Progress = Callable[[str, int, int], None]
"""Told the stage of the job, how much of it is done, and out of how much."""

_WALL_SAMPLES = 500
_LOCALISER = np.diag([0.5, 0.5, 0.2]) ** 2
"""Wide, because a localiser's errors last for many keyframes."""


def _silent(stage: str, done: int, total: int) -> None:
    pass


def map_home(bags: Sequence[Path], progress: Progress = _silent) -> HomeMap:
    """The map of drives in one home. Raises `InputError` if they cannot be put in one frame."""
    advance, logs = _counter(progress, "Reading", len(bags)), []
    for bag in bags:
        logs.append(read_log(bag))
        advance(1)
    return map_logs(logs, progress)


def map_logs(logs: Sequence[Log], progress: Progress = _silent) -> HomeMap:
    """Like `map_home`, for bags that have been read already: each `Drive` has its `log`."""
    logs = [straightened(log) for log in logs]
    advance = _counter(progress, "Matching scans", sum(len(log.scans) for log in logs))
    tracks = [track for bag, log in enumerate(logs) for track in follow(log, bag, advance)]
    notes = remarks.on_scanless(logs, {track.bag for track in tracks})
    figures: dict[str, float] = {"recorded_seconds": round(sum(log.seconds for log in logs), 1)}
    if not tracks:
        trajectories = [Trajectory(log, [], np.zeros(3)) for log in logs]
        return HomeMap(trajectories, None, None, None, tuple(notes), figures)
    atlas = Atlas(logs, tracks)
    advance = _counter(progress, "Closing loops", len(atlas.keyframes) - len(tracks))
    for nodes in atlas.nodes:
        close_loops(atlas, nodes, advance)
    placed = _merge_all(atlas, notes)
    dropped = atlas.graph.prune()
    _choose_frame(atlas, placed)
    notes += remarks.on_tracks(atlas, placed) + remarks.on_loops(atlas)
    stretches = {int(t): _stretch(atlas, t) for t in np.unique(atlas.track[placed])}
    trajectories = [_trajectory(atlas, bag, placed, stretches) for bag in range(len(logs))]
    scans = (drawing.spaced(tracks[t].scans, rows[:, 1:]) for t, rows in stretches.items())
    laser_map = drawing.draw_scans([pair for pairs in scans for pair in pairs])
    full_map = drawing.add_depth(laser_map, _depth_images(trajectories, progress))
    graph = _place_graph(atlas, placed)
    figures |= {
        "keyframes": len(placed),
        "loops": len(graph.loops),
        "loops_dropped": dropped,
        "free_area": round(float(full_map.free.sum()) * full_map.resolution**2, 1),
    }
    return HomeMap(trajectories, full_map, laser_map, graph, tuple(notes), figures)


def _counter(progress: Progress, stage: str, total: int) -> Callable[[int], None]:
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        progress(stage, done, total)

    if total:
        advance(0)
    return advance


def _merge_all(atlas: Atlas, notes: list[str]) -> Ints:
    """Join all that can be joined to the longest track, and return those nodes in order."""
    placed, *loose = sorted(atlas.nodes, key=len, reverse=True)
    grown = True
    while loose and grown:
        before = len(placed)
        placed, loose = _merge_each(atlas, placed, loose, merge)
        if len(placed) == before:
            trusted, loose = _merge_each(atlas, placed, loose, merge_on_trust)
            notes += remarks.on_trust(atlas, placed, trusted)
            placed = trusted
        grown = len(placed) > before
    remarks.require_overlap(atlas, placed)
    return np.sort(placed)


def _merge_each(
    atlas: Atlas, placed: Ints, loose: list[Ints], join: Callable[[Atlas, Ints, Ints], bool]
) -> tuple[Ints, list[Ints]]:
    left = []
    for nodes in loose:
        if join(atlas, placed, nodes):
            placed = np.concatenate([placed, nodes])
        else:
            left.append(nodes)
    return placed, left


def _choose_frame(atlas: Atlas, placed: Ints) -> None:
    """Keep the first localiser's frame; with none, start at the origin with walls on the axes."""
    graph, localised = atlas.graph, placed[np.isfinite(atlas.localised[placed, 0])]
    nodes = localised[atlas.bag[localised] == atlas.bag[localised[:1]]]
    frame = common_frame(graph.poses[nodes], atlas.localised[nodes])
    if frame is None:
        frame = np.append(graph.poses[placed[0], :2], _wall_direction(atlas, placed))
    graph.poses[placed] = between(frame, graph.poses[placed])
    priors = [Edge(n, n, Pose(*atlas.localised[n]), _LOCALISER) for n in nodes.tolist()]
    graph.optimise(placed, priors)


def _wall_direction(atlas: Atlas, placed: Ints) -> float:
    """Of the four ways that most walls run, the one nearest to the first heading."""
    nodes = placed[:: len(placed) // _WALL_SAMPLES + 1]
    normals = atlas.surfaces(nodes, [atlas.graph.pose(node) for node in nodes])[:, 2:] @ (1, 1j)
    yaw = atlas.graph.pose(placed[0]).yaw
    for tolerance in np.pi, 0.4, 0.2:
        votes = (normals * np.exp(-1j * yaw)) ** 4
        yaw += float(np.angle(votes[np.abs(np.angle(votes)) <= tolerance].sum())) / 4
    return yaw


def _stretch(atlas: Atlas, track: int) -> Floats:
    """Stamp, x, y and yaw in the map of each scan of a track."""
    rows, nodes = atlas.tracks[track].rows(), atlas.nodes[track]
    anchors = np.array([keyframe.pose for keyframe in atlas.tracks[track].keyframes])
    pins = np.column_stack([atlas.stamps[nodes], atlas.graph.poses[nodes]])
    return np.column_stack([rows[:, 0], pinned(rows[:, 0], rows[:, 1:], anchors, pins)])


def _trajectory(atlas: Atlas, bag: int, placed: Ints, stretches: dict[int, Floats]) -> Trajectory:
    nodes = placed[atlas.bag[placed] == bag]
    own = [rows for track, rows in stretches.items() if atlas.tracks[track].bag == bag]
    frame = common_frame(atlas.graph.poses[nodes], atlas.localised[nodes]) if own else np.zeros(3)
    return Trajectory(atlas.logs[bag], own, frame)


def _depth_images(
    trajectories: Sequence[Trajectory], progress: Progress
) -> Iterator[tuple[DepthImage, Pose]]:
    total = sum(
        len(trajectory.log.depth.stamps) for trajectory in trajectories if trajectory.log.depth
    )
    advance = _counter(progress, "Adding depth", total)
    for trajectory in trajectories:
        if depth := trajectory.log.depth:
            poses = dict(zip(depth.stamps, trajectory.at(np.array(depth.stamps)), strict=True))
            for image in depth.images():
                if np.isfinite(pose := poses[image.stamp]).all():
                    yield image, Pose(*pose.tolist())
                advance(1)


def _place_graph(atlas: Atlas, placed: Ints) -> PlaceGraph:
    numbers = np.full(len(atlas.keyframes), -1)
    numbers[placed] = np.arange(len(placed))
    steps = [edge for edge in atlas.graph.steps if atlas.track[edge.old] == atlas.track[edge.new]]
    pairs = (
        numbers[np.array([e[:2] for e in edges], int).reshape(-1, 2)]
        for edges in (steps, atlas.graph.loops)
    )
    kept = (edges[edges[:, 0] >= 0] for edges in pairs)
    return PlaceGraph(atlas.bag[placed], atlas.stamps[placed], atlas.graph.poses[placed], *kept)
