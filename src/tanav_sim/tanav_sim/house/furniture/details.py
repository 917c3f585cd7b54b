"""Small things that several pieces share: doors, handles, books, lamps, leaves and crockery."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from tanav_sim.house.parts import Part, Piece, Triple, across
from tanav_sim.house.plan import Span
from tanav_sim.house.style import BLACK, BOLD, CHINA, CHROME, CREAM, GREENS, SHADE, Style, plain
from tanav_sim.house.textures import Material

FACING: Triple = (math.pi / 2, 0.0, 0.0)
"""Turns a cylinder's axis to run from back to front."""


def _divide(span: Span, count: int) -> list[Span]:
    """`count` equal stretches of `span`, with a shadow gap round each."""
    edges = np.linspace(*span, count + 1).tolist()
    return [(low + 0.006, high - 0.006) for low, high in pairwise(edges)]


def _shadow(piece: Piece, x: Span, front: float, z: Span) -> None:
    piece.trim(BLACK, _divide(x, 1)[0], (front, front + 0.002), _divide(z, 1)[0])


def doors(piece: Piece, finish: Material, x: Span, front: float, z: Span, count: int) -> None:
    """Cupboard doors on the face y = `front`, with handles as near hand height as they can be."""
    _shadow(piece, x, front, z)
    grip = across(0.14, min(max(1.05, z[0] + 0.12), z[1] - 0.12))
    for index, leaf in enumerate(_divide(x, count)):
        piece.trim(finish, leaf, (front, front + 0.009), _divide(z, 1)[0])
        edge = leaf[0] + 0.04 if index % 2 else leaf[1] - 0.04
        piece.box(CHROME, across(0.018, edge), (front, front + 0.03), grip)


def drawers(piece: Piece, finish: Material, x: Span, front: float, z: Span, count: int) -> None:
    """A stack of drawers on the face y = `front`."""
    _shadow(piece, x, front, z)
    for level in _divide(z, count):
        piece.trim(finish, _divide(x, 1)[0], (front, front + 0.009), level)
        grip = across(0.018, sum(level) / 2)
        piece.box(CHROME, across(0.16, sum(x) / 2), (front, front + 0.03), grip)


def books(piece: Piece, style: Style, x: Span, y: Span, z: float) -> None:
    """A row of books standing at height `z`."""
    count = round((x[1] - x[0]) / 0.042)
    edges = np.linspace(*x, count + 1)
    edges[1:-1] += style.rng.uniform(-0.01, 0.01, count - 1)
    for left, right in pairwise(edges.tolist()):
        cover = plain(style.pick((*BOLD[:5], CREAM)))
        piece.box(cover, (left, right - 0.003), y, (z, z + style.rng.uniform(0.195, 0.27)))


def table_lamp(piece: Piece, style: Style, x: float, y: float, z: float) -> None:
    """A lamp with a china foot."""
    piece.cylinder(plain(style.accent), x, y, (z, z + 0.2), 0.065, taper=0.35)
    piece.cylinder(SHADE, x, y, (z + 0.2, z + 0.39), 0.135, taper=0.65)


def foliage(piece: Piece, style: Style, foot: Triple, height: float, count: int) -> None:
    """A stem that rises from `foot`, with leaves spiralling up it."""
    x, y, z = foot
    length = min(0.26, height * 0.8)
    piece.cylinder(GREENS[1], x, y, (z, z + height - length), 0.01)
    for index in range(count):
        share, yaw = index / (count - 1), 2.4 * index
        lean = 1.25 - 0.85 * share + style.rng.uniform(-0.25, 0.15)
        out, up = math.sin(lean) * length / 2, math.cos(lean) * length / 2
        stalk = z + (height - length) * (0.15 + 0.85 * share)
        centre = x + out * math.cos(yaw), y + out * math.sin(yaw), stalk + up
        size = 0.008, length * 0.36, length
        piece.parts.append(Part("ball", style.pick(GREENS), centre, size, (0.0, lean, yaw)))


def vase(piece: Piece, style: Style, x: float, y: float, z: float) -> None:
    """A vase of greenery."""
    piece.cylinder(plain(style.accent), x, y, (z, z + 0.17), 0.06, taper=0.7)
    foliage(piece, style, (x, y, z + 0.15), 0.22, 6)


def fruit_bowl(piece: Piece, x: float, y: float, z: float) -> None:
    """A bowl with an orange and two apples."""
    piece.cylinder(CHINA, x, y, (z, z + 0.06), 0.08, taper=1.6)
    for index, colour in enumerate(((235, 140, 30), (190, 45, 40), (150, 185, 60))):
        centre = x + 0.05 * math.cos(2.1 * index), y + 0.05 * math.sin(2.1 * index), z + 0.08
        piece.ball(plain(colour), centre, 0.042)


def tap(piece: Piece, x: float, y: float, z: Span) -> None:
    """A mixer tap whose spout reaches forward."""
    piece.cylinder(CHROME, x, y, z, 0.016)
    piece.box(CHROME, across(0.028, x), (y - 0.016, y + 0.16), (z[1] - 0.005, z[1] + 0.02))
    piece.box(CHROME, across(0.15, x), across(0.03, y), (z[0] + 0.03, z[0] + 0.055))


def tub(piece: Piece, finish: Material, x: Span, y: Span, z: Span, rim: float) -> None:
    """Four walls, `rim` thick, round an open top."""
    inner = x[0] + rim, x[1] - rim
    for end in ((x[0], inner[0]), (inner[1], x[1])):
        piece.box(finish, end, y, z)
    for side in ((y[0], y[0] + rim), (y[1] - rim, y[1])):
        piece.box(finish, inner, side, z)
