"""Set-up steps that each fill one folder, once, whatever interrupts or races them."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tanav_bringup import resources
from tanav_core.errors import InputError

STAMP = "tanav.stamp"
_LOG_LINES_SHOWN = 15


def state_folder() -> Path:
    """Where everything that tanav generates for itself is kept."""
    if resources.CHECKOUT:
        return resources.CHECKOUT / ".tanav"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "tanav"


def digest(*inputs: object) -> str:
    """A short name for `inputs` that changes when any of them does."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Step:
    """A step under way: the folder that it fills and the log of its commands."""

    title: str
    folder: Path
    log: IO[bytes]

    def run(self, *command: str | Path, variables: Mapping[str, str] | None = None) -> None:
        """Run `command` with these extra environment variables."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=subprocess.STDOUT,
        )
        if result.returncode:
            lines = Path(self.log.name).read_text(errors="replace").splitlines()
            print(*lines[-_LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
            raise InputError(f"Setting up {self.title} failed; the whole log is {self.log.name}.")


def once(title: str, folder: Path, version: str, fill: Callable[[Step], None]) -> None:
    """Have `fill` bring `folder` to `version`, unless it is there already.

    A complete folder of another version is updated in place; an incomplete one is emptied first.
    """
    stamp = folder / STAMP
    if _holds(stamp, version):
        return
    with _open_log(folder) as log:
        _lock(log, title)
        if _holds(stamp, version):
            return
        if folder.exists() and not stamp.exists():
            shutil.rmtree(folder)
        stamp.unlink(missing_ok=True)
        folder.mkdir(exist_ok=True)
        log.truncate(0)
        print(f"Setting up {title}, once (log: {log.name})", file=sys.stderr)
        fill(Step(title, folder, log))
        stamp.write_text(version)


def _holds(stamp: Path, version: str) -> bool:
    try:
        return stamp.read_text() == version
    except OSError:
        return False


def _open_log(folder: Path) -> IO[bytes]:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        (folder.parent / "COLCON_IGNORE").touch()
        return folder.with_name(f"{folder.name}.log").open("ab")
    except OSError as error:
        raise InputError(f"Cannot set up in {folder.parent}: {error.strerror}.") from error


def _lock(log: IO[bytes], title: str) -> None:
    """The log is the lock, so a command that outlives a killed set-up still holds it."""
    try:
        fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"Waiting for another tanav to set up {title}", file=sys.stderr)
        fcntl.flock(log, fcntl.LOCK_EX)
