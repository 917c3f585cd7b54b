"""Sanitary ware and towels."""

from __future__ import annotations

from tanav_sim.house import textures
from tanav_sim.house.furniture import details
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.style import BLACK, CHINA, CHROME, SHADE, STEEL, WATER, WHITE, Style, plain
from tanav_sim.house.textures import Material

_MIRROR = Material(((205, 224, 232),), textures.sheen)


def toilet() -> Piece:
    """A toilet with its lid up, and a roll of paper beside it."""
    piece = Piece("toilet", 0.55, 0.12)
    piece.box(CHINA, across(0.24), (0.04, 0.45), (0.0, 0.39), 0.04)
    piece.cylinder(CHINA, 0.0, 0.45, (0.0, 0.16), 0.125)
    piece.cylinder(CHINA, 0.0, 0.45, (0.16, 0.39), 0.125, taper=1.55)
    piece.cylinder(WHITE, 0.0, 0.45, (0.39, 0.42), 0.205)
    piece.cylinder(STEEL, 0.0, 0.45, (0.42, 0.422), 0.135)
    piece.cylinder(WATER, 0.0, 0.43, (0.422, 0.424), 0.085)
    piece.cylinder(WHITE, 0.0, 0.225, across(0.025, 0.61), 0.19, turn=details.FACING)
    piece.box(CHINA, across(0.4), (0.01, 0.2), (0.38, 0.8), 0.025)
    piece.box(CHINA, across(0.42), (0.0, 0.21), (0.8, 0.835), 0.012)
    piece.cylinder(CHROME, 0.0, 0.1, (0.835, 0.845), 0.025)
    piece.box(CHROME, (0.28, 0.44), (0.0, 0.08), (0.69, 0.71))
    piece.cylinder(WHITE, 0.36, 0.07, across(0.11, 0.7), 0.055, turn=(0.0, 1.5708, 0.0))
    return piece


def basin(style: Style) -> Piece:
    """A basin hung on the wall, with nothing under it at laser height, and a mirror."""
    piece = Piece("basin", 0.6, 0.1)
    piece.box(CHINA, across(0.58), (0.0, 0.45), (0.68, 0.78), 0.04)
    details.tub(piece, CHINA, across(0.6), (0.08, 0.46), (0.74, 0.85), 0.03)
    piece.box(CHINA, across(0.6), (0.0, 0.08), (0.74, 0.85))
    piece.trim(WATER, across(0.54), (0.11, 0.43), (0.78, 0.785))
    piece.cylinder(CHROME, 0.0, 0.2, (0.48, 0.68), 0.022)
    piece.box(CHROME, across(0.035), (0.0, 0.2), (0.5, 0.535))
    details.tap(piece, 0.0, 0.05, (0.85, 0.98))
    piece.cylinder(plain(style.main), 0.22, 0.05, (0.85, 0.97), 0.03)
    piece.box(style.wood, across(0.62), (0.0, 0.025), (1.1, 1.88))
    piece.trim(_MIRROR, across(0.56), (0.025, 0.028), (1.13, 1.85))
    piece.box(SHADE, across(0.45), (0.0, 0.07), (1.93, 1.98))
    return piece


def bath(style: Style) -> Piece:
    """A bath along the wall, with a shower over it and a towel on its rim."""
    piece = Piece("bath", 0.3)
    details.tub(piece, CHINA, across(1.66), (0.0, 0.72), (0.0, 0.53), 0.05)
    details.tub(piece, CHINA, across(1.7), (0.0, 0.75), (0.53, 0.57), 0.09)
    piece.box(WATER, across(1.56), (0.05, 0.67), (0.0, 0.4))
    piece.box(style.upholstery, (-0.55, -0.2), (0.645, 0.765), (0.25, 0.585), 0.015)
    details.tap(piece, 0.5, 0.045, (0.57, 0.72))
    _shower_head(piece, 0.5)
    for x, colour in ((-0.72, style.main), (-0.63, style.accent)):
        piece.cylinder(plain(colour), x, 0.045, (0.57, 0.74), 0.028)
    return piece


def shower(style: Style) -> Piece:
    """A tray with a rail round it and a curtain drawn half back."""
    piece = Piece("shower", 0.6)
    details.tub(piece, CHINA, across(0.9), (0.0, 0.9), (0.0, 0.12), 0.05)
    piece.box(WHITE, across(0.8), (0.05, 0.85), (0.0, 0.07))
    piece.cylinder(BLACK, 0.0, 0.45, (0.07, 0.073), 0.04)
    piece.box(style.tiling, across(0.9), (0.0, 0.012), (0.12, 2.1))
    details.tub(piece, CHROME, across(0.9), (0.0, 0.9), (2.0, 2.02), 0.02)
    for fold in range(6):
        piece.cylinder(style.upholstery, 0.41 - 0.06 * fold, 0.86, (0.16, 2.0), 0.038)
    _shower_head(piece, 0.0)
    return piece


def _shower_head(piece: Piece, x: float) -> None:
    piece.cylinder(CHROME, x, 0.04, (1.05, 1.95), 0.013)
    piece.box(CHROME, across(0.24, x), (0.0, 0.07), (1.02, 1.07))
    piece.box(CHROME, across(0.024, x), (0.0, 0.32), (1.94, 1.964))
    piece.cylinder(CHROME, x, 0.3, (1.9, 1.94), 0.1, taper=0.6)


def towels(style: Style) -> Piece:
    """Two towels on a rail."""
    piece = Piece("towels", 0.2)
    piece.box(CHROME, across(0.7), (0.0, 0.07), (1.27, 1.29))
    piece.box(style.upholstery, (-0.31, -0.01), (0.035, 0.09), (0.65, 1.31), 0.02)
    piece.box(style.cloth, (0.02, 0.31), (0.035, 0.09), (0.8, 1.31), 0.02)
    return piece
