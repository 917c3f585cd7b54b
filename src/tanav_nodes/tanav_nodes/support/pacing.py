"""Steps a simulator as fast as the robot's nodes answer."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from nav_msgs.msg import Path

from tanav_core import messages
from tanav_core.messages import Message
from tanav_core.scoring.scorer import DECISION_PERIOD
from tanav_nodes.support import qos
from tanav_nodes.support.node import StackNode

PATIENCE = 1.0
"""Seconds of real time for which an answer is awaited."""


class Pacer:
    """Keeps the nodes in lockstep, so that a run does not depend on the machine's load.

    While a plan is being followed, the next step comes as soon as the guard has answered this one
    and any decision that is due has been made. Otherwise time passes as in reality.
    """

    def __init__(self, node: StackNode, step: Callable[[], float], period: float) -> None:
        """`step` lets `period` seconds pass, and returns the time."""
        self._step, self._period = step, period
        self._now, self._planned = 0.0, -math.inf
        self._stepped = time.monotonic()
        self._answered = False
        self._timer = node.every(period, self._on_timer)
        node.listen(Path, "plan", self._on_plan, qos.NEWEST)

    def answer(self) -> None:
        """Note that a command has come."""
        self._answered = True
        self._step_if_answered()

    def _on_plan(self, plan: Message) -> None:
        self._planned = messages.read_stamp(plan) if plan.poses else -math.inf
        self._step_if_answered()

    def _step_if_answered(self) -> None:
        if self._answered and self._now - self._planned < DECISION_PERIOD - self._period / 2:
            self._advance()

    def _on_timer(self) -> None:
        driving = self._now - self._planned < DECISION_PERIOD + self._period / 2
        if not driving or time.monotonic() - self._stepped > PATIENCE:
            self._advance()

    def _advance(self) -> None:
        self._answered, self._stepped = False, time.monotonic()
        self._now = self._step()
