"""Where in the map the drives are lacking, and where the place network is unsure."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from tanav_core.exploration.explorer import COVER
from tanav_core.geometry import Bools, Floats, Ints
from tanav_core.maps import OccupancyMap
from tanav_core.robot import Spec

ROOM_NEEDED = 0.33
"""Metres from any obstacle at which floor counts as drivable."""
SMALLEST_GAP = 0.25
"""Square metres."""
PATCH = 1.0
"""The side of the squares by which probes are counted."""
LEAST_PROBES = 5
WEAK = 0.7
ALIKE = 0.1
LISTED = 5


class Probes(NamedTuple):
    """Test pictures: where each was taken, and whether it was placed right with confidence.

    `rivals` is the likeliest distant place for each, and `doubts` the probability of thereabouts.
    """

    points: Floats
    right: Bools
    rivals: Floats
    doubts: Floats


class Spot(Spec):
    """A position, in metres."""

    x: float
    y: float

    def __str__(self) -> str:
        return f"({self.x:.1f}, {self.y:.1f})"


class Gap(Spec):
    """Square metres of floor that no drive came near."""

    at: Spot
    area: float


class WeakSpot(Spec):
    """A patch, and the share of its probes that were recognised."""

    at: Spot
    recognised: float


class LookAlike(Spec):
    """A patch, and the mean probability with which it was taken for `other`."""

    at: Spot
    other: Spot
    probability: float


class Findings(Spec):
    """The content of `report.json`, each list worst first. Without a map there is no coverage."""

    coverage: float | None
    gaps: list[Gap]
    weak_spots: list[WeakSpot]
    look_alikes: list[LookAlike]

    def advice(self) -> list[str]:
        """Where to drive more, and why."""
        lines = [
            f"Drive to {gap.at}: {gap.area:.1f} square metres there were never driven near."
            for gap in self.gaps[:LISTED]
        ]
        lines += [
            f"Drive more round {spot.at}: {spot.recognised:.0%} of the test pictures there "
            "are recognised."
            for spot in self.weak_spots[:LISTED]
        ]
        return lines + [
            f"{pair.at} looks like {pair.other}: drive more at both, or put up something that "
            "tells them apart."
            for pair in self.look_alikes[:LISTED]
        ]


class Coverage(NamedTuple):
    """Cells of a map: those that the robot could drive to, and those of them that it missed."""

    drivable: Bools
    missed: Bools


def cover(grid: OccupancyMap, trail: Floats) -> Coverage:
    """What the (n, 2) points of `trail` leave out."""
    roomy = grid.free & (ndimage.distance_transform_edt(grid.free, grid.resolution) > ROOM_NEEDED)
    rows, columns = grid.index(trail)
    parts, _ = ndimage.label(roomy, np.ones((3, 3)))
    drivable = roomy & np.isin(parts, parts[rows, columns])
    untrodden = np.ones_like(roomy)
    untrodden[rows, columns] = False
    remote = ndimage.distance_transform_edt(untrodden, grid.resolution) > COVER
    return Coverage(drivable, drivable & remote)


def examine(
    grid: OccupancyMap | None, coverage: Coverage | None, probes: Probes | None
) -> Findings:
    """All that can be said from what there is."""
    share, gaps = None, []
    if grid and coverage:
        share = round(1 - float(coverage.missed.sum() / max(coverage.drivable.sum(), 1)), 4)
        gaps = _gaps(grid, coverage.missed)
    return Findings(
        coverage=share,
        gaps=gaps,
        weak_spots=_weak_spots(probes) if probes else [],
        look_alikes=_look_alikes(probes) if probes else [],
    )


def _gaps(grid: OccupancyMap, missed: Bools) -> list[Gap]:
    parts, count = ndimage.label(missed)
    areas = np.bincount(parts.ravel(), minlength=count + 1)[1:] * grid.resolution**2
    large = np.argsort(-areas)[: np.sum(areas >= SMALLEST_GAP)]
    if not len(large):
        return []
    cells = np.array(
        ndimage.maximum_position(ndimage.distance_transform_edt(missed), parts, large + 1)
    )
    points = grid.point(cells)
    return [Gap(at=_spot(p), area=round(areas[k], 2)) for p, k in zip(points, large, strict=True)]


def _patches(points: Floats) -> list[Ints]:
    """The rows in each patch that has enough of them."""
    _, patch = np.unique(points // PATCH, axis=0, return_inverse=True)
    order = np.argsort(patch.ravel(), kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(patch.ravel()[order])) + 1)
    return [rows for rows in groups if len(rows) >= LEAST_PROBES]


def _weak_spots(probes: Probes) -> list[WeakSpot]:
    spots = [
        WeakSpot(at=_spot(probes.points[rows].mean(axis=0)), recognised=round(share, 2))
        for rows in _patches(probes.points)
        if (share := float(probes.right[rows].mean())) < WEAK
    ]
    return sorted(spots, key=lambda spot: spot.recognised)


def _look_alikes(probes: Probes) -> list[LookAlike]:
    """A patch must be taken for one other place again and again, not once."""
    pairs = []
    for rows in _patches(probes.points):
        rivals, doubts = probes.rivals[rows], probes.doubts[rows]
        near = cKDTree(rivals).query_ball_point(rivals, PATCH)
        steady = np.array([doubts[group].sum() - doubts[group].max() for group in near]) / len(rows)
        if steady.max() >= ALIKE:
            at, other = _spot(probes.points[rows].mean(axis=0)), _spot(rivals[steady.argmax()])
            pairs.append(LookAlike(at=at, other=other, probability=round(steady.max(), 2)))
    return sorted(pairs, key=lambda pair: -pair.probability)


def _spot(point: Floats) -> Spot:
    x, y = np.round(point, 2).tolist()
    return Spot(x=x, y=y)
