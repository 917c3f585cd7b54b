"""What a person looks like: a trunk and four limbs, each of them rigid."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tanav_core.geometry import Floats, Pose, transform
from tanav_core.robot import Body
from tanav_sim.world.primitives import quads
from tanav_sim.world.scene import Colour, Material, Shape, all_triangles

BODY = Body(radius=0.27, height=1.72, step=0.08)
"""The space that a person needs among the furniture."""
STRIDE = 1.0
"""Metres walked in two steps."""

_Ring = tuple[float, float, float, float]
"""An ellipse round a part: its z and x, and half its depth and width."""

_SIDES = 16
_HIP, _SHOULDER = 0.88, 1.41
_JOINTS = (
    (0.0, 0.0, 0.0),
    (0.095, _HIP, 0.28),
    (-0.095, _HIP, -0.28),
    (0.215, _SHOULDER, -0.25),
    (-0.215, _SHOULDER, 0.25),
)
"""The y and z about which each part swings, and by how many radians."""
_TRUNK: dict[str, list[_Ring]] = {
    "trousers": [(0.82, 0, 0.08, 0.15), (0.9, 0, 0.105, 0.178), (0.97, 0, 0.1, 0.165)],
    "shirt": [
        (0.95, 0, 0.11, 0.174),
        (1.09, 0, 0.1, 0.155),
        (1.3, 0.005, 0.115, 0.18),
        (1.42, 0, 0.085, 0.2),
        (1.47, 0, 0.05, 0.07),
    ],
    "skin": [
        (1.45, 0, 0.045, 0.045),
        (1.5, 0.005, 0.045, 0.045),
        (1.52, 0.025, 0.07, 0.055),
        (1.59, 0.015, 0.092, 0.074),
        (1.67, 0.012, 0.085, 0.07),
    ],
    "hair": [
        (1.54, -0.035, 0.045, 0.06),
        (1.62, -0.015, 0.085, 0.082),
        (1.67, 0.005, 0.1, 0.08),
        (1.705, 0.005, 0.07, 0.056),
        (1.72, 0.005, 0.03, 0.025),
    ],
}
_LEG: dict[str, list[_Ring]] = {
    "shoes": [(-0.88, 0.04, 0.12, 0.048), (-0.84, 0.04, 0.118, 0.048), (-0.79, 0, 0.05, 0.042)],
    "trousers": [
        (-0.8, 0, 0.052, 0.05),
        (-0.69, 0, 0.057, 0.055),
        (-0.55, -0.005, 0.065, 0.06),
        (-0.4, 0.005, 0.063, 0.062),
        (-0.1, 0, 0.088, 0.083),
        (0.04, 0, 0.075, 0.07),
    ],
}
_ARM: dict[str, list[_Ring]] = {
    "skin": [(-0.67, 0.035, 0.02, 0.012), (-0.6, 0.03, 0.042, 0.02), (-0.53, 0.025, 0.026, 0.024)],
    "shirt": [
        (-0.54, 0.025, 0.034, 0.032),
        (-0.3, -0.005, 0.045, 0.04),
        (-0.03, 0, 0.055, 0.046),
        (0.025, 0, 0.03, 0.022),
    ],
}
_PARTS = (_TRUNK, _LEG, _LEG, _ARM, _ARM)
_WARDROBE: dict[str, list[Colour]] = {
    "shirt": [(0.7, 0.07, 0.05), (0.05, 0.4, 0.35), (0.85, 0.6, 0.08), (0.8, 0.8, 0.8)],
    "trousers": [(0.04, 0.08, 0.22), (0.3, 0.23, 0.13), (0.05, 0.05, 0.06)],
    "skin": [(0.8, 0.52, 0.38), (0.26, 0.13, 0.07), (0.58, 0.35, 0.2)],
    "hair": [(0.12, 0.06, 0.02), (0.015, 0.012, 0.01), (0.4, 0.4, 0.4), (0.5, 0.33, 0.1)],
    "shoes": [(0.03, 0.02, 0.02), (0.75, 0.75, 0.72)],
}


def parts(person: int) -> list[list[Shape]]:
    """The shapes of each part of person number `person`, in the frame of the part's joint."""
    look = {name: Material(colours[person % len(colours)]) for name, colours in _WARDROBE.items()}
    return [
        [replace(_loft(rings), material=look[name]) for name, rings in part.items()]
        for part in _PARTS
    ]


def posture(pose: Pose, walked: float) -> list[Floats]:
    """The 4x4 pose of each part, `walked` metres after the person last stood at ease."""
    swing = math.sin(math.tau * walked / STRIDE)
    dip = _HIP * (1 - math.cos(swing * _JOINTS[1][2]))
    base = pose.matrix()
    return [base @ transform(0, y, z - dip, 0, swing * most, 0) for y, z, most in _JOINTS]


def outline(pose: Pose, walked: float, height: float) -> Floats:
    """(n, 2) points of the person's surface that are below `height`, seen from above."""
    placed = zip(_CORNERS, posture(pose, walked), strict=True)
    points = np.concatenate([corners @ at[:3, :3].T + at[:3, 3] for corners, at in placed])
    return np.asarray(points[points[:, 2] <= height, :2])


def _loft(rings: list[_Ring]) -> Shape:
    """A closed skin over rings that are listed from the bottom."""
    capped = np.array([(*rings[0][:2], 0, 0), *rings, (*rings[-1][:2], 0, 0)])
    z, x, depth, width = capped.T[..., None]
    turn = np.linspace(0, math.tau, _SIDES + 1)
    grid = np.stack(np.broadcast_arrays(x + depth * np.cos(turn), width * np.sin(turn), z), axis=-1)
    cells = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    corners = cells.reshape(-1, 4, 3)
    return quads(corners, np.zeros_like(corners[..., :2]))


_CORNERS = [np.unique(all_triangles(part).reshape(-1, 3), axis=0) for part in parts(0)]
