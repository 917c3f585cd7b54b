"""Named goal pictures, kept in a model's folder but apart from its manifest."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from tanav_core import images
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.model_folder import damaged
from tanav_core.outputs import write_file
from tanav_core.robot import Spec

FOLDER, INDEX = "places", "places.json"


class Place(Spec):
    """A name, which is any text, and the digest that names its picture's file."""

    name: str
    picture: str = Field(pattern=r"^[0-9a-f]{16}$")


class _Index(Spec):
    format_version: Literal[1]
    places: list[Place]


class SavedPlaces:
    """The places of the model in `folder`. Names match whatever their case and spacing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / FOLDER
        self._places = {_key(place.name): place for place in _read(self._folder / INDEX)}

    @property
    def names(self) -> list[str]:
        """As they were given, in the order in which they were saved."""
        return [place.name for place in self._places.values()]

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._places

    def picture(self, name: str) -> Bytes:
        """The RGB picture of a place."""
        if name not in self:
            known = ", ".join(map(repr, self.names))
            advice = f"choose from: {known}" if known else "the model has none, so send a picture"
            raise InputError(f"There is no place called {name!r}; {advice}.")
        return images.read_picture(self._file(self._places[_key(name)]))

    def add(self, pictures: Mapping[str, Bytes]) -> None:
        """Save RGB pictures under new names: all of them, or none."""
        places, files = dict(self._places), {}
        for name, picture in pictures.items():
            if not _key(name):
                raise InputError(f"A place needs a name, not {name!r}.")
            if _key(name) in places:
                raise InputError(f"{self._folder} already holds a place called {name!r}.")
            data = images.encode_png(picture)
            place = Place(name=name, picture=hashlib.sha256(data).hexdigest()[:16])
            places[_key(name)], files[self._file(place)] = place, data
        index = _Index(format_version=1, places=list(places.values()))
        files[self._folder / INDEX] = index.model_dump_json(indent=2).encode() + b"\n"
        for path, data in files.items():
            write_file(path, data, overwrite=True)
        self._places = places

    def _file(self, place: Place) -> Path:
        return self._folder / f"{place.picture}.png"


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _read(path: Path) -> list[Place]:
    try:
        return _Index.model_validate_json(path.read_text("utf-8-sig", errors="replace")).places
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise damaged(path, error) from error
