"""The base of every node: its clock, its inputs and its state of health."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_nodes.support import qos

DIAGNOSTICS = "/diagnostics"
SILENCE = 2.0
"""Seconds on the robot's clock after which an input is reported as silent."""
_CHECK_PERIOD = 0.25
_REPORT_PERIOD = 1.0


class Health(NamedTuple):
    """A level of `DiagnosticStatus` and a sentence."""

    level: bytes = DiagnosticStatus.OK
    message: str = "Working."


def warning(message: str) -> Health:
    """Something that the user may want to know."""
    return Health(DiagnosticStatus.WARN, message)


def fault(message: str) -> Health:
    """Something that keeps the robot from driving."""
    return Health(DiagnosticStatus.ERROR, message)


class StackNode(Node):  # type: ignore[misc]
    """A node that reports its `health` each second and logs only changes.

    Reports begin when the node spins, so a node that reports is ready.
    """

    def __init__(self, name: str, arguments: Sequence[str] = (), **options: Any) -> None:
        """`arguments` are ROS command-line arguments for this node alone."""
        super().__init__(name, cli_args=list(arguments), **options)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._quiet_since: dict[str, float | None] = {}
        self._closed = False
        self._said: set[str] = set()
        self._health, self._reported = Health(), 0.0
        self._diagnostics = self.create_publisher(DiagnosticArray, DIAGNOSTICS, qos.EVERY)
        self.every(_CHECK_PERIOD, self._check_health)

    def health(self) -> Health:
        """How the node is doing."""
        return Health()

    def close(self) -> None:
        """Take no more messages. A node may add its last words, for ROS is still up."""
        self._closed = True

    def now(self) -> float:
        """Seconds on the robot's clock, which is `/clock` in simulation."""
        return float(self.get_clock().now().nanoseconds / 1e9)

    def every(self, seconds: float, callback: Callable[[], object]) -> Any:
        """A timer on the monotonic clock, which neither pauses nor jumps."""
        return self.create_timer(seconds, callback, clock=self._steady)

    def listen(
        self,
        kind: Any,
        topic: str,
        callback: Callable[[Message], None],
        profile: QoSProfile = qos.SENSOR,
        *,
        raw: bool = False,
    ) -> None:
        """Subscribe. A message for which `callback` raises `InputError` is dropped."""

        def take(message: Message) -> None:
            self._quiet_since[topic] = None
            try:
                if not self._closed:
                    callback(message)
            except InputError as error:
                self.say_once(f"Dropped a message on {self.resolve_topic_name(topic)}: {error}")

        self._quiet_since[topic] = None
        self.create_subscription(kind, topic, take, profile, raw=raw)

    def is_silent(self, topic: str) -> bool:
        """Whether nothing has come on a topic of `listen` for `SILENCE` seconds."""
        since = self._quiet_since[topic]
        return since is not None and self.now() - since > SILENCE

    def explain_silence(self, topic: str, kind: Any) -> str:
        """A clause on why no message of the class `kind` may be coming on `topic`."""
        name = self.resolve_topic_name(topic)
        if not self.count_publishers(name):
            return f"nothing publishes {name}"
        return self.mismatch(topic, kind) or f"nothing arrives on {name}"

    def mismatch(self, topic: str, kind: Any) -> str | None:
        """A clause, if someone publishes `topic` in another type than the class `kind`."""
        name = self.resolve_topic_name(topic)
        others = set(map(type_of, self.get_publishers_info_by_topic(name))) - {kind.__name__}
        return f"{name} carries {min(others)}, not {kind.__name__}" if others else None

    def say_once(self, sentence: str) -> None:
        """Warn, unless the same was said before with whatever numbers."""
        gist = re.sub(r"\d+", "", sentence)
        if gist not in self._said:
            self._said.add(gist)
            self.get_logger().warning(sentence)

    def _check_health(self) -> None:
        now = self.now()
        for topic, since in self._quiet_since.items():
            self._quiet_since[topic] = min(since or now, now)
        health = self.health()
        if health != self._health:
            self._log(health)
        elif time.monotonic() - self._reported < _REPORT_PERIOD - _CHECK_PERIOD / 2:
            return
        self._health, self._reported = health, time.monotonic()
        status = DiagnosticStatus(name=self.get_fully_qualified_name(), **health._asdict())
        self._diagnostics.publish(messages.fill_header(DiagnosticArray(status=[status]), now, ""))

    def _log(self, health: Health) -> None:
        if health.level == DiagnosticStatus.OK:
            self.get_logger().info(health.message)
        elif health.level == DiagnosticStatus.WARN:
            self.get_logger().warning(health.message)
        else:
            self.get_logger().error(health.message)


def type_of(endpoint: Any) -> str:
    """The short name of the message type of a publisher or subscriber in the ROS graph."""
    return str(endpoint.topic_type.rpartition("/")[2])
