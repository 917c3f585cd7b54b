"""How a world differs from the one that the robot was taught."""

from __future__ import annotations

from dataclasses import dataclass

from tanav_core.errors import InputError
from tanav_sim.furniture import bar, rearrange
from tanav_sim.world import World

MOST_PEOPLE = 12


@dataclass(frozen=True)
class Changes:
    """None by default."""

    people: int = 0
    """How many walk about."""
    moved: float = 0.0
    """The share of the furniture that stands elsewhere."""
    moved_seed: int = 0
    """Decides which pieces, and where."""
    barred: tuple[tuple[float, float], ...] = ()
    """Points in the world frame at which a shut door bars a passage."""

    def __post_init__(self) -> None:
        if not 0 <= self.people <= MOST_PEOPLE:
            raise InputError(f"From 0 to {MOST_PEOPLE} people can walk about, not {self.people}.")
        if not 0 <= self.moved <= 1:
            raise InputError(f"The share of furniture to move is from 0 to 1, not {self.moved}.")

    def apply(self, world: World) -> World:
        """The world with its doors shut and its furniture moved."""
        if self.barred:
            world = bar(world, self.barred)
        return rearrange(world, self.moved, self.moved_seed) if self.moved else world


UNCHANGED = Changes()
