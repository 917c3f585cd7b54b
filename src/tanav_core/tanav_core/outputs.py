"""Writing results so that nothing is overwritten unasked and nothing is left half-written."""

from __future__ import annotations

import fcntl
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tanav_core.errors import InputError


def check_new_file(path: Path) -> None:
    """Refuse, before long work begins, a file name that is taken or cannot be written."""
    with writing(path):
        if os.path.lexists(path):
            raise InputError(f"{path} already exists; remove it or choose another name.")
        _check_writable(path)


def check_new_folder(path: Path) -> None:
    """Like `check_new_file`, for a folder; one that exists but is empty will do."""
    with writing(path):
        if path.is_dir() and not any(path.iterdir()):
            _check_writable(path)
        else:
            check_new_file(path)


def make_new_folder(path: Path) -> None:
    """Create a folder that passes `check_new_folder`, and its parents."""
    check_new_folder(path)
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)


def write_file(path: Path, content: bytes, *, overwrite: bool = False) -> None:
    """Write a file that appears whole or not at all, creating its folder."""
    if not overwrite:
        check_new_file(path)
    partial = _scratch_name(path.parent)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path`, such as a full disk, into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Have `folder`, which is created, to oneself among all who ask for it this way."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)


def _check_writable(path: Path) -> None:
    nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"Cannot write {path}: {nearest} is not a folder.")
    probe = _scratch_name(nearest)
    probe.touch()
    probe.unlink()


def _scratch_name(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.partial"
