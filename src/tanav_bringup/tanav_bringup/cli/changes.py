"""`--change` of `tanav eval`."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tanav_sim.changes import Changes

PEOPLE, MOVED = 2, 0.2


class Change(str, Enum):
    """A way in which the home differs from the one that was taught."""

    PEOPLE = "people"
    FURNITURE = "furniture"


ChangeNames = Annotated[
    list[Change] | None,
    typer.Option(help="Two people walk about, or a fifth of the furniture is moved. Repeatable."),
]


def read_changes(names: Sequence[Change] | None, seed: int) -> "Changes":
    """What the names stand for. `seed` decides where the furniture goes."""
    from tanav_sim.changes import Changes

    people = PEOPLE if Change.PEOPLE in (names or ()) else 0
    return Changes(people, MOVED, seed) if Change.FURNITURE in (names or ()) else Changes(people)
