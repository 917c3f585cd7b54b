"""The building itself: floors, ceilings, walls, skirting and door frames."""

from __future__ import annotations

from tanav_sim.house.parts import Piece, across
from tanav_sim.house.plan import CEILING, LINING, Passage, Plan, Room, Wall
from tanav_sim.house.style import WHITE, Style
from tanav_sim.house.textures import Material

DOOR_HEIGHT = 2.05
_JAMB = 0.02
_CASING = 0.08


def room_shell(room: Room, plan: Plan, style: Style) -> list[Piece]:
    """A room's floor, ceiling and its half of each wall."""
    floor, ceiling = Piece("floor"), Piece("ceiling")
    floor.box(style.floor(), room.x, room.y, (-0.1, 0.0))
    ceiling.box(WHITE, room.x, room.y, (CEILING, CEILING + 0.1))
    finishes = zip(room.walls(), style.walls(), strict=True)
    return [floor, ceiling, *(_wall(wall, plan, finish) for wall, finish in finishes)]


def _wall(wall: Wall, plan: Plan, finish: Material) -> Piece:
    piece = Piece("wall", pose=wall.pose)
    edges = [-LINING]
    for start, end in sorted(filter(None, map(wall.span, plan.doorways))):
        edges += [start - _JAMB, end + _JAMB]
        piece.box(finish, (edges[-2], edges[-1]), (-LINING, 0.0), (DOOR_HEIGHT + _JAMB, CEILING))
    edges.append(wall.length + LINING)
    for stretch in zip(edges[::2], edges[1::2], strict=True):
        piece.box(finish, stretch, (-LINING, 0.0), (0.0, CEILING))
        piece.trim(WHITE, stretch, (0.0, 0.009), (0.0, 0.1))
    piece.trim(WHITE, (0.0, wall.length), (0.0, 0.009), (CEILING - 0.06, CEILING))
    return piece


def door_frame(doorway: Passage) -> Piece:
    """Jambs and a lintel that leave the doorway's whole width clear."""
    piece = Piece("door_frame", pose=doorway.pose)
    half, depth = doorway.width / 2, across(2 * LINING + 0.03)
    for side in (-1, 1):
        piece.box(WHITE, (side * half, side * (half + _CASING)), depth, (0.0, DOOR_HEIGHT))
    piece.box(WHITE, across(2 * (half + _CASING)), depth, (DOOR_HEIGHT, DOOR_HEIGHT + _CASING))
    return piece
