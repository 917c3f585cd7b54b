"""Shelves, cupboards and chests."""

from __future__ import annotations

from tanav_sim.house import textures
from tanav_sim.house.furniture import details
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.style import BLACK, WHITE, Style, plain
from tanav_sim.house.textures import Material


def cabinet(name: str, style: Style, width: float, depth: float, height: float) -> Piece:
    """A carcass on short legs, whose front from 0.12 m up awaits doors or drawers."""
    piece = Piece(name, 0.55, 0.03)
    piece.legs(style.wood, across(width - 0.04), (0.03, depth - 0.02), 0.1, 0.045)
    piece.box(style.wood, across(width), (0.01, depth), (0.1, height))
    return piece


def television(style: Style) -> Piece:
    """A flat screen on a low stand."""
    piece = cabinet("tv_stand", style, 1.5, 0.4, 0.48)
    for x in (-0.48, 0.0, 0.48):
        details.drawers(piece, style.wood, across(0.48, x), 0.4, (0.12, 0.46), 2)
    piece.box(BLACK, across(0.45), (0.1, 0.3), (0.48, 0.495))
    piece.box(BLACK, across(0.08), (0.16, 0.19), (0.495, 0.6))
    piece.box(BLACK, across(1.2), (0.18, 0.22), (0.58, 1.3))
    screen = Material(((44, 52, 66),), textures.sheen)
    piece.trim(screen, across(1.16), (0.22, 0.223), (0.605, 1.28))
    return piece


def bookshelf(style: Style) -> Piece:
    """Five shelves of books."""
    piece, half = Piece("bookshelf", 0.55), style.rng.uniform(0.38, 0.52)
    for side in (-1, 1):
        piece.box(style.wood, (side * half, side * (half + 0.025)), (0.01, 0.31), (0.0, 1.88))
    piece.box(style.wood, (-half, half), (0.01, 0.025), (0.0, 1.88))
    piece.box(style.wood, (-half, half), (0.025, 0.31), (1.855, 1.88))
    for level in range(5):
        z = 0.08 + 0.36 * level
        piece.box(style.wood, (-half, half), (0.025, 0.31), (z - 0.025 if level else 0.0, z))
        filled, side = style.rng.uniform(0.55, 1.0) * 2 * half, style.pick((-1, 1))
        details.books(piece, style, across(filled, side * (half - filled / 2)), (0.08, 0.28), z)
        if 2 * half - filled > 0.22:
            x = -side * (half - 0.11)
            piece.cylinder(plain(style.accent), x, 0.19, (z, z + 0.18), 0.06, taper=0.7)
    return piece


def sideboard(style: Style) -> Piece:
    """Drawers between two cupboards."""
    piece = cabinet("sideboard", style, 1.4, 0.42, 0.8)
    details.drawers(piece, style.wood, across(0.4), 0.42, (0.12, 0.78), 3)
    for x in (-0.44, 0.44):
        details.doors(piece, style.lacquer, across(0.48, x), 0.42, (0.12, 0.78), 2)
    details.vase(piece, style, -0.48, 0.22, 0.8)
    details.fruit_bowl(piece, 0.35, 0.22, 0.8)
    return piece


def chest(style: Style) -> Piece:
    """A chest of drawers."""
    piece = cabinet("chest_of_drawers", style, 0.8, 0.42, 0.86)
    details.drawers(piece, style.pick((style.wood, WHITE)), across(0.76), 0.42, (0.12, 0.84), 4)
    details.books(piece, style, (0.05, 0.3), (0.1, 0.28), 0.86)
    return piece


def wardrobe(style: Style) -> Piece:
    """Two or three tall doors over drawers."""
    leaves, finish = style.pick((2, 3)), style.pick((style.wood, WHITE, style.lacquer))
    piece = cabinet("wardrobe", style, 0.46 * leaves + 0.06, 0.57, 2.05)
    details.drawers(piece, finish, across(0.46 * leaves), 0.57, (0.12, 0.36), 1)
    details.doors(piece, finish, across(0.46 * leaves), 0.57, (0.36, 2.01), leaves)
    return piece
