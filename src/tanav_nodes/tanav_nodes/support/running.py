"""Runs nodes on one thread until the process is asked to stop."""

from __future__ import annotations

import gc
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import cv2
import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.experimental import EventsExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.signals import SignalHandlerOptions

from tanav_core.errors import InputError
from tanav_nodes.support.node import StackNode

_Node = TypeVar("_Node", bound=StackNode)
_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_FAREWELL = 0.1
"""Seconds for last messages to get out."""


def run_node(make: Callable[[], StackNode]) -> None:
    """The `main` of one node: bad input gives one sentence and exit status 2."""
    try:
        run_nodes([make], sys.argv)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        pass


def run_nodes(
    makers: Sequence[Callable[[], _Node]],
    arguments: Sequence[str] = (),
    ready: Callable[[], None] = lambda: None,
) -> list[_Node]:
    """Make the nodes, call `ready`, and spin until Ctrl-C or SIGTERM. They are returned closed."""
    cv2.setNumThreads(1)
    with ExitStack() as cleanup:
        with ros_errors():
            rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
            cleanup.callback(rclpy.shutdown)
            executor = EventsExecutor()
            cleanup.callback(executor.shutdown)
            nodes = [make() for make in makers]
        for node in nodes:
            executor.add_node(node)
        gc.freeze()  # Else each full collection walks all that was imported, and delays a command.
        _spin(executor, nodes, ready)
    return nodes


@contextmanager
def ros_errors() -> Iterator[None]:
    """Turn ROS's complaints about arguments, names and parameter files into `InputError`."""
    native = rclpy_implementation.RCLError, rclpy_implementation.RCLInvalidROSArgsError
    try:
        yield
    except (*native, rclpy_implementation.UnknownROSArgsError, InvalidNamespaceException) as error:
        reason = re.sub(r", at \S+:\d+", "", " ".join(str(error).split()))
        raise InputError(f"ROS cannot start: {reason.rstrip('.')}.") from error


def _spin(executor: Any, nodes: Sequence[StackNode], ready: Callable[[], None]) -> None:
    signals: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _: signals.append(received))
    try:
        ready()
        while not signals:
            executor.spin_once(timeout_sec=0.1)
    finally:
        for node in nodes:
            node.close()
    end = time.monotonic() + _FAREWELL
    while time.monotonic() < end:
        executor.spin_once(timeout_sec=_FAREWELL / 10)
