"""Runs nodes together in this process."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from tanav_bringup.exits import run_to_exit
from tanav_bringup.stack.description import ENVIRONMENT, PACKAGE, NodeSpec, describe


def run_composed(nodes: Sequence[NodeSpec], ready: Callable[[], None]) -> None:
    """Start the nodes, call `ready`, and spin until Ctrl-C."""
    os.environ.update(ENVIRONMENT)
    from tanav_nodes.support.running import run_nodes  # NumPy reads the environment on import.

    makers = [partial(node_class(node.name, node.package), node.ros_arguments()) for node in nodes]
    run_nodes(makers, ["--ros-args", "--log-level", nodes[0].log_level], ready)


def main() -> None:
    """What `use_composition` starts. Each word of its command line is `ARGUMENT:=VALUE`."""
    given = {name: value for name, _, value in (word.partition(":=") for word in sys.argv[1:])}
    run_to_exit(lambda: run_composed(describe(given), lambda: None))


def node_class(name: str, package: str = PACKAGE) -> Any:
    """The class of a node: `local_mapper.LocalMapperNode` for `local_mapper`."""
    return getattr(import_module(f"{package}.{name}"), f"{name.title().replace('_', '')}Node")
