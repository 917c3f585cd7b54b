"""Reads the description of the stack in `config/`.

Launch files import this under ROS's own Python, so it needs nothing but PyYAML.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import yaml

from tanav_bringup import resources
from tanav_bringup.environment.gazebo import provide_gazebo
from tanav_bringup.simulators import Sim
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_folder

_DESCRIPTION = yaml.safe_load((resources.CONFIG / "sim.yaml").read_bytes())
_CHOICES = {
    "log_level": ("debug", "info", "warn", "error", "fatal"),
    **dict.fromkeys(("use_sim_time", "use_composition", "use_respawn", "rviz"), ("true", "false")),
}

PACKAGE = "tanav_nodes"
ARGUMENTS: dict[str, dict[str, str]] = _DESCRIPTION["arguments"]
"""The `description` of each argument, and its `default` if it has one."""
REMAPPINGS: dict[str, str] = _DESCRIPTION["remappings"]
ENVIRONMENT: dict[str, str] = _DESCRIPTION["environment"]


@dataclass(frozen=True)
class NodeSpec:
    """One node to start. `name` is also that of its executable and of its module."""

    name: str
    namespace: str
    parameters: dict[str, str | bool]
    params_file: str
    log_level: str
    package: str = PACKAGE
    alias: str = ""
    """Its name in ROS, if not `name`."""

    def ros_arguments(self) -> list[str]:
        """All of it as a ROS command line."""
        options = [("-r", f"__ns:={self.namespace}"), ("--log-level", self.log_level)]
        options += [("-r", f"{old}:={new}") for old, new in REMAPPINGS.items()]
        options += [("-r", f"__node:={self.alias}")] if self.alias else []
        for name, value in self.parameters.items():
            options.append(("-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"))
        if self.params_file:
            options.append(("--params-file", self.params_file))
        return ["--ros-args", *(word for option in options for word in option)]


def describe(given: Mapping[str, object]) -> list[NodeSpec]:
    """The nodes to start for these arguments; one that is missing or None takes its default.

    Gazebo is set up if they ask for it.
    """
    values = {name: argument.get("default", "") for name, argument in ARGUMENTS.items()}
    values |= {name: str(value) for name, value in given.items() if value not in (None, "")}
    _check(values)
    shipped = None if values["map"] else resources.SHIPPED.get((values["world"], values["robot"]))
    if model := values["model"] or shipped:
        values["model"] = str(Path(model).absolute())
    values["user_folder"] = str(resources.user_folder(Path(values["model"])) or "")
    values["laser"] = "true" if _has_laser(values["robot"]) else ""
    values |= {sim.value: "" for sim in Sim} | {values["sim"] or Sim.FAST.value: "true"}
    if values[Sim.GAZEBO.value]:
        provide_gazebo()
    common: dict[str, str | bool] = {"use_sim_time": values["use_sim_time"].lower() == "true"}
    return [
        NodeSpec(
            name,
            "/" + values["namespace"].strip("/"),
            common
            | {key: values[word] for key, word in node["parameters"].items() if values[word]},
            values["params_file"],
            values["log_level"],
            node.get("package", PACKAGE),
        )
        for name, node in _DESCRIPTION["nodes"].items()
        if "only_with" not in node or values[node["only_with"]]
    ]


def recorder_beside(bag: Path, namespace: str, simulated: bool) -> NodeSpec:
    """A recorder for a robot that is running already, and may have one of its own."""
    *_, recorder = describe({"record": bag, "namespace": namespace, "use_sim_time": simulated})
    return replace(recorder, alias=f"recorder_{os.getpid()}")


def explain(argument: str) -> str:
    """The description of an argument, for `--help`."""
    return ARGUMENTS[argument]["description"]


def check_namespace(namespace: str) -> None:
    """Refuse what ROS would."""
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/|$))*", namespace, re.ASCII):
        raise InputError(
            f"The namespace {namespace!r} must be words of letters, digits and underscores, "
            "joined by slashes and not starting with a digit."
        )


def _has_laser(robot: str) -> bool:
    """Read without importing `tanav_description`. The nodes refuse a name that it lacks."""
    package = find_spec("tanav_description")
    assert package and package.origin
    files = Path(package.origin).with_name("robots").glob("*.yaml")
    return any("laser" in yaml.safe_load(f.read_bytes()) for f in files if f.stem == robot)


def _check_parameter_file(path: Path) -> None:
    """ROS passes over a file of the wrong form without a word."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the parameter file {path}: {error.strerror}.") from error
    if b"ros__parameters" not in text:
        raise InputError(f"{path} is not a ROS parameter file: it has no ros__parameters.")


def _check(values: Mapping[str, str]) -> None:
    check_namespace(values["namespace"])
    for name, choices in _CHOICES.items():
        if values[name].lower() not in choices:
            raise InputError(f"{name} is {values[name]!r}; choose from: {', '.join(choices)}.")
    if values["sim"] not in ("", *Sim):
        raise InputError(f"sim is {values['sim']!r}; choose from: {', '.join(Sim)}.")
    if values["params_file"]:
        _check_parameter_file(Path(values["params_file"]))
    if values["record"]:
        check_new_folder(Path(values["record"]))
