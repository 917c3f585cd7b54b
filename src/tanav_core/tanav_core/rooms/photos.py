"""A folder of photographs with a folder for each room."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.images import read_picture
from tanav_core.rooms.names import UNKNOWN, checked, key, plain
from tanav_core.scoring.registry import Progress

_NO_ROOM = (UNKNOWN, key("not a room"))
_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "@eadir")


class Photo(NamedTuple):
    """A file, its RGB picture and its label."""

    file: Path
    picture: Bytes
    label: int


class Photos:
    """Each of `files` has a label: an index into `names`, or `len(names)` if it shows no room.

    `notes` say what was left out; they are complete once `read` has ended.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.notes: list[str] = []
        classes = self._classes()
        rooms = [path for path in classes if key(path.name) not in _NO_ROOM]
        if len(rooms) < 2:
            raise InputError(
                f"{folder} must hold a folder of photographs for each of at least two rooms, "
                f"such as kitchen/ and living_room/, but it holds {len(rooms)}."
            )
        self.names = tuple(map(plain, checked(path.name for path in rooms)))
        self.files = [
            (file, rooms.index(path) if path in rooms else len(rooms))
            for path, files in classes.items()
            for file in files
        ]

    def read(self, stage: str, progress: Progress) -> Iterator[Photo]:
        """Each file that can be read, one at a time."""
        unseen = dict(enumerate(self.names))
        for done, (file, label) in enumerate(self.files, 1):
            try:
                picture = read_picture(file)
            except InputError as error:
                self.notes.append(f"Left out: {error}")
            else:
                unseen.pop(label, None)
                yield Photo(file, picture, label)
            progress(stage, done, len(self.files))
        for name in unseen.values():
            raise InputError(f"{self.folder} holds no readable picture of {name!r}.")

    def _classes(self) -> dict[Path, list[Path]]:
        try:
            entries = [path for path in sorted(self.folder.iterdir()) if _wanted(path.name)]
        except OSError as error:
            raise InputError(f"Cannot read the folder {self.folder}: {error.strerror}.") from error
        if loose := [path for path in entries if not path.is_dir()]:
            self.notes.append(f"Left out: {len(loose)} in no room's folder, such as {loose[0]}.")
        classes = {path: list(self._files_under(path)) for path in entries if path.is_dir()}
        self.notes += [f"Left out: {path} is empty." for path in classes if not classes[path]]
        return {path: files for path, files in classes.items() if files}

    def _files_under(self, top: Path) -> Iterator[Path]:
        def note(error: OSError) -> None:
            self.notes.append(f"Left out: Cannot read {error.filename}: {error.strerror}.")

        for folder, folders, files in os.walk(top, onerror=note):
            folders[:] = sorted(filter(_wanted, folders))
            paths = (Path(folder, name) for name in sorted(filter(_wanted, files)))
            yield from (path for path in paths if path.is_file() or not path.exists())


def _wanted(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _LITTER
