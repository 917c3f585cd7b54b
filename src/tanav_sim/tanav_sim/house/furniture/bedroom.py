"""Beds, and what stands near them."""

from __future__ import annotations

import math

from tanav_sim.house import textures
from tanav_sim.house.furniture import details, seating, storage, tables
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.style import BLACK, CHINA, STEEL, WHITE, Style


def bed(style: Style, width: float) -> Piece:
    """A made bed with its headboard to the wall."""
    piece, frame = Piece("bed", 0.5), across(width + 0.04)
    piece.legs(style.wood, frame, (0.03, 2.08), 0.14, 0.06)
    piece.box(style.wood, frame, (0.03, 2.08), (0.14, 0.32))
    headboard = style.pick((style.wood, style.cloth))
    piece.box(headboard, across(width + 0.08), (0.01, 0.09), (0.14, 1.1), 0.025)
    piece.box(WHITE, across(width), (0.08, 2.04), (0.3, 0.52), 0.04)
    piece.box(style.printed, across(width + 0.09), (0.7, 2.1), (0.27, 0.58), 0.05)
    piece.box(CHINA, across(width + 0.1), (0.62, 0.88), (0.33, 0.595), 0.05)
    piece.box(style.cloth, across(width + 0.11), (1.55, 1.95), (0.25, 0.592), 0.05)
    for x in (-width / 4, width / 4) if width > 1.3 else (0.0,):
        piece.box(CHINA, across(0.66, x), (0.1, 0.54), (0.57, 0.7), 0.055, turn=(-0.5, 0, 0))
        piece.box(style.cloth, across(0.36, x), (0.32, 0.62), (0.62, 0.72), 0.045, (-0.9, 0, 0))
    return piece


def nightstand(style: Style) -> Piece:
    """Two drawers and a lamp."""
    piece = storage.cabinet("nightstand", style, 0.42, 0.38, 0.52)
    details.drawers(piece, style.wood, across(0.38), 0.38, (0.12, 0.5), 2)
    details.table_lamp(piece, style, 0.0, 0.19, 0.52)
    return piece


def desk_set(style: Style) -> list[Piece]:
    """A desk with a laptop and books, and its chair."""
    desk = tables.legged("desk", style, across(1.1), (0.01, 0.57), 0.74)
    desk.box(STEEL, across(0.33), (0.22, 0.45), (0.74, 0.755))
    desk.trim(BLACK, across(0.29), (0.25, 0.37), (0.755, 0.757))
    desk.box(BLACK, across(0.33), (0.21, 0.22), (0.74, 0.96))
    desk.trim(style.picture(textures.landscape), across(0.3), (0.22, 0.222), (0.765, 0.945))
    details.books(desk, style, (0.3, 0.5), (0.05, 0.24), 0.74)
    return [desk, seating.chair(style).at(0.0, 0.56, math.pi + style.rng.uniform(-0.2, 0.2))]
