"""Serves the actions, one goal at a time: chooses the plan, and says how each goal ended."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from geometry_msgs.msg import PoseStamped
from nav_msgs import msg as nav
from pydantic import Field
from rclpy.action import ActionClient
from rclpy.action.server import ServerGoalHandle
from sensor_msgs.msg import Image
from tanav_msgs.msg import Room, Scores
from tanav_msgs.srv import ListDestinations, SetGoal

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_core.navigator import ErrorCode, Navigator, NavigatorSettings, Outcome
from tanav_core.planning.paths import Plan
from tanav_core.rooms.names import UNKNOWN
from tanav_core.rooms.plan import SavedRooms
from tanav_core.saved_places import SavedPlaces
from tanav_description import load_robot
from tanav_nodes.convert.goals import DESTINATIONS, write_duration
from tanav_nodes.convert.paths import read_candidates, read_scores, write_plan
from tanav_nodes.errands import Errand, ExploreErrand, ImageErrand, PointErrand, Request, RoomErrand
from tanav_nodes.support import qos
from tanav_nodes.support.goal_server import GoalServer
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.roll_call import ABSENCE, RollCall
from tanav_nodes.support.running import run_node

_HEARTBEAT = 0.08


class Parameters(NavigatorSettings, RobotParameters):
    """The parameters of `navigator`."""

    model: str = ""
    """The folder of the model whose rooms and saved places a goal may name."""
    user_folder: str = ""
    """Where the user's own places and names of rooms are kept, if not in the model's folder."""
    explore_timeout: float = Field(default=7200.0, gt=0.0)
    """Seconds allowed for exploring, where the goal names none."""
    needs: list[str] = Field(
        default=["camera", "local_mapper", "guard", "path_sampler", "path_scorer", "path_follower"]
    )
    """The nodes that a goal needs. Of several that report a fault, the first is quoted.

    For a goal that is no picture, the node that rates its paths stands in for `path_scorer`.
    """
    start_up: float = Field(default=60.0, ge=0.0)
    """Seconds after the navigator's start during which a goal waits for those nodes."""


@dataclass
class _Goal:
    """`navigator` is made once the rater has the goal, and `plan` at the first decision."""

    errand: Errand
    handle: ServerGoalHandle
    request: Request
    needs: list[str]
    asked: float = -math.inf
    navigator: Navigator | None = None
    plan: Message | None = None
    rooms: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return bytes(self.handle.goal_id.uuid).hex()


