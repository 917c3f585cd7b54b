"""Gives a process Gazebo: the user's own, or else one from conda-forge."""

import os
import shutil
from functools import partial

from tanav_bringup.environment.steps import STAMP, Step, digest, once, state_folder
from tanav_core.errors import InputError
from tanav_gazebo.installation import ADVICE, PREFIX_VARIABLE, find_gazebo

_PACKAGES = ("python=3.11", "gz-sim=10.1", "gz-transport-python", "gz-msgs-python", "mesalib")
_VERSION = digest(_PACKAGES)
_FOLDER = state_folder() / f"gazebo-{_VERSION}"


def has_gazebo() -> bool:
    """Whether there is one already, which this process and its children will then find."""
    if find_gazebo():
        return True
    if built := (_FOLDER / STAMP).is_file():
        os.environ[PREFIX_VARIABLE] = str(_FOLDER / "env")
    return built


def provide_gazebo() -> None:
    """Make `has_gazebo` true, setting one up if need be."""
    if has_gazebo():
        return
    installer = shutil.which("micromamba") or shutil.which("conda")
    if installer is None:
        raise InputError(ADVICE)
    once("Gazebo (3 GB)", _FOLDER, _VERSION, partial(_install, installer))
    has_gazebo()


def _install(installer: str, step: Step) -> None:
    source = "--override-channels", "--channel", "conda-forge"
    step.run(installer, "create", "--yes", "--prefix", step.folder / "env", *source, *_PACKAGES)
