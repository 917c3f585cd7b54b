"""A whole home from one seed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tanav_core.errors import InputError
from tanav_sim.house.furnishing import furnish
from tanav_sim.house.layout import draw_plan
from tanav_sim.house.parts import Piece
from tanav_sim.house.plan import Plan
from tanav_sim.house.shell import door_frame, room_shell
from tanav_sim.house.style import draw_styles


class Home(NamedTuple):
    """A floor plan and everything built on it, posed in the world frame."""

    plan: Plan
    pieces: list[Piece]


def draw_home(seed: int) -> Home:
    """Draw plans until every room of one has space for the furniture it cannot do without."""
    if seed < 0:
        raise InputError(f"A house's seed is a whole number from 0 up, not {seed}.")
    rng = np.random.default_rng(seed)
    while True:
        plan = draw_plan(rng)
        pieces = [door_frame(doorway) for doorway in plan.doorways]
        styles = draw_styles([room.kind for room in plan.rooms], rng)
        for room, style in zip(plan.rooms, styles, strict=True):
            furniture = furnish(room, plan, style)
            if furniture is None:
                break
            pieces += room_shell(room, plan, style) + furniture
        else:
            return Home(plan, pieces)
