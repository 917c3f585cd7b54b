"""Follows the navigator's plan."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np
from nav_msgs.msg import Path
from pydantic import Field
from tanav_msgs.msg import LocalMap
from trajectory_msgs.msg import JointTrajectory

from tanav_core import messages
from tanav_core.control.follower import REST, FollowerSettings, PathFollower
from tanav_core.geometry import Pose, Twist
from tanav_core.messages import Message
from tanav_core.planning.paths import Plan
from tanav_core.sensors import Gaze
from tanav_description import load_robot
from tanav_nodes.convert.head import write_head_command
from tanav_nodes.convert.local_maps import read_local_map
from tanav_nodes.convert.paths import read_plan
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.commands import Commands
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.parameters import CommandParameters, RobotParameters, declare
from tanav_nodes.support.running import run_node


class Parameters(FollowerSettings, CommandParameters, RobotParameters):
    """The parameters of `path_follower`."""

    navigator_timeout: float = Field(default=0.25, gt=0.1, le=5.0)
    """Seconds of real time after which the robot stops if the plan is not repeated."""


class PathFollowerNode(StackNode):
    """`plan`, `local_map` -> `cmd_vel_nav`, `head/joint_trajectory`; silent without a plan."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("path_follower", arguments)
        parameters = declare(self, Parameters)
        robot = load_robot(parameters.robot)
        ahead = Plan(0.0, np.linspace((0.0, 0.0), (1.0, 0.0), 11))
        PathFollower(robot).follow(0.0, ahead, Pose(), rehearsal.local_map())
        self._follower = PathFollower(robot, parameters)
        self._timeout = parameters.navigator_timeout
        self._has_head = robot.depth is not None
        self._plan: Plan | None = None
        self._heard = 0.0
        self._commands = Commands(self, "cmd_vel_nav", parameters)
        self._head = self.create_publisher(JointTrajectory, "head/joint_trajectory", qos.NEWEST)
        self.listen(Path, "plan", self._on_plan, qos.NEWEST)
        self.listen(LocalMap, "local_map", self._on_map, qos.NEWEST)

    def close(self) -> None:
        """Stop."""
        super().close()
        self._rest()

    def _on_plan(self, message: Message) -> None:
        if message.poses:
            self._plan, self._heard = read_plan(message), time.monotonic()
        else:
            self._rest()

    def _on_map(self, message: Message) -> None:
        if self._plan is None or time.monotonic() - self._heard > self._timeout:
            self._rest()
            return
        local_map, pose = read_local_map(message), messages.read_pose(message.pose)
        self._send(*self._follower.follow(local_map.stamp, self._plan, pose, local_map))

    def _rest(self) -> None:
        if self._plan is not None:
            self._plan = None
            self._send(*REST)

    def _send(self, twist: Twist, gaze: Gaze) -> None:
        if self._has_head:
            self._head.publish(write_head_command(gaze))
        self._commands.send(twist)


def main() -> None:
    """Run the node."""
    run_node(PathFollowerNode)


if __name__ == "__main__":
    main()
