"""The virtual environment in which `./tanav` runs a checkout."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

from tanav_bringup.environment import prerequisites
from tanav_bringup.environment.prefixes import sourced_prefix
from tanav_bringup.environment.steps import Step, digest, once, state_folder


def enter_venv(root: Path) -> NoReturn:
    """Become the `tanav` of the checkout at `root`, installing its dependencies if need be."""
    ros = sourced_prefix("rclpy")
    if ros:
        prerequisites.require_matching_python(ros)
    venv = state_folder() / f"venv-{digest(root, Path(sys.executable).resolve(), ros)}"
    version = digest(*((root / f).read_bytes() for f in ("pyproject.toml", "constraints.txt")))
    once("the Python packages", venv, version, partial(_install, root, beside_ros=bool(ros)))
    if "PYTHONPATH" in os.environ:  # it outranks the venv, and may hold a colcon build of tanav
        sources = [str(setup.parent) for setup in sorted(root.glob("src/*/setup.py"))]
        others = os.environ["PYTHONPATH"].split(os.pathsep)
        os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(sources + others))
    python = venv / "bin" / "python"
    os.execv(python, [str(python), str(venv / "bin" / "tanav"), *sys.argv[1:]])


def _install(root: Path, step: Step, beside_ros: bool) -> None:
    prerequisites.require_venv()
    python = step.folder / "bin" / "python"
    if not python.exists():
        options = ["--system-site-packages"] if beside_ros else []
        step.run(Path(sys.executable).resolve(), "-m", "venv", *options, step.folder)
    requirements = ["--constraint", str(root / "constraints.txt"), "--editable", f"{root}[dev]"]
    if beside_ros:
        requirements += _keep_numpy_abi()
    step.run(python, "-m", "pip", "install", *requirements)


def _keep_numpy_abi() -> list[str]:
    """System packages that were built against NumPy 1, such as cv_bridge, fail under NumPy 2."""
    from importlib.metadata import distributions

    on_numpy_1 = any(numpy.version.startswith("1.") for numpy in distributions(name="numpy"))
    return ["numpy<2"] if on_numpy_1 else []
