"""Finding the files that a world names, on this machine only."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from PIL import Image

from tanav_core.geometry import Bytes
from tanav_sim.world.markup import parse, text

SEARCH_VARIABLES = ("GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH")


class Resources:
    """The models, meshes and textures within reach of one world file."""

    def __init__(self, world_file: Path) -> None:
        folder = world_file.absolute().parent
        listed = (os.environ.get(name, "").split(os.pathsep) for name in SEARCH_VARIABLES)
        self._roots = [folder / "models", folder.parent / "models", folder, folder.parent]
        self._roots += [Path(entry) for entries in listed for entry in entries if entry]
        self._textures: dict[Path, Bytes] = {}
        self.notes: list[str] = []

    def note(self, line: str) -> None:
        """Record a substitution, once."""
        if line not in self.notes:
            self.notes.append(line)

    def find(self, uri: str, folder: Path) -> Path | None:
        """The file or folder that `uri` names in a file in `folder`.

        An online model's address stands for the local model of the same name.
        """
        scheme, _, name = unquote(uri).rpartition("://")
        if scheme in ("http", "https"):
            model, _, inside = name.partition("/models/")[2].partition("/")
            name = model and f"{model}/{inside.partition('files/')[2]}"
        roots = [folder, *self._roots] if scheme in ("", "file") else [*self._roots, folder.parent]
        paths = (root / name for root in roots if name and "\0" not in name)
        return next((path.resolve() for path in paths if os.access(path, os.F_OK)), None)

    def model_file(self, uri: str, folder: Path) -> Path | None:
        """The SDF file of an included model: the newest version that its model.config lists."""
        path = self.find(uri, folder)
        if path is None or path.is_file():
            return path
        config = path / "model.config"
        entries = parse(config).findall("sdf") if config.is_file() else []
        entries.sort(key=lambda entry: [n.zfill(3) for n in entry.get("version", "").split(".")])
        listed = [path / text(entry, ".") for entry in reversed(entries)]
        found = next((file for file in listed + sorted(path.glob("*.sdf")) if file.is_file()), None)
        if found and listed and found != listed[0]:
            self.note(f"{uri}: {listed[0].name} is missing; read {found.name} instead")
        return found

    def texture(self, uri: str, folder: Path) -> Bytes | None:
        """An RGB picture, looked for also in the model's materials/textures, as Gazebo does."""
        name = uri.replace("\\", "/").rpartition("/")[2]
        path = self.find(uri, folder) or self.find(f"../materials/textures/{name}", folder)
        if path is None:
            self.note(f"texture {name} is missing; drawn in a plain colour")
            return None
        if path not in self._textures:
            try:
                with Image.open(path) as image:
                    self._textures[path] = np.asarray(image.convert("RGB"))
            except (OSError, Image.DecompressionBombError):
                self.note(f"texture {name} is unreadable; drawn in a plain colour")
                return None
        return self._textures[path]
