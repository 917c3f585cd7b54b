"""Has the last word on every command."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence

from nav_msgs import msg as nav
from pydantic import Field
from sensor_msgs.msg import LaserScan
from tanav_msgs import msg

from tanav_core import messages
from tanav_core.control.guard import Guard, GuardSettings, Restraint, Verdict
from tanav_core.geometry import Pose, Twist
from tanav_core.mapping.local_map import LocalMap
from tanav_core.messages import Message
from tanav_core.sensors import Odometry, Scan
from tanav_description import load_robot
from tanav_nodes.convert.local_maps import read_local_map
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.commands import Commands
from tanav_nodes.support.frames import Frames
from tanav_nodes.support.node import Health, StackNode, fault, warning
from tanav_nodes.support.parameters import CommandParameters, RobotParameters, declare
from tanav_nodes.support.running import run_node

PAUSE = 1.5
"""Seconds of real time after which a clock that stands still counts as paused."""
_WATCH_PERIOD = 0.05
_SOURCES = {Restraint.NO_ODOMETRY: ("odom", nav.Odometry), Restraint.NO_SCAN: ("scan", LaserScan)}


class Parameters(GuardSettings, CommandParameters, RobotParameters):
    """The parameters of `guard`."""

    command_timeout: float = Field(default=0.25, gt=0.0, le=1.0)
    """Seconds without a command after which the robot is stopped."""


class GuardNode(StackNode):
    """`cmd_vel_nav`, `odom`, `scan`, `local_map` -> `cmd_vel`. Each command is passed on once."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("guard", arguments)
        parameters = declare(self, Parameters)
        self._guard = Guard(load_robot(parameters.robot), parameters)
        standing = Odometry(0.0, Pose(), Twist())
        self._guard.check(0.0, Twist(0.1), standing, rehearsal.scan(), rehearsal.local_map())
        self._timeout = parameters.command_timeout
        self._odometry: Odometry | None = None
        self._scan: Scan | None = None
        self._unplaced: str | None = None
        self._local_map: LocalMap | None = None
        self._restraint = Restraint.NONE
        self._commanded = -math.inf
        self._last_tick, self._ticked = 0.0, time.monotonic()
        self._commands = Commands(self, "cmd_vel", parameters)
        self._frames = Frames(self, moving=False)
        self.listen(nav.Odometry, "odom", self._on_odometry)
        self.listen(LaserScan, "scan", self._on_scan)
        self.listen(msg.LocalMap, "local_map", self._on_map, qos.NEWEST)
        self.listen(parameters.command_type, "cmd_vel_nav", self._on_command)
        self.every(_WATCH_PERIOD, self._watch)

    def health(self) -> Health:
        """What would stop the robot now, or what last slowed it."""
        if self._is_paused():
            return warning("The clock stands still.")
        if mismatch := self._commands.mismatch():
            return fault(mismatch)
        if self._unplaced is not None:
            return fault(f"tf_static does not place the laser's frame {self._unplaced!r}.")
        restraint = self._check(Twist()).restraint
        if restraint.is_fault and self._local_map is None and self.now() < PAUSE:
            return Health()
        if restraint in _SOURCES and self.is_silent(_SOURCES[restraint][0]):
            reason = self.explain_silence(*_SOURCES[restraint])
            return fault(f"{restraint.value.capitalize()}: {reason}.")
        if restraint.is_fault:
            return fault(f"{restraint.value.capitalize()}.")
        if self._restraint is Restraint.NONE:
            return Health()
        return Health(message=f"Holding back: {self._restraint.value}.")

    def close(self) -> None:
        """Stop."""
        super().close()
        self._commands.stop()

    def _on_odometry(self, message: Message) -> None:
        self._odometry = messages.read_odometry(message)

    def _on_scan(self, message: Message) -> None:
        mount = self._frames.mount(message)
        self._unplaced = message.header.frame_id if mount is None else None
        if mount is not None:
            self._scan = messages.read_scan(message, mount)

    def _on_map(self, message: Message) -> None:
        self._local_map = read_local_map(message)

    def _on_command(self, message: Message) -> None:
        twist, self._restraint = self._check(messages.read_twist(message))
        self._commanded = self.now()
        self._commands.send(twist)

    def _check(self, command: Twist) -> Verdict:
        return self._guard.check(self.now(), command, self._odometry, self._scan, self._local_map)

    def _is_paused(self) -> bool:
        return time.monotonic() - self._ticked > PAUSE

    def _watch(self) -> None:
        now = self.now()
        if now != self._last_tick:
            self._last_tick, self._ticked = now, time.monotonic()
        if self._is_paused() or not 0 <= now - self._commanded <= self._timeout:
            self._restraint = Restraint.NONE
            self._commands.stop()


def main() -> None:
    """Run the node."""
    run_node(GuardNode)


if __name__ == "__main__":
    main()
