"""A fitted kitchen, in units 0.6 m wide."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tanav_sim.house import textures
from tanav_sim.house.furniture import details
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.style import BLACK, CHINA, CHROME, STEEL, WHITE, Style, plain
from tanav_sim.house.textures import Material

_UNIT = 0.6
_WIDE = across(_UNIT)
_FRONT = 0.57
_TOP = 0.9
_GLASS = Material(((48, 50, 56),), textures.sheen)


def fitted_run(style: Style, units: int) -> list[Piece]:
    """A fridge, then four to six units with a sink and a cooker among them."""
    order = [_drawer_unit, _sink, _kettle_unit, _cooker, _drawer_unit, _microwave_unit]
    side = style.pick((-1, 1))
    return [_fridge(style).at(-side * 0.64), *_row(style, order[:units], side)]


def side_run(style: Style, units: int) -> list[Piece]:
    """Two or three more units, for another wall."""
    return _row(style, [_microwave_unit, _drawer_unit, _kettle_unit][:units], 1)


def _row(style: Style, builders: Sequence[Callable[[Style], Piece]], side: int) -> list[Piece]:
    row = []
    for index, build in enumerate(builders):
        above = _hood(style) if build is _cooker else _wall_cabinet(style)
        row += [piece.at(side * index * _UNIT) for piece in (build(style), above)]
    return row


def _base(name: str, style: Style) -> Piece:
    piece = Piece(name, 0.85)
    worktop = (style.wood, Material(((74, 76, 82),), textures.stone, 0.6))[style.seed // 2 % 2]
    piece.box(BLACK, _WIDE, (0.0, _FRONT - 0.05), (0.0, 0.1))
    piece.box(style.lacquer, _WIDE, (0.0, _FRONT), (0.1, _TOP - 0.04))
    piece.box(worktop, _WIDE, (0.0, _FRONT + 0.03), (_TOP - 0.04, _TOP))
    return piece


def _cupboard(name: str, style: Style) -> Piece:
    piece = _base(name, style)
    details.drawers(piece, style.lacquer, _WIDE, _FRONT, (0.7, 0.86), 1)
    details.doors(piece, style.lacquer, _WIDE, _FRONT, (0.1, 0.7), 2)
    return piece


def _drawer_unit(style: Style) -> Piece:
    piece = _base("counter", style)
    details.drawers(piece, style.lacquer, _WIDE, _FRONT, (0.1, 0.86), 3)
    if style.rng.random() < 0.4:
        details.fruit_bowl(piece, 0.0, 0.3, _TOP)
        return piece
    for x, height in ((-0.15, 0.2), (-0.02, 0.16), (0.11, 0.12)):
        piece.cylinder(CHINA, x, 0.12, (_TOP, _TOP + height), 0.05)
        piece.cylinder(style.wood, x, 0.12, (_TOP + height, _TOP + height + 0.02), 0.05)
    return piece


def _kettle_unit(style: Style) -> Piece:
    piece = _cupboard("counter", style)
    piece.cylinder(plain(style.accent), 0.0, 0.22, (_TOP, _TOP + 0.2), 0.085, taper=0.7)
    piece.ball(BLACK, (0.0, 0.22, _TOP + 0.21), 0.018)
    piece.box(BLACK, (0.1, 0.12), across(0.025, 0.22), (_TOP + 0.04, _TOP + 0.17))
    piece.box(BLACK, (0.05, 0.12), across(0.025, 0.22), (_TOP + 0.17, _TOP + 0.19))
    return piece


def _microwave_unit(style: Style) -> Piece:
    piece = _cupboard("counter", style)
    piece.box(WHITE, across(0.48), (0.05, 0.4), (_TOP, _TOP + 0.28))
    piece.trim(_GLASS, (-0.11, 0.22), (0.4, 0.405), (_TOP + 0.03, _TOP + 0.25))
    piece.trim(CHROME, (-0.21, -0.14), (0.4, 0.405), (_TOP + 0.03, _TOP + 0.25))
    return piece


def _sink(style: Style) -> Piece:
    piece = _cupboard("sink", style)
    details.tub(piece, STEEL, across(0.54), (0.12, 0.55), (_TOP, _TOP + 0.015), 0.03)
    piece.trim(CHROME, across(0.48), (0.15, 0.52), (_TOP, _TOP + 0.002))
    piece.cylinder(BLACK, 0.0, 0.33, (_TOP, _TOP + 0.004), 0.03)
    details.tap(piece, 0.0, 0.08, (_TOP, _TOP + 0.28))
    return piece


def _cooker(style: Style) -> Piece:
    piece, face = _base("cooker", style), (_FRONT, _FRONT + 0.005)
    piece.trim(STEEL, across(0.59), face, (0.11, 0.86))
    piece.trim(_GLASS, across(0.5), (_FRONT, _FRONT + 0.009), (0.26, 0.66))
    piece.box(CHROME, across(0.5), (_FRONT, _FRONT + 0.04), (0.68, 0.705))
    for x in (-0.21, -0.1, 0.1, 0.21):
        piece.cylinder(BLACK, x, _FRONT + 0.012, across(0.024, 0.79), 0.022, turn=details.FACING)
    piece.trim(BLACK, across(0.57), (0.06, 0.57), (_TOP, _TOP + 0.008))
    for x, y in ((-0.14, 0.19), (0.14, 0.19), (-0.14, 0.44), (0.14, 0.44)):
        piece.cylinder(CHROME, x, y, (_TOP, _TOP + 0.016), 0.085)
    piece.cylinder(STEEL, 0.14, 0.19, (_TOP + 0.016, _TOP + 0.16), 0.105)
    piece.ball(BLACK, (0.14, 0.19, _TOP + 0.17), 0.02)
    return piece


def _splashback(name: str, style: Style, top: float) -> Piece:
    piece = Piece(name)
    piece.box(style.tiling._replace(repeat=_UNIT), _WIDE, (0.0, 0.008), (_TOP, top))
    return piece


def _wall_cabinet(style: Style) -> Piece:
    piece = _splashback("wall_cabinet", style, 1.45)
    piece.box(WHITE, _WIDE, (0.0, 0.33), (1.45, 2.15))
    details.doors(piece, (WHITE, style.lacquer)[style.seed // 4 % 2], _WIDE, 0.33, (1.45, 2.15), 2)
    return piece


def _hood(style: Style) -> Piece:
    piece = _splashback("hood", style, 2.15)
    piece.box(STEEL, across(0.59), (0.0, 0.48), (1.58, 1.65))
    piece.box(STEEL, across(0.42), (0.0, 0.36), (1.65, 1.72))
    piece.box(STEEL, across(0.24), (0.0, 0.25), (1.72, 2.49))
    return piece


def _fridge(style: Style) -> Piece:
    piece, finish = Piece("fridge", 0.8), style.pick((STEEL, CHINA))
    piece.box(finish, across(0.66), (0.02, 0.58), (0.0, 1.85))
    piece.trim(BLACK, across(0.63), (0.58, 0.585), (0.01, 1.83))
    for z, grip in (((0.06, 0.68), (0.36, 0.62)), ((0.7, 1.85), (0.8, 1.3))):
        piece.box(finish, across(0.66), (0.585, 0.64), z, 0.015)
        piece.box(CHROME, (0.24, 0.265), (0.64, 0.675), grip)
    piece.trim(style.picture(textures.abstract), (-0.2, 0.0), (0.64, 0.642), (1.3, 1.55))
    return piece


def pedal_bin(style: Style) -> Piece:
    """A bin with a dark lid."""
    piece = Piece("bin")
    piece.cylinder(style.pick((STEEL, WHITE)), 0.0, 0.18, (0.0, 0.55), 0.15)
    piece.cylinder(BLACK, 0.0, 0.18, (0.55, 0.59), 0.152, taper=0.9)
    return piece
