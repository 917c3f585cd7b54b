"""Moving a share of the furniture."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Floats, Pose, wrap
from tanav_sim.furniture.pieces import Piece, find_pieces
from tanav_sim.furniture.space import FRONT, SILL, Space
from tanav_sim.world.scene import Shape, World

FARTHEST = 3.0
LEAST_SHIFT, LEAST_TURN = 0.4, math.radians(45)
_TRIES = 300


def rearrange(world: World, share: float, seed: int) -> World:
    """The world with this share of its pieces, and at least one, moved within their rooms.

    A piece that has nowhere to go gives its turn to another; a note tells if too few are left.
    """
    pieces = find_pieces(world)
    if not pieces:
        raise InputError("The world has no furniture to move.")
    space, rng = Space(world, pieces), np.random.default_rng(seed)
    wanted, done = max(round(share * len(pieces)), 1), 0
    moves: dict[str, Floats] = {}
    for index in rng.permutation(len(pieces)):
        piece = _facing_the_room(space, pieces[index])
        if moved := _elsewhere(space, piece, pieces[:index] + pieces[index + 1 :], rng):
            pieces[index], done = moved, done + 1
            moves |= dict.fromkeys(piece.models, moved.pose.compose(piece.pose.inverse()).matrix())
        if done == wanted:
            break
    notes = [f"only {done} of {wanted} pieces of furniture found another place"] * (done < wanted)
    visuals, collisions = _moved(world.visuals, moves), _moved(world.collisions, moves)
    return replace(world, visuals=visuals, collisions=collisions, notes=world.notes + notes)


def _moved(shapes: list[Shape], moves: dict[str, Floats]) -> list[Shape]:
    return [s.moved(moves[s.model]) if s.model in moves else s for s in shapes]


def _facing_the_room(space: Space, piece: Piece) -> Piece:
    """The piece with its longest side that is along a wall, if one is, as its back."""
    sides = [piece]
    while len(sides) < 4:
        sides.append(sides[-1].quarter_turned())
    return max(sides, key=lambda side: (space.backs_on_wall(side), side.width))


def _elsewhere(
    space: Space, piece: Piece, others: list[Piece], rng: np.random.Generator
) -> Piece | None:
    draw = _along_a_wall if space.backs_on_wall(piece) else _in_the_open
    for _ in range(_TRIES):
        moved = draw(space, piece, others, rng)
        if (
            moved
            and _differs(moved.pose, piece.pose)
            and space.is_free(moved, others)
            and space.same_room(moved, piece)
            and space.leaves_ways(moved, others)
        ):
            return moved
    return None


def _in_the_open(
    space: Space, piece: Piece, others: list[Piece], rng: np.random.Generator
) -> Piece | None:
    x, y = rng.uniform(-FARTHEST / 2, FARTHEST / 2, 2).tolist()
    return piece.at(piece.pose.compose(Pose(x, y, float(rng.uniform(-math.pi, math.pi)))))


def _along_a_wall(
    space: Space, piece: Piece, others: list[Piece], rng: np.random.Generator
) -> Piece | None:
    x, y = rng.uniform([0, -FARTHEST], FARTHEST).tolist()
    start = piece.pose.compose(Pose(x, y, int(rng.integers(4)) * math.pi / 2))
    moved = space.pushed_back(piece.at(start), FARTHEST)
    before = moved.pose.compose(Pose((piece.depth + FRONT) / 2))
    front = replace(moved, pose=before, depth=FRONT, height=SILL)
    return moved if space.backs_on_wall(moved) and space.is_free(front, others) else None


def _differs(pose: Pose, before: Pose) -> bool:
    return pose.distance(before) >= LEAST_SHIFT or abs(wrap(pose.yaw - before.yaw)) >= LEAST_TURN
