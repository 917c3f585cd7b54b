"""SDF's simple shapes as textured triangles, centred on the origin."""

from __future__ import annotations

import math
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from tanav_core.errors import InputError
from tanav_core.geometry import Floats
from tanav_sim.world.markup import number, numbers
from tanav_sim.world.scene import Shape

SEGMENTS = 48
SQUARE: Floats = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])

_X, _Y, _Z = np.eye(3)
_BOX_FACES = ((_Y, _Z), (-_Y, _Z), (-_X, _Z), (_X, _Z), (_X, _Y), (_X, -_Y))


def primitive(element: Element) -> Shape | None:
    """The shape that a child of <geometry> describes, if it is a simple one."""
    radius, half = number(element, "radius", 1.0), number(element, "length", 1.0) / 2
    match element.tag:
        case "box":
            return box(*numbers(element, "size", 1, 1, 1))
        case "plane":
            return _plane(numbers(element, "normal", 0, 0, 1), numbers(element, "size", 1, 1))
        case "cylinder":
            return _revolve(np.array([[0, -half], [radius, -half], [radius, half], [0, half]]))
        case "cone":
            return _revolve(np.array([[0, -half], [radius, -half], [0, half]]))
        case "sphere":
            return _capsule(radius, 0.0)
        case "capsule":
            return _capsule(radius, half)
        case "ellipsoid":
            return _capsule(1.0, 0.0).moved(np.diag([*numbers(element, "radii", 1, 1, 1), 1.0]))
    return None


def quads(corners: Floats, uv: Floats) -> Shape:
    """The shape of (n, 4, 3) anticlockwise corners with their (n, 4, 2) texture coordinates."""
    halves = [0, 1, 2, 0, 2, 3]
    return Shape(corners[:, halves].reshape(-1, 3, 3), uv[:, halves].reshape(-1, 3, 2))


def box(x: float, y: float, z: float) -> Shape:
    """A box of the given size that shows the whole texture on each face, upright on the sides."""
    faces = [(SQUARE - 0.5) @ np.array(axes) + np.cross(*axes) / 2 for axes in _BOX_FACES]
    return quads(np.array(faces) * np.abs([x, y, z]), np.array([SQUARE] * len(faces)))


def _plane(normal: tuple[float, ...], size: tuple[float, ...]) -> Shape:
    if math.hypot(*normal) < 1e-9:
        raise InputError("A plane's <normal> must not be 0 0 0.")
    flat = np.column_stack([(SQUARE - 0.5) * size, np.zeros(4)])
    turn = Rotation.align_vectors([normal], [_Z])[0]
    return quads(turn.apply(flat)[None], SQUARE[None])


def _capsule(radius: float, half_length: float) -> Shape:
    latitude = np.linspace(0, math.pi / 2, SEGMENTS // 4 + 1)
    top = np.column_stack([radius * np.cos(latitude), radius * np.sin(latitude) + half_length])
    return _revolve(np.concatenate([top[::-1] * [1, -1], top]))


def _revolve(profile: Floats) -> Shape:
    """Turn (radius, z) points, listed from the bottom, round the z axis."""
    turn = np.linspace(0, 1, SEGMENTS + 1)
    radius, z = profile[:, :1], profile[:, 1:]
    x, y = radius * np.cos(math.tau * turn), radius * np.sin(math.tau * turn)
    height = (z - z.min()) / max(float(np.ptp(z)), 1e-9)
    grid = np.stack(np.broadcast_arrays(x, y, z, turn, height), axis=-1)
    cells = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    corners = cells.reshape(-1, 4, 5)
    return quads(corners[..., :3], corners[..., 3:])
