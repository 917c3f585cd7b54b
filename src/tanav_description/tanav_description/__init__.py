"""The robots that tanav knows, each described once."""

from pathlib import Path

import yaml

from tanav_core.errors import InputError
from tanav_core.robot import Robot

_ROBOTS = Path(__file__).parent / "robots"


def load_robot(name: str = "hsr") -> Robot:
    """The description of the robot called `name`."""
    known = sorted(path.stem for path in _ROBOTS.glob("*.yaml"))
    if name not in known:
        raise InputError(f"There is no robot called {name!r}; choose from: {', '.join(known)}.")
    return Robot.model_validate(yaml.safe_load((_ROBOTS / f"{name}.yaml").read_bytes()))
