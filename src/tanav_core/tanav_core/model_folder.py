"""A trained model on disk: a versioned manifest beside its weights. Nothing in it is a pickle."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, JsonValue, ValidationError

from tanav_core.errors import InputError
from tanav_core.outputs import write_file
from tanav_core.robot import Camera, Spec

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class _Versioned(BaseModel):
    format_version: int
    scorer: object = None
    rooms: object = None


class Contents(Spec):
    """What any model folder holds."""

    format_version: int = FORMAT_VERSION
    files: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each file of weights, by name."""
    training: dict[str, JsonValue] = Field(default_factory=dict)
    """How the model was trained and how well it did, for people to read."""


class Manifest(Contents):
    """A model that navigates."""

    scorer: str
    camera: Camera


class RoomsManifest(Contents):
    """A model that only tells rooms apart, in any camera's pictures."""

    rooms: tuple[str, ...]


_Kind = TypeVar("_Kind", bound=Contents)


def save_model(folder: Path, manifest: _Kind, files: dict[str, bytes]) -> _Kind:
    """Write `files`, then the manifest: a folder without one is not yet a model."""
    for name, data in files.items():
        write_file(folder / name, data, overwrite=True)
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = manifest.model_copy(update={"files": digests})
    write_file(
        folder / MANIFEST, manifest.model_dump_json(indent=2).encode() + b"\n", overwrite=True
    )
    return manifest


def read_manifest(folder: Path) -> Manifest:
    """The manifest of the model in `folder`, which must be one that navigates."""
    manifest = read_any_manifest(folder)
    if isinstance(manifest, RoomsManifest):
        raise InputError(
            f"The model in {folder} only names rooms; `tanav train nav` makes one that drives."
        )
    return manifest


def read_any_manifest(folder: Path) -> Manifest | RoomsManifest:
    """The manifest of the model in `folder`."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not a model: it has no {MANIFEST}.")
    try:
        text = (folder / MANIFEST).read_text("utf-8-sig", errors="replace")
        head = _Versioned.model_validate_json(text)
        if (version := head.format_version) != FORMAT_VERSION:
            raise InputError(
                f"The model in {folder} has format version {version}, "
                f"but this tanav reads version {FORMAT_VERSION}."
            )
        kind = RoomsManifest if head.rooms and not head.scorer else Manifest
        return kind.model_validate_json(text)
    except ValidationError as error:
        raise damaged(folder / MANIFEST, error) from error


def damaged(path: Path, error: ValidationError) -> InputError:
    """One sentence on the first thing that is wrong in a JSON file."""
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"])) or "the file"
    return InputError(f"{path} is damaged at {where}: {first['msg']}.")


def read_weights(folder: Path, manifest: Contents, name: str) -> bytes:
    """The contents of one of the model's files, checked against the manifest."""
    path = folder / name
    if not path.is_file():
        raise InputError(f"The model in {folder} lacks its file {name}.")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != manifest.files.get(name):
        raise InputError(f"{path} is damaged: it does not match the checksum in {MANIFEST}.")
    return data


def describe_camera(camera: Camera) -> str:
    """A camera in a few words."""
    return f"a {camera.width}x{camera.height} {camera.lens} camera of {camera.fov:.2f} rad"


def require_camera(trained: Camera, actual: Camera, subject: str) -> None:
    """Refuse pictures that do not show the world as `trained` did. Their size may differ."""
    if trained.lens != actual.lens or abs(trained.fov - actual.fov) > 0.02:
        raise InputError(
            f"{subject} is for {describe_camera(trained)}, not {describe_camera(actual)}."
        )
