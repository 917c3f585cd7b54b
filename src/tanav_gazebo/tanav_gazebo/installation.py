"""Finding Gazebo. Launch files import this, so it uses the standard library alone."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tanav_core.errors import InputError

PREFIX_VARIABLE = "TANAV_GAZEBO"
"""Names a conda environment that holds Gazebo, which then comes before the system's."""
ADVICE = (
    "Gazebo is needed: install micromamba or conda, with which tanav sets it up, or Harmonic and "
    "its Python bindings (ros-jazzy-gz-sim-vendor with gz_transport_vendor 0.0.9 or newer, or "
    "gz-harmonic with python3-gz-transport13)."
)
RELAY = Path(__file__).with_name("relay.py")
_SYSTEM_PYTHON = "/usr/bin/python3"


@dataclass(frozen=True)
class Installation:
    """The `gz` command, a Python that has Gazebo's bindings, and the variables that both need."""

    gz: str
    python: str
    variables: dict[str, str] = field(default_factory=dict)


def find_gazebo() -> Installation | None:
    """The Gazebo that `PREFIX_VARIABLE` names, or else the system's, if it has Python bindings."""
    if prefix := os.environ.get(PREFIX_VARIABLE):
        return _in_conda(Path(prefix).absolute())
    if gz := shutil.which("gz"):
        for python in (str(Path(gz).with_name("python3")), sys.executable, _SYSTEM_PYTHON):
            if _has_bindings(python):
                return Installation(gz, python)
    return None


def require_gazebo() -> Installation:
    """Like `find_gazebo`, but says what to install if there is none."""
    if found := find_gazebo():
        return found
    raise InputError(ADVICE)


def _in_conda(prefix: Path) -> Installation:
    """Sets what activation would, and keeps ROS's libraries out."""
    gz, python = prefix / "bin" / "gz", prefix / "bin" / "python3"
    if not (gz.is_file() and python.is_file()):
        raise InputError(f"{PREFIX_VARIABLE} is {prefix}, which lacks bin/gz or bin/python3.")
    variables = {
        "CONDA_PREFIX": str(prefix),
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.defpath}",
        "GZ_CONFIG_PATH": str(prefix / "share" / "gz"),
        "OGRE2_RESOURCE_PATH": str(prefix / "lib" / "OGRE-Next"),
        "LD_LIBRARY_PATH": "",
        "PYTHONPATH": "",
        "PYTHONNOUSERSITE": "1",
    }
    return Installation(str(gz), str(python), variables)


def _has_bindings(python: str) -> bool:
    """Without arguments the relay only imports them."""
    return bool(shutil.which(python)) and not (
        subprocess.run([python, RELAY], capture_output=True, stdin=subprocess.DEVNULL).returncode
    )
