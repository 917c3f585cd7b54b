"""What tanav cannot install for itself. Each check names what is missing in one sentence."""

import os
import platform
import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from tanav_core.errors import InputError

_PYTHON = f"python3.{sys.version_info.minor}"


def require_venv() -> None:
    """This Python can make a virtual environment with pip in it."""
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise _missing("Python's venv module", f"{_PYTHON}-venv")


def require_build_tools() -> None:
    """ROS interfaces can be compiled for this Python."""
    if not shutil.which((os.environ.get("CXX") or "c++").split()[0]):
        raise _missing("a C++ compiler", "g++")
    if not shutil.which("make"):
        raise _missing("make", "make")
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        raise _missing("the Python headers", f"{_PYTHON}-dev")


def require_wheel_platform() -> None:
    """The ROS wheels run on this machine."""
    machine = f"{platform.system()} {platform.machine()}"
    if machine != "Linux x86_64":
        raise InputError(
            f"The ROS 2 wheels exist only for Linux x86_64, not for {machine}, "
            "so install ROS 2 Jazzy and source its setup.bash."
        )


def require_matching_python(ros: Path) -> None:
    """The ROS that is sourced from `ros` was built for this Python."""
    rclpy = find_spec("rclpy")
    extension = f"_rclpy_pybind11{sysconfig.get_config_var('EXT_SUFFIX')}"
    if not (rclpy and rclpy.origin and Path(rclpy.origin).with_name(extension).is_file()):
        raise InputError(
            f"The ROS 2 sourced from {ros} has no rclpy for {_PYTHON} ({sys.executable}), "
            "so run tanav with the Python that this ROS uses."
        )


def require_ros_generators(ros: Path) -> None:
    """This Python sees the modules with which the ROS sourced from `ros` generates interfaces."""
    if missing := [module for module in ("catkin_pkg", "em", "lark") if not find_spec(module)]:
        raise InputError(
            f"The ROS 2 sourced from {ros} needs {', '.join(missing)}, which {sys.executable} "
            "cannot import, so install tanav in a venv made with --system-site-packages."
        )


def _missing(what: str, debian_package: str) -> InputError:
    return InputError(f"tanav needs {what} (Debian and Ubuntu: sudo apt install {debian_package}).")
