"""Runs nodes together in this process."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from tanav_bringup.stack.description import ENVIRONMENT, PACKAGE, NodeSpec


def run_composed(nodes: Sequence[NodeSpec], ready: Callable[[], None]) -> None:
    """Start the nodes, call `ready`, and spin until Ctrl-C."""
    os.environ.update(ENVIRONMENT)
    from tanav_nodes.support.running import run_nodes  # NumPy reads the environment on import.

    makers = [partial(node_class(node.name), node.ros_arguments()) for node in nodes]
    run_nodes(makers, ["--ros-args", "--log-level", nodes[0].log_level], ready)


def node_class(name: str) -> Any:
    """The class of a node: `local_mapper.LocalMapperNode` for `local_mapper`."""
    return getattr(import_module(f"{PACKAGE}.{name}"), f"{name.title().replace('_', '')}Node")
