"""How a world differs from the one that the robot was taught."""

from __future__ import annotations

from dataclasses import dataclass

from tanav_core.errors import InputError

MOST_PEOPLE = 12


@dataclass(frozen=True)
class Changes:
    """None by default."""

    people: int = 0
    """How many walk about."""

    def __post_init__(self) -> None:
        if not 0 <= self.people <= MOST_PEOPLE:
            raise InputError(f"From 0 to {MOST_PEOPLE} people can walk about, not {self.people}.")


UNCHANGED = Changes()
