"""Names of rooms, as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from tanav_core.errors import InputError

UNKNOWN = "unknown"
DEFAULT_NAMES = ("bedroom", "living room", "dining room", "bathroom", "kitchen")
HOME_NAMES = (*DEFAULT_NAMES, "hallway")
"""The kinds that the rooms of a taught home are chosen from."""


def plain(name: str) -> str:
    """`Living_Room` as `living room`."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).lower()).strip()


def key(name: str) -> str:
    """Equal for names that differ only in case, spacing, hyphens, underscores and apostrophes."""
    return re.sub("[ '\N{RIGHT SINGLE QUOTATION MARK}]", "", plain(name).casefold())


def checked(names: Iterable[str]) -> tuple[str, ...]:
    """The names as they are, once it is clear that a classifier can choose among them."""
    seen: dict[str, str] = {}
    for name in names:
        if key(name) in ("", UNKNOWN):
            raise InputError(f"A room cannot be called {name!r}.")
        if key(name) in seen:
            raise InputError(f"{seen[key(name)]!r} and {name!r} name the same room; keep one.")
        seen[key(name)] = name
    if not seen:
        raise InputError("There are no room names to choose from; give at least one.")
    return tuple(seen.values())
