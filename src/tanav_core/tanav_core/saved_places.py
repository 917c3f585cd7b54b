"""Named goal pictures, kept in a model's folder but apart from its manifest."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from tanav_core import images
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.model_folder import damaged
from tanav_core.outputs import locked, write_file
from tanav_core.robot import Spec

FOLDER, INDEX = "places", "places.json"


class Place(Spec):
    """A name, which is any text, and the digest that names its picture's file."""

    name: str
    picture: str = Field(pattern=r"^[0-9a-f]{16}$")

    @property
    def file(self) -> str:
        """The name of the picture's file."""
        return f"{self.picture}.png"


class _Index(Spec):
    format_version: Literal[1]
    places: list[Place]


class SavedPlaces:
    """The places of the model in `model`, as they are on disk at each call.

    Names match whatever their case and spacing. With `own`, the model's folder is only read: the
    first change copies its places to that folder, which counts from then on.
    """

    def __init__(self, model: Path, own: Path | None = None) -> None:
        self._original = model / FOLDER
        self.folder = (own or model) / FOLDER

    @property
    def names(self) -> list[str]:
        """As they were given, in the order in which they were saved."""
        return [place.name for place in _read(self._source).values()]

    def picture(self, name: str) -> Bytes:
        """The RGB picture of a place."""
        source = self._source
        return images.read_picture(source / _find(_read(source), name).file)

    def add(self, pictures: Mapping[str, Bytes]) -> None:
        """Save RGB pictures under new names: all of them, or none."""
        with self._changing() as (places, files):
            for name, picture in pictures.items():
                if not name_key(name):
                    raise InputError(f"A place needs a name, not {name!r}.")
                if name_key(name) in places:
                    raise InputError(f"{self._source} already holds a place called {name!r}.")
                data = images.encode_png(picture)
                place = Place(name=name, picture=hashlib.sha256(data).hexdigest()[:16])
                places[name_key(name)], files[place.file] = place, data

    def remove(self, name: str) -> None:
        """Forget a place, and delete its picture."""
        with self._changing() as (places, _):
            _find(places, name)
            del places[name_key(name)]

    @property
    def _source(self) -> Path:
        return self.folder if (self.folder / INDEX).exists() else self._original

    @contextmanager
    def _changing(self) -> Iterator[tuple[dict[str, Place], dict[str, bytes]]]:
        """The places to change, and new files to fill in. One process at a time gets them."""
        with locked(self.folder):
            source, files = self._source, dict[str, bytes]()
            before = _read(source)
            yield (places := dict(before)), files
            kept = {place.file for place in places.values()}
            if source != self.folder:
                files |= {name: (source / name).read_bytes() for name in kept - files.keys()}
            index = _Index(format_version=1, places=list(places.values()))
            files[INDEX] = index.model_dump_json(indent=2).encode() + b"\n"
            for name, data in files.items():
                write_file(self.folder / name, data, overwrite=True)
            for name in {place.file for place in before.values()} - kept:
                (self.folder / name).unlink(missing_ok=True)


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    plain = unicodedata.normalize("NFKC", name).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(plain.casefold().split())


def _find(places: Mapping[str, Place], name: str) -> Place:
    if name_key(name) not in places:
        known = ", ".join(repr(place.name) for place in places.values())
        advice = f"choose from: {known}" if known else "the model has none"
        raise InputError(f"There is no place called {name!r}; {advice}.")
    return places[name_key(name)]


def _read(folder: Path) -> dict[str, Place]:
    path = folder / INDEX
    try:
        index = _Index.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise damaged(path, error) from error
    return {name_key(place.name): place for place in index.places}
