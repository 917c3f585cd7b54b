"""Sofas and chairs."""

from __future__ import annotations

from tanav_sim.house.parts import Piece, across
from tanav_sim.house.style import WHITE, Style
from tanav_sim.house.textures import Material


def sofa(style: Style) -> Piece:
    """Three seats and two scatter cushions."""
    seat = style.rng.uniform(0.54, 0.62)
    piece = _upholstered(Piece("sofa", 0.3), style, style.upholstery, 3, seat)
    for side, cover in ((-1, style.cloth), (1, WHITE)):
        x = across(0.4, side * (1.5 * seat - 0.24))
        piece.box(cover, x, (0.38, 0.5), (0.45, 0.82), 0.05, turn=(0.35, 0.0, side * 0.3))
    return piece


def armchair(style: Style) -> Piece:
    """One seat, in the accent colour."""
    return _upholstered(Piece("armchair", 0.6), style, style.cloth, 1, 0.54)


def _upholstered(piece: Piece, style: Style, cover: Material, seats: int, seat: float) -> Piece:
    half = seats * seat / 2
    piece.legs(style.wood, across(2 * half + 0.24), (0.07, 0.82), 0.13, 0.05)
    piece.box(cover, across(2 * half + 0.1), (0.05, 0.85), (0.12, 0.31), 0.02)
    piece.box(cover, across(2 * half + 0.1), (0.03, 0.21), (0.12, 0.8), 0.04)
    for side in (-1, 1):
        piece.box(cover, (side * half, side * (half + 0.17)), (0.03, 0.87), (0.12, 0.62), 0.05)
    for index in range(seats):
        x = across(seat, (index + 0.5) * seat - half)
        piece.box(cover, x, (0.2, 0.89), (0.3, 0.46), 0.045)
        piece.box(cover, x, (0.17, 0.34), (0.44, 0.9), 0.05, turn=(0.18, 0.0, 0.0))
    return piece


def chair(style: Style) -> Piece:
    """A wooden chair on four thin legs, with its origin under the seat."""
    piece, wood = Piece("chair"), style.wood
    piece.legs(wood, across(0.42), across(0.42), 0.42, 0.035)
    piece.box(wood, across(0.43), across(0.43), (0.41, 0.44))
    piece.box(style.upholstery, across(0.41), (-0.17, 0.21), (0.435, 0.48), 0.02)
    for x in (-0.1925, -0.065, 0.065, 0.1925):
        piece.box(wood, across(0.035, x), (-0.21, -0.18), (0.44, 0.82))
    piece.box(wood, across(0.43), (-0.212, -0.178), (0.82, 0.92))
    return piece
