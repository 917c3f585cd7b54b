"""Windows, the front door, and what makes a room lived in."""

from __future__ import annotations

from tanav_sim.house import textures
from tanav_sim.house.furniture import details
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.plan import CEILING
from tanav_sim.house.style import (
    BLACK,
    BOLD,
    CHINA,
    CHROME,
    CREAM,
    GREENS,
    SHADE,
    SOIL,
    WHITE,
    Style,
    mix,
    plain,
)
from tanav_sim.house.textures import Material


def window(style: Style, width: float) -> Piece:
    """A framed view of a garden, with a blind in kitchens and bathrooms and else curtains."""
    piece, low, high = Piece("window", 0.35, 0.05), 1.0, 2.15
    view = style.picture(textures.garden)._replace(colours=GREENS[2].colours)
    piece.trim(view, across(width), (0.0, 0.005), (low, high))
    panes = round(width / 0.55)
    for index in range(panes + 1):
        piece.box(CHINA, across(0.05, width * (index / panes - 0.5)), (0.0, 0.04), (low, high))
    piece.box(CHINA, across(width), (0.0, 0.03), across(0.03, 1.8))
    piece.box(CHINA, across(width + 0.05), (0.0, 0.04), (high, high + 0.05))
    piece.box(CHINA, across(width + 0.12), (0.0, 0.08), (low - 0.04, low))
    if style.kind in ("kitchen", "bathroom"):
        piece.box(style.printed, across(width + 0.08), (0.04, 0.06), (high - 0.2, high + 0.08))
        return piece
    piece.box(BLACK, across(width + 0.56), (0.0, 0.08), (2.27, 2.29))
    for side in (-1, 1):
        for fold in range(4):
            x = side * (width / 2 + 0.02 + 0.065 * fold)
            piece.cylinder(style.cloth, x, 0.07, (low - 0.05, 2.27), 0.042)
    return piece


def front_door(style: Style) -> Piece:
    """A shut, panelled door."""
    piece = Piece("front_door", 0.85)
    piece.box(WHITE, across(1.08), (0.0, 0.02), (0.0, 2.13))
    piece.box(plain(style.main), across(0.92), (0.02, 0.03), (0.005, 2.05))
    panel = plain(mix(style.main, (0, 0, 0), 0.22))
    for x in (-0.19, 0.19):
        for z in ((0.2, 0.85), (1.1, 1.85)):
            piece.trim(panel, across(0.26, x), (0.03, 0.036), z)
    piece.trim(CHROME, across(0.26), (0.03, 0.038), (0.94, 1.0))
    piece.box(CHROME, (0.28, 0.42), (0.03, 0.07), (1.01, 1.035))
    return piece


def picture(style: Style) -> Piece:
    """A framed painting."""
    piece = Piece("picture", 0.3, 0.2)
    width, height = style.pick(((0.5, 0.65), (0.7, 0.55), (0.95, 0.65)))
    canvas = style.picture(style.pick((textures.abstract, textures.landscape)))
    frame = style.pick((BLACK, style.wood))
    piece.box(frame, across(width + 0.12), (0.0, 0.025), across(height + 0.12, 1.62))
    piece.trim(CHINA, across(width + 0.07), (0.025, 0.027), across(height + 0.07, 1.62))
    piece.trim(canvas, across(width), (0.025, 0.03), across(height, 1.62))
    return piece


def clock(style: Style) -> Piece:
    """A round wall clock at three o'clock."""
    piece = Piece("clock", 0.3, 0.2)
    piece.cylinder(plain(style.main), 0.0, 0.016, across(0.03, 1.8), 0.18, turn=details.FACING)
    piece.cylinder(CHINA, 0.0, 0.02, across(0.03, 1.8), 0.155, turn=details.FACING)
    piece.trim(BLACK, across(0.012), (0.035, 0.038), (1.8, 1.93))
    piece.trim(BLACK, (-0.09, 0.0), (0.035, 0.038), across(0.016, 1.8))
    return piece


def rug(style: Style, width: float, depth: float) -> Piece:
    """A patterned rug, 8 mm thick, round the origin."""
    piece = Piece("rug")
    colours = mix(style.accent, CREAM, 0.2), CREAM, mix(style.main, CREAM, 0.2)
    pile = Material(colours, textures.carpet, seed=style.seed)
    piece.trim(pile, across(width), across(depth), (0.0, 0.008))
    return piece


def plant(style: Style) -> Piece:
    """A leafy plant in a pot."""
    piece = Piece("plant")
    pot = style.pick((CHINA, plain((186, 108, 72)), plain(style.accent)))
    piece.cylinder(pot, 0.0, 0.3, (0.0, 0.34), 0.13, taper=1.3)
    piece.cylinder(SOIL, 0.0, 0.3, (0.34, 0.343), 0.15)
    details.foliage(piece, style, (0.0, 0.3, 0.34), style.rng.uniform(0.6, 1.05), 26)
    return piece


def floor_lamp(style: Style) -> Piece:
    """A shade on a thin pole."""
    piece, pole = Piece("floor_lamp"), style.pick((BLACK, CHROME))
    piece.cylinder(pole, 0.0, 0.24, (0.0, 0.025), 0.15)
    piece.cylinder(pole, 0.0, 0.24, (0.025, 1.35), 0.014)
    piece.cylinder(SHADE, 0.0, 0.24, (1.35, 1.65), 0.21, taper=0.65)
    return piece


def ceiling_lamp(style: Style) -> Piece:
    """A flat lamp on the ceiling."""
    piece = Piece("ceiling_lamp")
    piece.cylinder(style.wood, 0.0, 0.0, (CEILING - 0.025, CEILING), 0.2)
    piece.cylinder(SHADE, 0.0, 0.0, (CEILING - 0.08, CEILING - 0.025), 0.14, taper=1.3)
    return piece


def coat_rack(style: Style) -> Piece:
    """Two coats on a board of pegs."""
    piece = Piece("coat_rack", 0.4)
    piece.box(style.wood, across(0.9), (0.0, 0.025), (1.62, 1.74))
    for x in (-0.22, 0.22):
        coat, hem = plain(style.pick(BOLD)), style.rng.uniform(0.65, 0.9)
        piece.ball(CHROME, (x, 0.045, 1.69), 0.022)
        piece.box(coat, across(0.14, x), (0.02, 0.1), (1.5, 1.66), 0.035)
        piece.box(coat, across(0.29, x), (0.01, 0.13), (hem, 1.58), 0.045)
        for side in (-1, 1):
            sleeve = across(0.08, x + side * 0.165)
            piece.box(coat, sleeve, (0.03, 0.11), (1.0, 1.55), 0.035, (0.0, -side * 0.07, 0.0))
    return piece
