"""Triangles for parts, and the OBJ and MTL text of a piece."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from tanav_core.geometry import Floats, Ints
from tanav_sim.house.parts import UPRIGHT, Part
from tanav_sim.house.textures import Material

_FACES = np.array(
    [
        [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, -1, 0], [0, 0, 1], [-1, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[-1, 0, 0], [0, 1, 0], [0, 0, -1]],
    ],
    dtype=float,
)
"""Right, up and outward for each face of a box."""


class Mesh(NamedTuple):
    """Vertices with unit normals and texture coordinates, and triangles wound anticlockwise."""

    points: Floats
    normals: Floats
    uv: Floats
    triangles: Ints


def mesh(part: Part) -> Mesh:
    """The surface of `part` in its piece's frame."""
    points, normals, uv, triangles = _box(part) if part.shape == "box" else _lathed(part)
    if part.turn != UPRIGHT:
        points, normals = points @ part.rotation.T, normals @ part.rotation.T
    return Mesh(points + part.centre, normals, uv, triangles)


@cache
def _grids(count: int, rows: int, columns: int) -> Ints:
    """Triangles over `count` grids of vertices, each stored row by row from the bottom left."""
    corners = np.arange(count * rows * columns).reshape(count, rows, columns)[:, :-1, :-1]
    pairs: Ints = corners.reshape(-1, 1) + np.array([0, 1, columns + 1, 0, columns + 1, columns])
    return pairs.reshape(-1, 3)


@cache
def _cube(steps: tuple[float, ...]) -> tuple[Floats, Floats]:
    """A grid on each face of the cube of half-side 1, and each vertex's right, up and outward."""
    grid = np.array([(right, up, 1.0) for up in steps for right in steps])
    return (grid @ _FACES).reshape(-1, 3), np.repeat(_FACES, len(grid), axis=0)


def _box(part: Part) -> Mesh:
    half = np.array(part.size) / 2
    steps = (-1.0, -0.5, 0.5, 1.0) if part.rounding else (-1.0, 1.0)
    cube, axes = _cube(steps)
    normals = axes[:, 2]
    if part.rounding:
        normals = np.trunc(cube) / np.linalg.norm(np.trunc(cube), axis=1, keepdims=True)
    points = np.sign(cube) * (half - part.rounding) + normals * part.rounding
    repeat = part.material.repeat
    spread = (points + part.centre) / repeat if repeat else points / half / 2
    uv = np.einsum("nij,nj->ni", axes[:, :2], spread) + 0.5
    return Mesh(points, normals, uv, _grids(6, len(steps), len(steps)))


def _lathed(part: Part) -> Mesh:
    """A cylinder or ball: a profile of (radius, height, normal's two parts) turned about z."""
    sides = 24 if part.size[0] > 0.3 else 14 if part.size[0] > 0.1 else 8
    if part.shape == "ball":
        sides = min(sides, 8)
        angles = np.linspace(-math.pi / 2, math.pi / 2, 5)
        profile = np.column_stack([np.cos(angles), np.sin(angles)] * 2)
    else:
        top, slope = part.taper, (1 - part.taper) / 2
        bottom_cap, top_cap = [(0, -1, 0, -1), (1, -1, 0, -1)], [(top, 1, 0, 1), (0, 1, 0, 1)]
        profile = np.array([*bottom_cap, (1, -1, 1, slope), (top, 1, 1, slope), *top_cap])
    around = np.linspace(0, math.tau, sides + 1)
    ring = np.column_stack([np.cos(around), np.sin(around), np.ones(sides + 1)])
    half = np.array(part.size) / 2
    points = (profile[:, None, [0, 0, 1]] * ring * half).reshape(-1, 3)
    normals = (profile[:, None, [2, 2, 3]] * ring / half).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    triangles = _grids(1, len(profile), sides + 1)
    corners = points[triangles]
    has_area = (np.abs(corners - corners[:, [1, 2, 0]]).sum(axis=2) > 1e-9).all(axis=1)
    uv = (points[:, :2] + points[:, 2:] * (0, 1)) / (part.material.repeat or 1.0)
    return Mesh(points, normals, uv, triangles[has_area])


def obj_text(parts: list[Part], names: Mapping[Material, str], library: str) -> str:
    """An OBJ file with one group for each material, whose MTL file is called `library`."""
    text, count = [f"mtllib {library}\n"], 1
    for material in dict.fromkeys(part.material for part in parts):
        meshes = [mesh(part) for part in parts if part.material == material]
        triangles = []
        for each in meshes:
            triangles.append(each.triangles + count)
            count += len(each.points)
        text += [
            f"o {names[material]}\n",
            _lines("v %.4f %.4f %.4f\n", np.vstack([each.points for each in meshes])),
            _lines("vn %.3f %.3f %.3f\n", np.vstack([each.normals for each in meshes])),
            _lines("vt %.4f %.4f\n", np.vstack([each.uv for each in meshes])),
            f"usemtl {names[material]}\n",
            _lines("f %d/%d/%d %d/%d/%d %d/%d/%d\n", np.vstack(triangles).repeat(3, axis=1)),
        ]
    return "".join(text)


def _lines(line: str, rows: Floats | Ints) -> str:
    return line * len(rows) % tuple(rows.ravel().tolist())


def mtl_text(parts: list[Part], names: Mapping[Material, str]) -> str:
    """The MTL file for `parts`; a patterned material's texture is its name with `.png`.

    Plain colours are written as linear light, which is how both simulators take them.
    """
    text = []
    for material in dict.fromkeys(part.material for part in parts):
        colour = (255, 255, 255) if material.pattern else material.colours[0]
        rgb = " ".join(f"{(channel / 255) ** 2.2:.4f}" for channel in colour)
        text.append(f"newmtl {names[material]}\nKa {rgb}\nKd {rgb}\nKs 0 0 0\n")
        if material.pattern:
            text.append(f"map_Kd {names[material]}.png\n")
    return "".join(text)
