"""What goes into each kind of room: the essentials, then whatever else fits."""

from __future__ import annotations

import math
from collections.abc import Callable

from tanav_sim.house.furniture import bathroom, bedroom, decor, kitchen, seating, storage, tables
from tanav_sim.house.parts import Piece
from tanav_sim.house.placement import Floorspace
from tanav_sim.house.plan import Plan, Room
from tanav_sim.house.style import Style

_ATTEMPTS = 6


def furnish(room: Room, plan: Plan, style: Style) -> list[Piece] | None:
    """The room's contents in the world frame, or None if its essentials do not fit."""
    essentials, extras = _ROOMS[room.kind]
    for _ in range(_ATTEMPTS):
        space = Floorspace(room, plan, style.rng)
        if room.name == _entrance(plan) and not space.in_outer_wall(decor.front_door(style)):
            return None
        if essentials(space, style, room):
            if room.kind != "hallway":
                _window(space, style)
            for extra in extras:
                piece = extra(style)
                space.against_wall([piece], corner=piece.name in ("plant", "floor_lamp"))
            return [*space.pieces, decor.ceiling_lamp(style).at(sum(room.x) / 2, sum(room.y) / 2)]
    return None


def _entrance(plan: Plan) -> str:
    """The hallway if one of its walls is an outer one, else the living room."""
    walls = [wall for room in plan.rooms if room.kind == "hallway" for wall in room.walls()]
    outer = any(not any(map(wall.span, plan.partitions)) for wall in walls)
    return "hallway" if outer else "living room"


def _window(space: Floorspace, style: Style) -> bool:
    widths = (0.8,) if style.kind == "bathroom" else (style.rng.uniform(1.3, 1.8), 1.0)
    return any(space.in_outer_wall(decor.window(style, width)) for width in widths)


def _lounge(style: Style, depth: float, with_armchair: bool) -> list[Piece]:
    """A television on the wall and a sofa facing it, on the far wall unless the room is deep."""
    back, side = depth if depth < 4.8 else 3.7, style.pick((-1, 1))
    group = [
        storage.television(style),
        seating.sofa(style).at(0, back, math.pi),
        tables.side_table(style).at(side * 1.42, back - 0.35),
        tables.coffee_table(style).at(0, back - 1.6),
        decor.rug(style, 2.2, 1.7).at(0, back - 1.55),
    ]
    if back == depth:
        group.append(decor.picture(style).at(0, back, math.pi))
    if with_armchair:
        group.append(seating.armchair(style).at(side * 1.85, back - 1.45, side * 1.8))
    return group


def _living_room(space: Floorspace, style: Style, _: Room) -> bool:
    def lounge(with_armchair: bool) -> bool:
        walls = space.shuffled_walls()
        return any(space.against_wall(_lounge(style, w.depth, with_armchair), w) for w in walls)

    return (
        (lounge(True) or (lounge(False) and space.against_wall([seating.armchair(style)])))
        and _window(space, style)
        and space.against_wall([storage.bookshelf(style)], corner=True)
    )


def _dining_room(space: Floorspace, style: Style, _: Room) -> bool:
    return (
        space.in_the_open(tables.dining_set(style))
        and space.against_wall([storage.sideboard(style), decor.picture(style)])
        and _window(space, style)
    )


def _kitchen(space: Floorspace, style: Style, _: Room) -> bool:
    walls = space.shuffled_walls()
    runs = (kitchen.fitted_run(style, units) for units in (6, 5, 4))
    if not any(space.against_wall(run, wall, corner=True) for run in runs for wall in walls):
        return False
    lit = _window(space, style)
    groups = [kitchen.side_run(style, style.pick((2, 3))), tables.breakfast_set(style)]
    for index in style.rng.permutation(2):
        space.against_wall(groups[index], corner=True)
    return lit


def _bedroom(space: Floorspace, style: Style, room: Room) -> bool:
    double = room.name == "bedroom 1"
    width = 1.6 if double else style.pick((0.95, 1.2))
    sides = (-1, 1) if double else (style.pick((-1, 1)),)
    group = [bedroom.bed(style, width), decor.picture(style)]
    group += [bedroom.nightstand(style).at(side * (width / 2 + 0.28)) for side in sides]
    group.append(decor.rug(style, 0.8, 1.3).at(sides[0] * (width / 2 + 0.3), 1.3))
    if not (
        space.against_wall(group, corner=not double)
        and space.against_wall([storage.wardrobe(style)], corner=True)
        and _window(space, style)
    ):
        return False
    space.against_wall(bedroom.desk_set(style), corner=True)
    return True


def _bathroom(space: Floorspace, style: Style, _: Room) -> bool:
    washing = (bathroom.bath, bathroom.shower)[int(style.rng.random() < 0.25) :]
    return (
        any(space.against_wall([build(style)], corner=True) for build in washing)
        and space.against_wall([bathroom.basin(style), decor.rug(style, 0.7, 0.45).at(0, 0.7)])
        and space.against_wall([bathroom.toilet()], corner=True)
        and space.against_wall([bathroom.towels(style)])
    )


def _hallway(space: Floorspace, style: Style, room: Room) -> bool:
    return space.in_the_open([decor.rug(style, max(room.size) * 0.6, 0.75)])


_PICTURES = (decor.picture,) * 2
_ROOMS: dict[
    str, tuple[Callable[[Floorspace, Style, Room], bool], tuple[Callable[[Style], Piece], ...]]
] = {
    "living room": (
        _living_room,
        (decor.floor_lamp, decor.plant, storage.bookshelf, tables.console, decor.plant, *_PICTURES),
    ),
    "dining room": (_dining_room, (decor.plant, decor.floor_lamp, decor.clock, *_PICTURES)),
    "kitchen": (_kitchen, (kitchen.pedal_bin, decor.clock, decor.picture)),
    "bedroom": (_bedroom, (storage.chest, decor.plant, *_PICTURES)),
    "bathroom": (_bathroom, (bathroom.towels,)),
    "hallway": (_hallway, (decor.coat_rack, tables.console, *_PICTURES * 2)),
}
