"""Gives a process ROS 2 and tanav's interfaces."""

import os
import sys
from pathlib import Path

from tanav_bringup import resources
from tanav_bringup.environment import prerequisites, wheels
from tanav_bringup.environment.interfaces import interface_prefix
from tanav_bringup.environment.prefixes import search_paths, sourced_prefix

_INTERFACES = (resources.INTERFACE_SOURCES, Path(__file__).with_name("tf2_msgs"))


def enter_ros() -> None:
    """Return once this process can import ROS and tanav's interfaces.

    The library path is read only at start-up, so this may run the same command line again from its
    beginning. Call it before anything that must not happen twice.
    """
    variables = ros_variables()
    if any(os.environ.get(name, "") != value for name, value in variables.items()):
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], {**os.environ, **variables})


def ros_variables() -> dict[str, str]:
    """The environment variables that give a process ROS, after setting up what is missing."""
    variables = {}
    prefixes = []
    if ros := sourced_prefix("rclpy"):
        prerequisites.require_matching_python(ros)
    else:
        ros = wheels.wheels_prefix()
        prefixes.append(ros)
        variables.update(wheels.NO_RESTART)
    missing = [source for source in _INTERFACES if not sourced_prefix(source.name)]
    prefixes += [interface_prefix(source, ros) for source in missing]
    if "ROS_AUTOMATIC_DISCOVERY_RANGE" not in os.environ:
        variables["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    return variables | search_paths(prefixes)
