"""Samples the candidate paths of each decision."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from nav_msgs.msg import Path
from pydantic import Field
from tanav_msgs.msg import Candidates, LocalMap

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.messages import Message
from tanav_core.planning.paths import Plan
from tanav_core.planning.sampler import PathSampler, SamplerSettings
from tanav_core.scoring.scorer import DECISION_PERIOD
from tanav_description import load_robot
from tanav_nodes.convert.local_maps import read_local_map
from tanav_nodes.convert.paths import read_plan, write_candidates
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

_JITTER = 0.02


class Parameters(SamplerSettings, RobotParameters):
    """The parameters of `path_sampler`."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seeds the random trees."""


class PathSamplerNode(StackNode):
    """`local_map`, `plan` -> `candidates`, on the first map of each decision period."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("path_sampler", arguments)
        parameters = declare(self, Parameters)
        robot = load_robot(parameters.robot)
        PathSampler(robot).sample(rehearsal.local_map(), Pose(), Plan(0.0, np.zeros((4, 2))))
        self._sampler = PathSampler(robot, parameters, parameters.seed)
        self._plan = Path()
        self._sampled = -math.inf
        self._candidates = self.create_publisher(Candidates, "candidates", qos.NEWEST)
        self.listen(Path, "plan", self._on_plan, qos.NEWEST)
        self.listen(LocalMap, "local_map", self._on_map, qos.NEWEST)

    def _on_plan(self, plan: Message) -> None:
        self._plan = plan

    def _on_map(self, message: Message) -> None:
        stamp = messages.read_stamp(message)
        if 0 <= stamp - self._sampled < DECISION_PERIOD - _JITTER:
            return
        previous = read_plan(self._plan) if stamp > self._sampled else None
        self._sampled = stamp
        pose = messages.read_pose(message.pose)
        candidates = self._sampler.sample(read_local_map(message), pose, previous)
        self._candidates.publish(write_candidates(candidates))


def main() -> None:
    """Run the node."""
    run_node(PathSamplerNode)


if __name__ == "__main__":
    main()
