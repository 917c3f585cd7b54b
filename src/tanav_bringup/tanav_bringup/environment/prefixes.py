"""Install prefixes: finding ROS packages in them, and putting them on the search paths."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tanav_bringup.environment.steps import STAMP

SITE_PACKAGES = Path("lib", f"python3.{sys.version_info.minor}", "site-packages")


def sourced_prefix(package: str) -> Path | None:
    """The prefix in which the user's own ROS set-up provides `package`, if it does."""
    for prefix in map(Path, _entries("AMENT_PREFIX_PATH")):
        marker = prefix / "share/ament_index/resource_index/packages" / package
        if marker.is_file() and not (prefix / STAMP).exists():
            return prefix
    return None


def search_paths(prefixes: Sequence[Path]) -> dict[str, str]:
    """The search path variables, extended to this Python's programs and to `prefixes`."""
    sites = [prefix / SITE_PACKAGES for prefix in prefixes]
    bundled = [folder for site in sites for folder in sorted(site.glob("ros_*.libs"))]
    wanted = {
        "PATH": [Path(sys.executable).parent, *(prefix / "bin" for prefix in prefixes)],
        "PYTHONPATH": sites,
        "LD_LIBRARY_PATH": [*(prefix / "lib" for prefix in prefixes), *bundled],
        "AMENT_PREFIX_PATH": prefixes,
        "CMAKE_PREFIX_PATH": prefixes,
    }
    return {name: _extended(name, folders) for name, folders in wanted.items()}


def _extended(variable: str, folders: Sequence[Path]) -> str:
    """Only missing folders are put in front, so an overlay that was sourced later stays on top."""
    present = _entries(variable)
    missing = [str(folder) for folder in folders if folder.is_dir() and str(folder) not in present]
    return os.pathsep.join(missing + present)


def _entries(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]
