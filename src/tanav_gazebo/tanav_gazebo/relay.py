"""Talks gz-transport for `server.Server`, which sends it pickled calls on standard input.

This runs as a script under Gazebo's own Python, whose protobuf and C++ libraries need not agree
with tanav's, so it imports nothing of tanav. It leads a process group that holds Gazebo too, and
ends that group when its input closes, however tanav ended.
"""

from __future__ import annotations

import json
import math
import os
import pickle
import select
import shutil
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any

try:
    transport, _MESSAGES = import_module("gz.transport"), "gz.msgs"
except ImportError:  # Harmonic's names carry their versions.
    transport, _MESSAGES = import_module("gz.transport13"), "gz.msgs10"

_MODULES = {"LaserScan": "laserscan", "WorldControl": "world_control"}
_SERVICES = "/world/tanav"
_DISCOVERY_MS = 2000
_Placement = tuple[float, float, float, float]
"""x, y, z and yaw."""
_Pose = tuple[Sequence[float], Sequence[float]]
"""A position, and a quaternion as x, y, z and w."""


def _kind(name: str) -> Any:
    return getattr(import_module(f"{_MESSAGES}.{_MODULES.get(name, name.lower())}_pb2"), name)


def _placement(pose: Any) -> _Placement:
    q, p = pose.orientation, pose.position
    return p.x, p.y, p.z, math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))


_READERS: dict[str, Callable[[Any], object]] = {
    "Contacts": lambda message: len(message.contact),
    "Image": lambda message: message.data,
    "LaserScan": lambda message: list(message.ranges),
    "Model": lambda message: (
        _placement(message.pose),
        {joint.name: joint.axis1.position for joint in message.joint},
    ),
}


class Relay:
    """A paused Gazebo. Topics are given with the names of their message types."""

    def __init__(self) -> None:
        self._node = transport.Node()
        self._publishers: dict[str, tuple[Any, Any]] = {}
        self._kinds: dict[str, str] = {}
        self._newest: dict[str, tuple[float, Any]] = {}
        self._news = threading.Condition()

    def connect(
        self, inputs: Mapping[str, str], outputs: Mapping[str, str], model: str, at: _Pose
    ) -> bool:
        """Subscribe if Gazebo is ready: it offers the `inputs` and listens to the `outputs`.

        Only a request that is awaited finds its service, so each gets one that does nothing:
        `model` is put `at` the place where it is.
        """
        for topic in outputs.keys() - self._publishers.keys():
            kind = _kind(outputs[topic])
            self._publishers[topic] = self._node.advertise(topic, kind), kind
        if not (
            inputs.keys() <= set(self._node.topic_list())
            and all(publisher.has_connections() for publisher, _ in self._publishers.values())
            and self.run(0, _DISCOVERY_MS)
            and self.place(model, at, _DISCOVERY_MS)
        ):
            return False
        self._kinds = dict(inputs)
        for topic, name in inputs.items():
            self._node.subscribe(_kind(name), topic, partial(self._take, topic))
        return True

    def publish(self, messages: Mapping[str, Mapping[str, object]]) -> None:
        """Send a message with the given fields on each topic."""
        for topic, fields in messages.items():
            publisher, kind = self._publishers[topic]
            publisher.publish(kind(**fields))

    def place(self, model: str, at: _Pose, milliseconds: int = 1) -> bool:
        """Have the next step put a model down."""
        position, turn = (dict(zip("xyzw", part, strict=False)) for part in at)
        pose = _kind("Pose")(name=model, position=position, orientation=turn)
        return self._request("set_pose", pose, milliseconds)

    def run(self, steps: int, milliseconds: int = 1) -> bool:
        """Set the physics off on a number of steps."""
        control = _kind("WorldControl")(pause=True, multi_step=steps)
        return self._request("control", control, milliseconds)

    def read(self, topics: Sequence[str], stamp: float, seconds: float) -> dict[str, Any] | None:
        """All that has come since the last reading, once `topics` have reached `stamp`.

        None if that takes more than `seconds`.
        """

        def complete() -> bool:
            return all(self._newest.get(topic, (-1.0,))[0] > stamp - 1e-6 for topic in topics)

        with self._news:
            if not self._news.wait_for(complete, seconds):
                return None
            newest, self._newest = self._newest, {}
        return {topic: _READERS[self._kinds[topic]](news[1]) for topic, news in newest.items()}

    def _take(self, topic: str, message: Any) -> None:
        with self._news:
            stamp = message.header.stamp
            self._newest[topic] = stamp.sec + stamp.nsec / 1e9, message
            self._news.notify()

    def _request(self, service: str, request: Any, milliseconds: int) -> bool:
        """Whether the answer came in time. The request is carried out either way.

        The bindings keep Python's lock while they wait, so a subscription that wants it holds up
        the answer. `read` waits for the effect instead.
        """
        name, answer = f"{_SERVICES}/{service}", _kind("Boolean")
        return bool(self._node.request(name, request, type(request), answer, milliseconds)[0])


def _serve() -> None:
    relay = Relay()
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        while sys.stdin.buffer.peek():  # type: ignore[union-attr]
            method, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(getattr(relay, method)(*arguments), answers, protocol=4)
            answers.flush()


def _is_hung_up(milliseconds: int | None) -> bool:
    poll = select.poll()
    poll.register(0, select.POLLHUP)
    return bool(poll.poll(milliseconds))


def main(folder: str, server: Sequence[str], windows: Sequence[Sequence[str]]) -> None:
    """Run Gazebo's commands until the server ends, a call fails, or the input closes.

    In the last case nobody will read the log, and `folder` is removed.
    """
    os.setpgrp()
    ended = threading.Event()
    start = partial(subprocess.Popen, stdin=subprocess.DEVNULL, stdout=sys.stderr)

    def end_with(task: Callable[[], object]) -> None:
        try:
            task()
        except Exception:
            traceback.print_exc()
        ended.set()

    try:
        for window in windows:
            start(window)
        for task in (start(server).wait, _serve, partial(_is_hung_up, None)):
            threading.Thread(target=end_with, args=[task], daemon=True).start()
        ended.wait()
        if _is_hung_up(0):
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__" and sys.argv[1:]:
    main(*json.loads(sys.argv[1]))
