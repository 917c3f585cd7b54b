"""Where a piece of furniture can stand."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tanav_core.geometry import Bools, Floats, Pose
from tanav_core.robot import Body
from tanav_sim.floor import Floor
from tanav_sim.furniture.pieces import STEP, Piece, corners_by_model
from tanav_sim.world.scene import World

SILL, LINTEL = 1.0, 2.0
"""A piece below the first height fits under windows and pictures; none meets what is above both."""
WALL_GAP = 1.6
"""Cells between a piece's back and the wall."""
FRONT = 0.4
"""Metres left free before a piece that stands against a wall."""
PASSAGES = 0.45, 0.6, 0.75
"""A way that was this wide stays so, or there is another close by."""
_NOOK = 0.25
"""Square metres that may be cut off from the middle of a body."""
_CLOSE_BY = 1.5
_NEAR_WALL = 0.25
_SPACING = 0.04
_WALL_SHARE = 0.9


class Space:
    """A world without its furniture. Its walls are the tallest things that stand on the floor."""

    def __init__(self, world: World, pieces: Sequence[Piece]) -> None:
        loose = {name for piece in pieces for name in piece.models}
        fixed = World(
            collisions=[s for s in world.visuals + world.collisions if s.model not in loose]
        )
        heights = {name: corners[:, 2] for name, corners in corners_by_model(fixed).items()}
        tops = {name: z.max() for name, z in heights.items() if z.min() < STEP}
        least = _WALL_SHARE * max(tops.values(), default=0.0)
        shell = {name for name, top in tops.items() if not STEP < top < least}
        walls = World(collisions=[s for s in fixed.collisions if s.model in shell])
        self._low, self._high, self._walls = (
            Floor(part, Body(radius=STEP, height=height, step=STEP))
            for part, height in ((fixed, SILL), (fixed, LINTEL), (walls, SILL))
        )

    def backs_on_wall(self, piece: Piece) -> bool:
        """Whether a wall runs along the piece's side towards -x."""
        back = piece.pose.apply(np.array([[-0.5, y] for y in (-0.45, 0, 0.45)]) * _size(piece))
        behind = piece.pose.apply(np.array([-_NEAR_WALL, 0.0])) - piece.pose[:2]
        return all(self._walls.wall_between(point, point + behind) for point in back)

    def pushed_back(self, piece: Piece, most: float) -> Piece:
        """The piece slid along -x until its back is at a wall, or for `most` metres."""
        slid = 0.0
        while slid < most:
            x, y, _ = piece.pose.compose(Pose(-slid - piece.depth / 2))
            if (room := self._walls.clearance(x, y) - WALL_GAP * self._low.resolution) < 1e-3:
                break
            slid += room
        return piece.at(piece.pose.compose(Pose(-min(slid, most))))

    def same_room(self, piece: Piece, before: Piece) -> bool:
        """Whether no wall lies between the old place and any corner of the new."""
        return not any(self._walls.wall_between(before.pose, point) for point in piece.outline())

    def is_free(self, piece: Piece, others: Sequence[Piece]) -> bool:
        """Whether the piece meets nothing."""
        axes = (np.linspace(-s / 2, s / 2, math.ceil(s / _SPACING) + 1) for s in _size(piece))
        points = piece.pose.apply(np.stack(np.meshgrid(*axes), axis=-1))
        floor = self._low if piece.height <= SILL else self._high
        if floor.clearances_at(points).min() < floor.resolution:
            return False
        return not any(_overlap(piece, other) for other in others)

    def leaves_ways(self, piece: Piece, others: Sequence[Piece]) -> bool:
        """Whether all that was connected round the piece still is, nooks aside."""
        floor = self._low
        reach = math.hypot(*_size(piece)) / 2 + _CLOSE_BY
        offsets = np.arange(-reach, reach, floor.resolution)
        points = np.stack(np.meshgrid(offsets, offsets), axis=-1) + piece.pose[:2]
        before = np.minimum(
            floor.clearances_at(points), _clearances(others, points, floor.resolution)
        )
        after = np.minimum(before, _clearances([piece], points, floor.resolution))
        nook = _NOOK / floor.resolution**2
        return not any(_is_split(before > w / 2, after > w / 2, nook) for w in PASSAGES)


def _size(piece: Piece) -> Floats:
    return np.array([piece.depth, piece.width])


def _overlap(first: Piece, second: Piece) -> bool:
    if first.pose.distance(second.pose) > (_size(first).sum() + _size(second).sum()) / 2:
        return False
    outlines = (piece.outline().astype(np.float32) for piece in (first, second))
    return cv2.intersectConvexConvex(next(outlines), next(outlines))[0] > 0


def _clearances(pieces: Sequence[Piece], points: Floats, resolution: float) -> Floats:
    """Metres from each of a raster's (h, w, 2) points to the nearest piece."""
    free = np.ones(points.shape[:2], np.uint8)
    for piece in pieces:
        cells = np.round((piece.outline() - points[0, 0]) / resolution).astype(np.int32)
        cv2.fillConvexPoly(free, cells, (0,))
    return np.asarray(cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) * resolution)


def _is_split(before: Bools, after: Bools, nook: float) -> bool:
    """Whether one region became two, each of which is large or leads out of the raster."""
    _, old = cv2.connectedComponents(before.astype(np.uint8))
    _, new = cv2.connectedComponents(after.astype(np.uint8))
    labels, firsts, sizes = np.unique(new, return_index=True, return_counts=True)
    rim = np.concatenate([new[0], new[-1], new[:, 0], new[:, -1]])
    parents = old.ravel()[firsts[(labels > 0) & ((sizes > nook) | np.isin(labels, rim))]]
    return len(set(parents.tolist())) < len(parents)
