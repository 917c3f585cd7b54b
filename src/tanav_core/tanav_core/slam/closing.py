"""Closing the loops of one track."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from tanav_core.geometry import Ints, Pose, between
from tanav_core.matching import Spread
from tanav_core.matching.search import is_near
from tanav_core.slam.atlas import ANY_HEADING, SMALL, Atlas, nearest_node
from tanav_core.slam.graph import Edge

SHORTEST_LOOP = 8.0
"""Metres of driving."""
REACH = 3.0
"""Metres between two keyframes that may be matched."""
_DRIFT = Spread(2.0, 0.4)
_HINTED = Spread(0.5, 0.15)
_AGREEING = Spread(0.3, 0.08)
_WITNESSES = 4
_PATIENCE = 6.0
_SETTLED = 5
"""Keyframes after a closure for which the pose is too certain to try look-alikes."""
_LOOK_ALIKES = 2
_WORST_DRIFT = 0.2
"""Metres a metre. A look-alike that is farther off than this explains is another place."""


def close_loops(atlas: Atlas, nodes: Ints, advance: Callable[[int], None]) -> None:
    """Walk along a track, and tie each keyframe to an earlier visit.

    A closure that moves the keyframe a little is taken at once. One that moves it far waits for
    others that agree, and then for the graph's consent.
    """
    graph, waiting = atlas.graph, list[Edge]()
    for index, new in enumerate(nodes[1:].tolist(), 1):
        advance(1)
        graph.poses[new] = graph.pose(new - 1).compose(atlas.tracked(new - 1, new))
        waiting = [e for e in waiting if atlas.driven[new] - atlas.driven[e.new] < _PATIENCE]
        earlier = nodes[: np.searchsorted(atlas.driven[nodes], atlas.driven[new] - SHORTEST_LOOP)]
        proposals = _proposals(atlas, earlier, new, waiting)
        tried = (atlas.verify(old, new, guess, window) for old, guess, window in proposals)
        edge = next(filter(None, tried), None)
        if edge is None:
            continue
        if is_near(graph.implied(edge), graph.pose(new), SMALL):
            graph.loops.append(edge)
            graph.poses[new] = graph.implied(edge)
            continue
        group = [other for other in waiting if _agree(atlas, other, edge)] + [edge]
        waiting.append(edge)
        if len(group) >= _WITNESSES:
            graph.admit(nodes[: index + 1], group)
            waiting = []
    graph.optimise(nodes)


def _proposals(
    atlas: Atlas, earlier: Ints, new: int, waiting: list[Edge]
) -> Iterator[tuple[int, Pose, Spread]]:
    """An earlier node, a guess of where `new` lies from it, and how far off that may be."""
    graph, here = atlas.graph, atlas.graph.pose(new)
    guesses = [(_extended(atlas, edge, new), _HINTED) for edge in waiting[-1:]] + [(here, _DRIFT)]
    for guess, window in guesses:
        if (old := nearest_node(graph.poses, earlier, guess, REACH)) is not None:
            yield old, graph.pose(old).between(guess), window
    localised = Pose(*atlas.localised[new].tolist())
    if (old := nearest_node(atlas.localised, earlier, localised, REACH)) is not None:
        yield old, Pose(*between(atlas.localised[old], atlas.localised[new]).tolist()), _HINTED
    if graph.loops and graph.loops[-1].new in range(new - _SETTLED, new):
        return
    gaps = np.hypot(*(graph.poses[earlier, :2] - here[:2]).T)
    possible = earlier[gaps < REACH + _WORST_DRIFT * (atlas.driven[new] - atlas.driven[earlier])]
    for old in possible[np.argsort(-atlas.looks[possible] @ atlas.looks[new])[:_LOOK_ALIKES]]:
        yield int(old), Pose(), ANY_HEADING


def _extended(atlas: Atlas, edge: Edge, node: int) -> Pose:
    """Where a later node of the track lies if `edge` is right."""
    return atlas.graph.implied(edge).compose(atlas.tracked(edge.new, node))


def _agree(atlas: Atlas, earlier: Edge, later: Edge) -> bool:
    return is_near(_extended(atlas, earlier, later.new), atlas.graph.implied(later), _AGREEING)
