"""Tables: wide tops on thin legs or a single stem, which a low laser mostly misses."""

from __future__ import annotations

import math

from tanav_sim.house.furniture import details
from tanav_sim.house.furniture.seating import chair
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.plan import CEILING, Span
from tanav_sim.house.style import BLACK, CHINA, SHADE, Style, plain


def legged(name: str, style: Style, x: Span, y: Span, height: float) -> Piece:
    """A rectangular top with an apron, on four legs."""
    piece = Piece(name)
    inner_x, inner_y = (x[0] + 0.04, x[1] - 0.04), (y[0] + 0.04, y[1] - 0.04)
    piece.box(style.wood, x, y, (height - 0.035, height))
    piece.box(style.wood, inner_x, inner_y, (height - 0.09, height - 0.035))
    piece.legs(style.wood, inner_x, inner_y, height - 0.09, 0.045)
    return piece


def _pedestal(name: str, style: Style, radius: float, height: float) -> Piece:
    piece = Piece(name)
    piece.cylinder(BLACK, 0, 0, (0.0, 0.025), radius * 0.55)
    piece.cylinder(BLACK, 0, 0, (0.025, height - 0.03), 0.03)
    piece.cylinder(style.wood, 0, 0, (height - 0.03, height), radius)
    return piece


def coffee_table(style: Style) -> Piece:
    """A low table with books and a vase."""
    piece = legged("coffee_table", style, across(style.rng.uniform(0.9, 1.15)), across(0.56), 0.43)
    piece.box(plain(style.main), (-0.35, -0.08), (-0.1, 0.1), (0.43, 0.46), turn=(0, 0, 0.3))
    piece.box(CHINA, (-0.32, -0.1), (-0.08, 0.08), (0.46, 0.48))
    details.vase(piece, style, 0.22, 0.0, 0.43)
    return piece


def side_table(style: Style) -> Piece:
    """A small pedestal table with a lamp."""
    piece = _pedestal("pedestal_table", style, 0.28, 0.58)
    details.table_lamp(piece, style, 0.0, 0.0, 0.58)
    return piece


def console(style: Style) -> Piece:
    """A narrow table for a hallway."""
    piece = legged("console_table", style, across(0.9), (0.01, 0.31), 0.8)
    details.table_lamp(piece, style, -0.25, 0.16, 0.8)
    details.vase(piece, style, 0.22, 0.19, 0.8)
    return piece


def dining_set(style: Style) -> list[Piece]:
    """A laid table for four or six round the origin, with a lamp above."""
    length = style.rng.uniform(1.3, 1.8)
    table = legged("dining_table", style, across(length), across(0.88), 0.75)
    details.fruit_bowl(table, 0.0, 0.0, 0.75)
    lamp = Piece("pendant_lamp")
    lamp.cylinder(BLACK, 0, 0, (1.98, CEILING), 0.008)
    lamp.cylinder(plain(style.accent), 0, 0, (1.78, 1.98), 0.24, taper=0.25)
    lamp.cylinder(SHADE, 0, 0, (1.775, 1.78), 0.22)
    group = [table, lamp]
    for x in (-0.52, 0.0, 0.52) if length > 1.68 else (-0.3, 0.3):
        for side in (-1, 1):
            table.cylinder(CHINA, x, side * 0.28, (0.75, 0.768), 0.1, taper=1.2)
            askew, out = style.rng.uniform(-0.08, 0.08), style.rng.uniform(0.38, 0.48)
            group.append(chair(style).at(x, side * out, askew + (side > 0) * math.pi))
    return group


def breakfast_set(style: Style) -> list[Piece]:
    """A round pedestal table between two chairs, along a wall."""
    table = _pedestal("pedestal_table", style, 0.36, 0.74)
    details.vase(table, style, 0.0, 0.0, 0.74)
    chairs = [chair(style).at(side * 0.42, 0.4, side * math.pi / 2) for side in (-1, 1)]
    return [table.at(0.0, 0.4), *chairs]
