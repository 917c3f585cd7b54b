"""Sends goals to a running tanav from plain Python.

with Client() as robot:
    result = robot.navigate(Path("kitchen.jpg").read_bytes(), on_progress=print)
"""

from __future__ import annotations

import math
import time
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import rclpy
from rclpy.action import ActionClient
from rclpy.experimental import EventsExecutor
from rclpy.signals import SignalHandlerOptions
from tanav_msgs.action import NavigateToImage

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.messages import Message, like
from tanav_core.navigator import ErrorCode
from tanav_nodes.convert.goals import ACTION, read_duration, write_duration
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.pictures import RAW, Pictures
from tanav_nodes.support.running import ros_errors

_RESEND = 3.0
"""Seconds after which a goal is sent again: DDS can lose the answer to a client just found."""


class Progress(NamedTuple):
    """The action's feedback: a probability, metres (NaN if not known) and seconds."""

    achievability: float
    distance_remaining: float
    seconds: float


class Result(NamedTuple):
    """How a goal ended, and after how many seconds on the robot's clock."""

    code: ErrorCode
    message: str
    seconds: float


class Goal(NamedTuple):
    """A goal that was sent: rclpy's handle, and the future of its result."""

    handle: Any
    ending: Any


class Client:
    """A ROS node with a context of its own, which spins only while one of its methods waits."""

    def __init__(self, namespace: str = "", patience: float = 10.0) -> None:
        """The robot in `namespace` gets `patience` seconds to answer, or `InputError` is raised."""
        self._patience = patience
        self._context = rclpy.Context()
        with ros_errors():
            rclpy.init(
                args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO
            )
            name = f"tanav_client_{uuid.uuid4().hex[:8]}"
            self.node = StackNode(name, namespace=namespace, context=self._context)
        self._action = ActionClient(self.node, NavigateToImage, ACTION)
        self._executor = EventsExecutor(context=self._context)
        self._executor.add_node(self.node)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
        self._action.destroy()
        self.node.destroy_node()
        self._context.shutdown()

    def navigate(self, picture: bytes, **options: Any) -> Result:
        """`send` a goal and wait for its end. Ctrl-C cancels it."""
        goal = self.send(picture, **options)
        try:
            return self.result(goal)
        except KeyboardInterrupt:
            self.cancel(goal)
            raise

    def send(
        self,
        picture: bytes = b"",
        *,
        place: str = "",
        tolerance: float = 0.0,
        timeout: float = 0.0,
        on_progress: Callable[[Progress], object] = lambda progress: None,
    ) -> Goal:
        """Start towards the content of a picture file; metres and seconds of zero are defaults."""
        request = NavigateToImage.Goal(place=place, tolerance=float(tolerance))
        request.timeout = write_duration(timeout)
        request.image.data = like(request.image.data, np.frombuffer(picture, np.uint8))
        deadline = time.monotonic() + self._patience
        while self.wait(self._action.server_is_ready, deadline - time.monotonic()):
            sent = self._action.send_goal_async(request, lambda m: on_progress(_read(m.feedback)))
            try:
                if goal := self._accepted(sent):
                    return goal
            except KeyboardInterrupt:
                if goal := self._accepted(sent):
                    self.cancel(goal)
                raise
            if time.monotonic() > deadline:
                break
        raise self._unanswered(f"No robot answers on {self.node.resolve_topic_name(ACTION)}")

    def result(self, goal: Goal, seconds: float = math.inf) -> Result:
        """Wait for the end of `goal`; `NOT_READY` if the navigator is gone or `seconds` pass."""
        deadline = time.monotonic() + seconds
        while not self.wait(goal.ending.done, 0.5):
            if time.monotonic() > deadline or not self._action.server_is_ready():
                return Result(ErrorCode.NOT_READY, "The navigator stopped answering.", 0.0)
        ended = goal.ending.result().result
        code = ErrorCode(ended.error_code)
        return Result(code, ended.error_msg, read_duration(ended.navigation_time))

    def cancel(self, goal: Goal) -> Result:
        """Stop the robot, unless `goal` has ended already."""
        goal.handle.cancel_goal_async()
        return self.result(goal, self._patience)

    def snapshot(self) -> Bytes:
        """The camera's next picture, as RGB."""
        pictures: list[Bytes] = []
        known = list(self.node.subscriptions)
        Pictures(self.node, lambda frame, _: pictures.append(frame.image))
        self.wait(lambda: pictures, self._patience)
        for subscription in [new for new in self.node.subscriptions if new not in known]:
            self.node.destroy_subscription(subscription)
        if not pictures:
            raise self._unanswered(f"No picture arrives on {self.node.resolve_topic_name(RAW)}")
        return pictures[0]

    def is_simulated(self) -> bool:
        """Whether a simulator keeps the time, as far as is known from the robot's last answer."""
        return bool(self.node.count_publishers(self.node.resolve_topic_name("clock")))

    def wait(self, condition: Callable[[], object], seconds: float = math.inf) -> bool:
        """Spin until `condition` holds; False if it did not within `seconds`."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(timeout_sec=0.05)
        return True

    def _accepted(self, sent: Any) -> Goal | None:
        if not self.wait(sent.done, _RESEND):
            return None
        return Goal(sent.result(), sent.result().get_result_async())

    def _unanswered(self, problem: str) -> InputError:
        domain = self._context.get_domain_id()
        return InputError(f"{problem} in ROS domain {domain}; start a robot with `tanav sim`.")


def _read(feedback: Message) -> Progress:
    seconds = read_duration(feedback.navigation_time)
    return Progress(feedback.achievability, feedback.distance_remaining, seconds)
