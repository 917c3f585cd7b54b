"""Rates the candidate paths so as to cover a home that the robot has no map of."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

from pydantic import Field
from sensor_msgs.msg import LaserScan
from tanav_msgs import msg
from tanav_msgs.srv import SetGoal

from tanav_core import messages
from tanav_core.exploration.explorer import Explorer
from tanav_core.geometry import Pose
from tanav_core.messages import Message
from tanav_description import load_robot
from tanav_nodes.convert.local_maps import read_local_map
from tanav_nodes.convert.paths import read_candidates, write_scores
from tanav_nodes.errands import ExploreErrand
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.frames import BACKLOG, Frames
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node


class Parameters(RobotParameters):
    """The parameters of `explorer`."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seeds the choice among equally good targets."""


class ExplorerNode(StackNode):
    """`candidates`, `local_map`, `scan`, `tf` -> `scores`, while the navigator is exploring."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("explorer", arguments)
        self._settings = declare(self, Parameters)
        self._robot = load_robot(self._settings.robot)
        rehearsing = Explorer(self._robot)
        for _ in range(2):
            rehearsing.observe(rehearsal.scan(), Pose(), rehearsal.local_map())
            rehearsing.rate(rehearsal.candidates())
        self._goal_id, self._rated = "", -math.inf
        self._explorer = self._afresh()
        self._scans: deque[Message] = deque(maxlen=BACKLOG)
        self._local_map: Message | None = None
        self._scores = self.create_publisher(msg.Scores, "scores", qos.EVERY)
        self._frames = Frames(self)
        self.listen(LaserScan, "scan", self._scans.append)
        self.listen(msg.LocalMap, "local_map", self._on_map, qos.NEWEST)
        self.listen(msg.Candidates, "candidates", self._on_candidates, qos.NEWEST)
        self.create_service(SetGoal, ExploreErrand.service, self._on_goal)

    def _afresh(self) -> Explorer:
        return Explorer(self._robot, self._settings.seed)

    def _on_goal(self, request: Message, response: Message) -> Message:
        self._goal_id, self._explorer = request.goal_id, self._afresh()
        return response

    def _on_map(self, message: Message) -> None:
        self._local_map = message

    def _on_candidates(self, message: Message) -> None:
        if not (self._goal_id and self._local_map):
            return
        candidates = read_candidates(message)
        if candidates.stamp < self._rated:
            self._explorer = self._afresh()
        self._rated = candidates.stamp
        if placed := self._frames.take_newest(self._scans):
            reading, pose, mount = placed
            scan = messages.read_usable_scan(reading, mount)
            self._explorer.observe(scan, pose, read_local_map(self._local_map))
            scores = self._explorer.rate(candidates)
            self._scores.publish(write_scores(self._goal_id, candidates, scores))


def main() -> None:
    """Run the node."""
    run_node(ExplorerNode)


if __name__ == "__main__":
    main()
