"""Builds interface packages, so that nobody has to run colcon before `tanav`."""

import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tanav_bringup.environment import prerequisites
from tanav_bringup.environment.prefixes import search_paths, sourced_prefix
from tanav_bringup.environment.steps import Step, digest, once, state_folder

_INPUTS = ("CMakeLists.txt", "package.xml", "action/*.action", "msg/*.msg", "srv/*.srv")


def interface_prefix(source: Path, ros: Path) -> Path:
    """The prefix that holds the package at `source`, built against the ROS at `ros` if need be.

    Each version gets its own prefix, so a rebuild takes nothing away from running nodes.
    """
    files = sorted(file for pattern in _INPUTS for file in source.glob(pattern))
    version = digest(ros, _release(ros), sys.prefix, [(f.name, f.read_bytes()) for f in files])
    prefix = state_folder() / f"{source.name}-{version}"
    once(source.name, prefix, version, partial(_build, source, ros))
    return prefix


def _release(ros: Path) -> list[bytes]:
    """Changes when ROS is upgraded in a way that may break generated code."""
    manifests = ("share/rosidl_*/package.xml", "share/fastcdr/package.xml")
    return [file.read_bytes() for pattern in manifests for file in sorted(ros.glob(pattern))]


def _build(source: Path, ros: Path, step: Step) -> None:
    prerequisites.require_build_tools()
    if sourced_prefix("rclpy"):
        prerequisites.require_ros_generators(ros)
    # ROS's CMake code trips over accents and brackets in paths, so it is shown plain links.
    with TemporaryDirectory(prefix="tanav-") as scratch:
        links = {"source": source, "ros": ros, "install": step.folder}
        for name, target in links.items():
            Path(scratch, name).symlink_to(target)
        _run_cmake(Path(scratch), step)


def _run_cmake(scratch: Path, step: Step) -> None:
    build = scratch / "build"
    run = partial(step.run, variables=search_paths([scratch / "ros"]))
    settings = (
        "-DBUILD_TESTING=OFF",
        f"-DCMAKE_INSTALL_PREFIX={scratch / 'install'}",
        f"-DPython3_EXECUTABLE={sys.executable}",
    )
    run("cmake", "-S", scratch / "source", "-B", build, "-G", "Unix Makefiles", *settings)
    run("cmake", "--build", build, "--target", "install", "--parallel", str(os.cpu_count() or 1))
