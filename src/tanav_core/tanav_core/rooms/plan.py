"""The rooms of a house model: parts of the map, with names that the user may change."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveFloat, ValidationError

from tanav_core.errors import InputError
from tanav_core.model_folder import damaged
from tanav_core.outputs import locked, write_file
from tanav_core.robot import Spec
from tanav_core.rooms.names import checked, key

FILE = "rooms.json"
SAME_SPOT = 1.5


class Part(Spec):
    """A piece of floor, and the spot in it to drive to, in the map.

    `leeway` is the metres round that spot which are well inside it. `outline` runs through
    its doorways, and takes in its furniture.
    """

    name: str
    x: float
    y: float
    leeway: PositiveFloat
    area: PositiveFloat
    outline: list[tuple[float, float]] = Field(default_factory=list)


class RoomPlan(Spec):
    """The content of `rooms.json`. Parts of one name are one room. They are numbered from 1."""

    format_version: Literal[1] = 1
    parts: list[Part]

    @property
    def names(self) -> list[str]:
        """Each room's name, once."""
        return list({key(part.name): part.name for part in self.parts}.values())

    def to_json(self) -> bytes:
        """The file, with a line for each part."""
        parts = ",\n".join(part.model_dump_json() for part in self.parts)
        return f'{{"format_version": {self.format_version}, "parts": [\n{parts}\n]}}\n'.encode()

    def destination(self, name: str) -> Part:
        """The largest part of the room that `name` stands for."""
        found = find_name(name, self.names)
        members = (part for part in self.parts if key(part.name) == key(found))
        return max(members, key=lambda part: part.area).model_copy(update={"name": found})

    def renamed(self, old: str, new: str) -> RoomPlan:
        """With a room under a name that no other has."""
        found = key(find_name(old, self.names))
        checked([new, *(name for name in self.names if key(name) != found)])
        return self._with(
            new, (n for n, part in enumerate(self.parts, 1) if key(part.name) == found)
        )

    def assigned(self, number: int, name: str) -> RoomPlan:
        """With one part in the room called `name`, which may be new."""
        if not 1 <= number <= len(self.parts):
            raise InputError(f"There is no part {number}; they run from 1 to {len(self.parts)}.")
        checked([name])
        return self._with(next((n for n in self.names if key(n) == key(name)), name), [number])

    def named_as(self, other: RoomPlan) -> RoomPlan:
        """With the names that `other`, perhaps from an earlier training, has for the same spots."""
        plan = self
        for number, part in enumerate(self.parts, 1):
            gaps = [(math.dist((part.x, part.y), (old.x, old.y)), old.name) for old in other.parts]
            gap, name = min(gaps, default=(math.inf, ""))
            plan = plan._with(name, [number]) if gap < SAME_SPOT else plan
        return plan

    def _with(self, name: str, numbers: Iterable[int]) -> RoomPlan:
        parts = list(self.parts)
        for number in numbers:
            parts[number - 1] = parts[number - 1].model_copy(update={"name": name})
        return RoomPlan(parts=parts)


class SavedRooms:
    """The rooms of the model in `model`. With `own`, names are kept in that folder instead."""

    def __init__(self, model: Path, own: Path | None = None) -> None:
        self._model = model
        self.file = (own or model) / FILE

    def read(self) -> RoomPlan:
        """As they are on disk now. A model without rooms has no parts."""
        original = _read(self._model / FILE)
        return original if self.file.parent == self._model else original.named_as(_read(self.file))

    def change(self, how: Callable[[RoomPlan], RoomPlan]) -> None:
        """Save what `how` makes of them."""
        with locked(self.file.parent):
            write_file(self.file, how(self.read()).to_json(), overwrite=True)


def _read(path: Path) -> RoomPlan:
    try:
        return RoomPlan.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except FileNotFoundError:
        return RoomPlan(parts=[])
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise damaged(path, error) from error


def kind_of(name: str) -> str:
    """`bedroom` for `bedroom 2`."""
    return re.sub(r"\s+\d+$", "", name)


def find_name(name: str, known: list[str]) -> str:
    """The one of `known` that is `name`, or else that is `name` with a number."""
    matches = [other for other in known if key(other) == key(name)]
    matches = matches or [other for other in known if key(kind_of(other)) == key(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"There is more than one {name}; choose from: {_listed(matches)}.")
    advice = f"choose from: {_listed(known)}" if known else "the model has no rooms"
    raise InputError(f"There is no room called {name!r}; {advice}.")


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, sorted(names)))
