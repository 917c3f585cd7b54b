"""Plans across the map, for goals that are a room or a pose."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from nav_msgs.msg import OccupancyGrid
from pydantic import Field
from tanav_msgs import msg
from tanav_msgs.srv import SetGoal

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.mapping.local_map import LocalMap
from tanav_core.maps import OccupancyMap
from tanav_core.messages import ODOM, Message
from tanav_core.planning.paths import Candidates
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_core.rooms.classifier import Answer
from tanav_core.rooms.names import UNKNOWN
from tanav_core.rooms.trip import RoomTrip, error_code
from tanav_description import load_robot
from tanav_nodes.convert.local_maps import read_local_map
from tanav_nodes.convert.maps import read_map
from tanav_nodes.convert.paths import read_candidates, write_scores
from tanav_nodes.errands import PointErrand
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.frames import Frames
from tanav_nodes.support.node import SILENCE, Health, StackNode, fault
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

STALE = 2.0
"""Seconds by which `map` to `odom` may lag."""


class Parameters(RobotParameters):
    """The parameters of `route_planner`."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seeds the random trees."""


@dataclass
class _Goal:
    """`trip` is made at the first decision. Without `in_map` the robot plans in `odom` alone."""

    order: Message
    in_map: bool
    trip: RoomTrip | None = None


class RoutePlannerNode(StackNode):
    """`candidates`, `local_map`, `map`, `tf`, `room` -> `scores`, with one path."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("route_planner", arguments)
        self._settings = declare(self, Parameters)
        self._robot = load_robot(self._settings.robot)
        rehearsing = Pilot(self._robot, None, (1.0, 0.0))
        for _ in range(4):
            rehearsing.decide(rehearsal.candidates(), rehearsal.local_map(), Pose())
        self._goal: _Goal | None = None
        self._map: OccupancyMap | None = None
        self._local_map: Message | None = None
        self._room: Message | None = None
        self._decided, self._lack = -math.inf, ""
        self._scores = self.create_publisher(msg.Scores, "scores", qos.EVERY)
        self._frames = Frames(self)
        self.listen(OccupancyGrid, "map", self._on_map, qos.LATCHED_NEWEST)
        self.listen(msg.Room, "room", self._on_room, qos.NEWEST)
        self.listen(msg.LocalMap, "local_map", self._on_local_map, qos.NEWEST)
        self.listen(msg.Candidates, "candidates", self._on_candidates, qos.NEWEST)
        self.create_service(SetGoal, PointErrand.service, self._on_goal)

    def health(self) -> Health:
        """A fault while a goal waits for the map or for the pose in it."""
        return fault(self._lack) if self._goal and self._lack else Health()

    def _on_map(self, message: Message) -> None:
        self._map = read_map(message)

    def _on_room(self, message: Message) -> None:
        self._room = message

    def _on_local_map(self, message: Message) -> None:
        self._local_map = message

    def _on_goal(self, order: Message, response: Message) -> Message:
        if not self.count_publishers(self.resolve_topic_name("map")):
            self._map = None
        in_map = order.pose.header.frame_id != ODOM or self._map is not None
        self._goal, self._lack = _Goal(order, in_map) if order.goal_id else None, ""
        return response

    def _on_candidates(self, message: Message) -> None:
        if not (self._goal and self._local_map):
            return
        candidates, goal = read_candidates(message), self._goal
        if candidates.stamp < self._decided:
            goal.trip = None
        self._decided = candidates.stamp
        if odom := self._odom(goal, candidates.stamp):
            self._scores.publish(
                self._decide(goal, candidates, read_local_map(self._local_map), odom)
            )

    def _odom(self, goal: _Goal, stamp: float) -> Pose | None:
        odom = self._frames.odom_in_map(stamp - STALE) if goal.in_map else Pose()
        if goal.in_map and self._map is None:
            self._lack = f"There is no map: {self.explain_silence('map', OccupancyGrid)}."
            return None
        self._lack = "" if odom else "The robot does not know where it is: tf has no map to odom."
        return odom

    def _decide(self, goal: _Goal, paths: Candidates, local_map: LocalMap, odom: Pose) -> Message:
        try:
            goal.trip = goal.trip or self._set_out(goal, odom)
            decision = goal.trip.decide(paths, local_map, odom, self._answer())
        except (GoalError, InputError) as error:
            code = int(error_code(error))
            return msg.Scores(goal_id=goal.order.goal_id, error_code=code, error_msg=str(error))
        return write_scores(goal.order.goal_id, *decision)

    def _set_out(self, goal: _Goal, odom: Pose) -> RoomTrip:
        order, pose = goal.order, messages.read_pose(goal.order.pose.pose)
        if order.pose.header.frame_id == ODOM:
            pose = odom.compose(pose)
        grid, yaw = self._map if goal.in_map else None, None if order.room else pose.yaw
        pilot = partial(
            Pilot, self._robot, grid, pose[:2], yaw, order.tolerance, self._settings.seed
        )
        return RoomTrip(pilot, order.room, order.tolerance, [(p.x, p.y) for p in order.outline])

    def _answer(self) -> Answer:
        if self._room and abs(self.now() - messages.read_stamp(self._room)) < SILENCE:
            return Answer(self._room.name, self._room.probability)
        return Answer(UNKNOWN, 0.0)


def main() -> None:
    """Run the node."""
    run_node(RoutePlannerNode)


if __name__ == "__main__":
    main()
