"""Sends goals to a running tanav from plain Python.

with Client() as robot:
    result = robot.navigate(Path("kitchen.jpg").read_bytes(), on_progress=print)
"""

from __future__ import annotations

import math
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import rclpy
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient
from rclpy.experimental import EventsExecutor
from rclpy.parameter import parameter_value_to_python
from rclpy.signals import SignalHandlerOptions
from tanav_msgs.action import Explore, NavigateToImage, NavigateToRoom
from tanav_msgs.srv import ListDestinations

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.messages import Message, like
from tanav_core.navigator import ErrorCode
from tanav_nodes.convert.goals import (
    DESTINATIONS,
    EXPLORE,
    NAVIGATE_TO_IMAGE,
    NAVIGATE_TO_ROOM,
    read_duration,
    write_duration,
)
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


class Whereabouts(NamedTuple):
    """The feedback of a room goal: metres to go, the present room or "", and seconds."""

    distance_remaining: float
    room: str
    seconds: float


class Coverage(NamedTuple):
    """The feedback of exploring: the share driven of the floor found so far, and seconds."""

    covered: float
    seconds: float


_Watcher = Callable[[Any], object]
_ACTIONS = {
    NAVIGATE_TO_IMAGE: (NavigateToImage, Progress),
    NAVIGATE_TO_ROOM: (NavigateToRoom, Whereabouts),
    EXPLORE: (Explore, Coverage),
}


def _ignore(progress: object) -> None:
    pass


class _Ending(NamedTuple):
    code: ErrorCode
    message: str
    seconds: float


class Result(_Ending):
    """How a goal ended, after how many seconds on the robot's clock, and through which `rooms`."""

    rooms: Sequence[str] = ()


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
        self._actions = {
            name: ActionClient(self.node, action, name) for name, (action, _) in _ACTIONS.items()
        }
        self._executor = EventsExecutor(context=self._context)
        self._executor.add_node(self.node)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
        for action in self._actions.values():
            action.destroy()
        self.node.destroy_node()
        self._context.shutdown()

    def navigate(self, picture: bytes, **options: Any) -> Result:
        """`send` a goal and wait for its end. Ctrl-C cancels it."""
        return self._see_through(self.send(picture, **options))

    def navigate_to_room(
        self,
        room: str,
        *,
        tolerance: float = 0.0,
        timeout: float = 0.0,
        on_progress: _Watcher = _ignore,
    ) -> Result:
        """Have the robot drive into a room of its model. Ctrl-C cancels."""
        request = NavigateToRoom.Goal(room=room, tolerance=float(tolerance))
        return self._see_through(self._send(NAVIGATE_TO_ROOM, request, timeout, on_progress))

    def destinations(self) -> tuple[list[str], list[str]]:
        """The names of the robot's rooms, and of its saved places."""
        answer = self._call(ListDestinations, DESTINATIONS)
        if answer.error_msg:
            raise InputError(answer.error_msg)
        return list(answer.rooms), list(answer.places)

    def explore(
        self,
        *,
        timeout: float = 0.0,
        on_progress: _Watcher = _ignore,
        check: Callable[[], object] | None = None,
    ) -> Result:
        """Have the robot cover the home. Ctrl-C cancels, and so does an exception from `check`."""
        return self._see_through(self._send(EXPLORE, Explore.Goal(), timeout, on_progress), check)

    def send(
        self,
        picture: bytes = b"",
        *,
        place: str = "",
        tolerance: float = 0.0,
        timeout: float = 0.0,
        on_progress: _Watcher = _ignore,
    ) -> Goal:
        """Start towards the content of a picture file; metres and seconds of zero are defaults."""
        request = NavigateToImage.Goal(place=place, tolerance=float(tolerance))
        request.image.data = like(request.image.data, np.frombuffer(picture, np.uint8))
        return self._send(NAVIGATE_TO_IMAGE, request, timeout, on_progress)

    def result(self, goal: Goal, seconds: float = math.inf) -> Result:
        """Wait for the end of `goal`; `NOT_READY` if the navigator is gone or `seconds` pass."""
        deadline = time.monotonic() + seconds
        while not self.wait(goal.ending.done, 0.5):
            if time.monotonic() > deadline or not self._is_answering():
                return Result(ErrorCode.NOT_READY, "The navigator stopped answering.", 0.0)
        ended = goal.ending.result().result
        code = ErrorCode(ended.error_code)
        result = Result(code, ended.error_msg, read_duration(ended.navigation_time))
        result.rooms = list(ended.rooms)
        return result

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

    def parameters(self, node: str, *names: str) -> list[Any]:
        """The values of parameters of one of the robot's nodes."""
        answer = self._call(GetParameters, f"{node}/get_parameters", names=names)
        return list(map(parameter_value_to_python, answer.values))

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

    def _is_answering(self) -> bool:
        return any(action.server_is_ready() for action in self._actions.values())

    def _call(self, kind: Any, name: str, **fields: object) -> Message:
        service, deadline = self.node.create_client(kind, name), time.monotonic() + self._patience
        while self.wait(service.service_is_ready, deadline - time.monotonic()):
            answer = service.call_async(kind.Request(**fields))
            if self.wait(answer.done, _RESEND):
                return answer.result()
            if time.monotonic() > deadline:
                break
        raise self._unanswered(f"No robot answers on {self.node.resolve_topic_name(name)}")

    def _see_through(self, goal: Goal, check: Callable[[], object] | None = None) -> Result:
        try:
            while check and not self.wait(goal.ending.done, 0.2) and self._is_answering():
                check()
            return self.result(goal)
        except BaseException:  # Whatever ends the wait, nobody is watching the robot any more.
            self.cancel(goal)
            raise

    def _send(self, name: str, request: Message, timeout: float, on_progress: _Watcher) -> Goal:
        action, kind = self._actions[name], _ACTIONS[name][1]
        request.timeout = write_duration(timeout)
        deadline = time.monotonic() + self._patience
        while self.wait(action.server_is_ready, deadline - time.monotonic()):
            sent = action.send_goal_async(request, lambda m: on_progress(_read(m.feedback, kind)))
            try:
                if goal := self._accepted(sent):
                    return goal
            except KeyboardInterrupt:
                if goal := self._accepted(sent):
                    self.cancel(goal)
                raise
            if time.monotonic() > deadline:
                break
        raise self._unanswered(f"No robot answers on {self.node.resolve_topic_name(name)}")

    def _accepted(self, sent: Any) -> Goal | None:
        if not self.wait(sent.done, _RESEND):
            return None
        return Goal(sent.result(), sent.result().get_result_async())

    def _unanswered(self, problem: str) -> InputError:
        domain = self._context.get_domain_id()
        return InputError(f"{problem} in ROS domain {domain}; start a robot with `tanav sim`.")


def _read(feedback: Message, kind: Any) -> object:
    """The feedback as a tuple of `kind`, whose last field is the seconds."""
    values = (getattr(feedback, field) for field in kind._fields[:-1])
    return kind(*values, read_duration(feedback.navigation_time))
