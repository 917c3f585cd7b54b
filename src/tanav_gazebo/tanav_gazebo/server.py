"""A Gazebo of our own, which nothing else on the network or the machine hears."""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import uuid
from pathlib import Path
from typing import Any

from tanav_core.errors import InputError
from tanav_gazebo.installation import RELAY, Installation

_NICENESS = 5
"""Rendering on the CPU takes every core, and must not keep the robot's nodes waiting."""
_LOG_LINES_SHOWN = 5


class Server:
    """Gazebo, paused, on the SDF file `world`. It and that file's folder go with this process."""

    def __init__(self, gazebo: Installation, world: Path, *, headless: bool = True) -> None:
        server = [gazebo.gz, "sim", "-s", "--headless-rendering", "-v", "1", str(world)]
        windows = [] if headless else [[gazebo.gz, "sim", "-g"]]
        orders = json.dumps([str(world.parent), server, windows])
        private = {
            "GZ_IP": "127.0.0.1",
            "GZ_PARTITION": f"tanav-{uuid.uuid4().hex[:12]}",
            "GZ_RELAY": "",
            "GZ_HOMEDIR": str(world.parent),
        }
        self._log = world.with_suffix(".log")
        with self._log.open("wb") as log:
            self._relay = subprocess.Popen(
                ["nice", f"-n{_NICENESS}", gazebo.python, RELAY, orders],
                env={k: v for k, v in (os.environ | gazebo.variables | private).items() if v},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def call(self, method: str, *arguments: object) -> Any:
        """Run a method of `relay.Relay`."""
        assert self._relay.stdin and self._relay.stdout
        try:
            os.write(self._relay.stdin.fileno(), pickle.dumps((method, arguments), protocol=4))
            return pickle.load(self._relay.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise self.failure("Gazebo ended") from error

    def failure(self, what: str) -> InputError:
        """An error that says `what` happened, with Gazebo's last words."""
        lines = self._log.read_text(errors="replace").splitlines()[-_LOG_LINES_SHOWN:]
        return InputError(f"{what}; it last said: {' '.join(lines) or 'nothing.'}")

    def close(self) -> None:
        """End Gazebo."""
        assert self._relay.stdin
        self._relay.stdin.close()
        self._relay.wait()
