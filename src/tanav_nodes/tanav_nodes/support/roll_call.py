"""What the other nodes of the same robot say about themselves."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from tanav_core.messages import Message
from tanav_nodes.support import qos
from tanav_nodes.support.node import DIAGNOSTICS, StackNode

ABSENCE = 5.0
"""Seconds without a report after which a node counts as gone."""


class Fault(NamedTuple):
    """A node's complaint, and when on the robot's clock it was first and last made."""

    message: str
    first: float
    last: float


class RollCall:
    """Follows the diagnostics of the nodes called `names` in the namespace of `node`."""

    def __init__(self, node: StackNode, names: Sequence[str]) -> None:
        self._node = node
        self._heard = dict.fromkeys(self._in_full(names), -math.inf)
        self._faults: dict[str, Fault] = {}
        node.listen(DiagnosticArray, DIAGNOSTICS, self._take, qos.EVERY)

    def absent(self, names: Sequence[str]) -> list[str]:
        """Those of `names` that have not started yet, or have stopped."""
        lately = time.monotonic() - ABSENCE
        return [name for name in self._in_full(names) if self._heard[name] < lately]

    def fault(self, names: Sequence[str], lasting: float = 0.0) -> str | None:
        """The complaint of the first of `names` that has kept one up for `lasting` seconds."""
        faults = (self._faults[name] for name in self._in_full(names) if name in self._faults)
        return next((f.message for f in faults if f.last - f.first >= lasting), None)

    def forget_faults(self) -> None:
        """Count only the complaints that are made from now on."""
        self._faults.clear()

    def _in_full(self, names: Sequence[str]) -> list[str]:
        return [f"{self._node.get_namespace().rstrip('/')}/{name}" for name in names]

    def _take(self, message: Message) -> None:
        now = self._node.now()
        for status in message.status:
            if status.name not in self._heard:
                continue
            if ABSENCE < time.monotonic() - self._heard[status.name] < math.inf:
                self._node.get_logger().info(f"{status.name} is back.")
            self._heard[status.name] = time.monotonic()
            before = self._faults.pop(status.name, None)
            if status.level == DiagnosticStatus.ERROR:
                first = min(before.first, now) if before else now
                self._faults[status.name] = Fault(status.message, first, now)