class NavigatorNode(StackNode):
    """`scores` -> `plan`, which is repeated as a sign of life for as long as it holds."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("navigator", arguments)
        self._settings = declare(self, Parameters)
        self._robot = load_robot(self._settings.robot)
        self._started = time.monotonic()
        self._goal: _Goal | None = None
        self._room = ""
        self._places, self._rooms = _destinations(self._settings)
        errands: list[Errand] = [
            ImageErrand(self._places),
            RoomErrand(self._rooms),
            PointErrand(),
            ExploreErrand(self._settings.explore_timeout),
        ]
        self._others = RollCall(self, [node for errand in errands for node in self._needs(errand)])
        self._plans = self.create_publisher(nav.Path, "plan", qos.NEWEST)
        self._pictures = self.create_publisher(Image, "goal_picture", qos.LATCHED_NEWEST)
        services = {errand.service for errand in errands}
        self._raters = {service: self.create_client(SetGoal, service) for service in services}
        self._own_client = ActionClient(self, PointErrand.action, PointErrand.name)
        self.listen(PoseStamped, "goal_pose", self._on_goal_pose, qos.NEWEST)
        self.listen(Room, "room", self._on_room, qos.RECENT)
        self.create_service(ListDestinations, DESTINATIONS, self._on_listing)
        self.listen(Scores, "scores", self._on_scores, qos.NEWEST)
        self.every(_HEARTBEAT, self._on_heartbeat)
        self._servers = {
            errand: GoalServer(self, errand.action, errand.name, partial(self._begin, errand))
            for errand in errands
        }

    def close(self) -> None:
        """End the goal."""
        super().close()
        self._end(Outcome(ErrorCode.NOT_READY, "The navigator was shut down."))

    def _needs(self, errand: Errand) -> list[str]:
        nodes = (errand.rater if n == ImageErrand.rater else n for n in self._settings.needs)
        return [*nodes, *errand.helpers]

    def _on_goal_pose(self, pose: Message) -> None:
        self._own_client.send_goal_async(PointErrand.action.Goal(pose=pose))

    def _on_room(self, room: Message) -> None:
        self._room = "" if room.name == UNKNOWN else room.name
        if self._goal and self._room and self._goal.rooms[-1:] != [self._room]:
            self._goal.rooms.append(self._room)

    def _on_listing(self, _: Message, response: Message) -> Message:
        try:
            response.rooms = self._rooms.read().names if self._rooms else []
            response.places = self._places.names if self._places else []
        except InputError as error:
            response.error_msg = str(error)
        return response

    def _begin(self, errand: Errand, handle: ServerGoalHandle) -> None:
        try:
            self._robot.require_laser()
        except InputError as error:
            self._report(errand, handle, Outcome(ErrorCode.NOT_READY, str(error)))
            return
        request = errand.read(handle.request)
        if isinstance(request, Outcome):
            self._report(errand, handle, request)
            return
        self._end(Outcome(ErrorCode.PREEMPTED, "A newer goal took this one's place."))
        goal = self._goal = _Goal(errand, handle, request, self._needs(errand))
        self._supervise(goal)

    def _report(
        self,
        errand: Errand,
        handle: ServerGoalHandle,
        outcome: Outcome,
        seconds: float = 0.0,
        rooms: Sequence[str] = (),
    ) -> None:
        self.get_logger().info(outcome.message or f"Done after {seconds:.1f} s.")
        result = errand.action.Result(
            error_code=int(outcome.code),
            error_msg=outcome.message,
            navigation_time=write_duration(seconds),
            rooms=rooms,
        )
        self._servers[errand].finish(handle, result)

    def _on_heartbeat(self) -> None:
        if self._goal:
            self._supervise(self._goal)
        if self._goal and self._goal.plan:
            self._plans.publish(self._goal.plan)

    def _supervise(self, goal: _Goal) -> None:
        """Begin the goal when all is ready, and end it when it cannot go on."""
        if goal.handle.is_cancel_requested:
            self._end(Outcome(ErrorCode.CANCELLED, "The goal was cancelled."))
        elif lack := self._lack(goal):
            if goal.navigator or time.monotonic() - self._started > self._settings.start_up:
                self._end(Outcome(ErrorCode.NOT_READY, lack))
        elif goal.navigator:
            self._tick(goal, goal.navigator)
        elif (
            self._raters[goal.errand.service].service_is_ready()
            and time.monotonic() - goal.asked > ABSENCE
        ):
            self._ask_rater(goal)

    def _lack(self, goal: _Goal) -> str | None:
        if absent := self._others.absent(goal.needs):
            return f"Nothing is heard from {', '.join(absent)}."
        return None if self.now() else "Nothing is heard on /clock, but use_sim_time is set."

    def _tick(self, goal: _Goal, navigator: Navigator) -> None:
        navigator.tick(self.now())
        if cause := self._others.fault(goal.needs, lasting=self._settings.silence):
            navigator.end(ErrorCode.SENSOR_FAULT, cause)
        outcome = navigator.outcome
        if outcome and outcome.code is ErrorCode.SENSOR_FAULT:
            outcome = outcome._replace(message=self._others.fault(goal.needs) or outcome.message)
        if outcome:
            self._end(outcome)

    def _ask_rater(self, goal: _Goal) -> None:
        order = goal.request.order
        order.goal_id, order.tolerance = goal.id, order.tolerance or self._settings.tolerance
        goal.asked = time.monotonic()
        call = self._raters[goal.errand.service].call_async(order)
        call.add_done_callback(lambda answer: self._on_answer(goal, answer.result()))

    def _on_answer(self, goal: _Goal, answer: Message) -> None:
        if goal is not self._goal or goal.navigator:
            return
        if answer.error_code:
            self._end(Outcome(ErrorCode(answer.error_code), answer.error_msg))
        else:
            goal.navigator = Navigator(self.now(), goal.request.timeout, self._settings)
            self._others.forget_faults()
            if (picture := goal.request.order.image).data:
                self._pictures.publish(messages.fill_header(picture, self.now(), messages.CAMERA))
            self.get_logger().info("Driving to a new goal.")

    def _on_scores(self, message: Message) -> None:
        goal = self._goal
        if not (goal and goal.navigator and message.goal_id == goal.id):
            return
        if message.error_code:
            self._end(Outcome(ErrorCode(message.error_code), message.error_msg))
            return
        candidates, scores = read_candidates(message.candidates), read_scores(message)
        goal.navigator.tick(self.now())
        goal.plan = write_plan(goal.navigator.decide(candidates, scores), candidates.start)
        feedback = goal.errand.feedback(scores)
        feedback.navigation_time, feedback.room = write_duration(goal.navigator.elapsed), self._room
        goal.handle.publish_feedback(feedback)
        self._on_heartbeat()

    def _end(self, outcome: Outcome) -> None:
        """Stop the robot and the rater, and report."""
        goal, self._goal = self._goal, None
        if goal is None:
            return
        self._plans.publish(write_plan(Plan.stand(self.now())))
        if (rater := self._raters[goal.errand.service]).service_is_ready():
            rater.call_async(SetGoal.Request())
        seconds = goal.navigator.elapsed if goal.navigator else 0.0
        self._report(goal.errand, goal.handle, outcome, seconds, goal.rooms)


def _destinations(settings: Parameters) -> tuple[SavedPlaces | None, SavedRooms | None]:
    if not settings.model:
        return None, None
    own = Path(settings.user_folder) if settings.user_folder else None
    return SavedPlaces(Path(settings.model), own), SavedRooms(Path(settings.model), own)


def main() -> None:
    """Run the node."""
    run_node(NavigatorNode)


if __name__ == "__main__":
    main()
