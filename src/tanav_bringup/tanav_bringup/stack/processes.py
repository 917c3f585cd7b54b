"""Runs each node in a process of its own, without the `launch` package."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tanav_bringup.exits import BAD_INPUT
from tanav_bringup.stack.description import ENVIRONMENT, NodeSpec
from tanav_core.errors import InputError

_PR_SET_PDEATHSIG = 1
_die_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))
_GRACE = 10.0


class Processes:
    """Running nodes. They end with the `with` block, or with the thread that started them."""

    def __init__(self, nodes: Sequence[NodeSpec]) -> None:
        self._logs = TemporaryDirectory(prefix="tanav-")
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        for node in nodes:
            self.start(node)

    def __enter__(self) -> Processes:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.running.values():
            process.terminate()
        for process in self.running.values():
            try:
                process.wait(_GRACE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self._logs.cleanup()

    def start(self, node: NodeSpec, *more_arguments: str) -> None:
        """Start a node that is not running."""
        module = f"{node.package}.{node.name}"
        with Path(self._logs.name, node.name).open("wb") as log:
            self.running[node.name] = subprocess.Popen(
                [sys.executable, "-m", module, *node.ros_arguments(), *more_arguments],
                env={**os.environ, **ENVIRONMENT, "ROS_LOG_DIR": self._logs.name},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )

    def log(self, name: str) -> str:
        """What a node has printed."""
        return Path(self._logs.name, name).read_text(errors="replace")

    def check(self) -> None:
        """Raise if a node has ended: `InputError` with its sentence if it was given bad input."""
        for name, process in self.running.items():
            if process.poll() == BAD_INPUT:
                raise InputError(self.log(name).splitlines()[-1])
            if process.returncode is not None:
                raise RuntimeError(f"{name} ended with {process.returncode}:\n{self.log(name)}")
