"""Rates the candidate paths against the goal picture."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from sensor_msgs.msg import CameraInfo, Image
from tanav_msgs import msg
from tanav_msgs.srv import SetGoal

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_core.model_folder import require_camera
from tanav_core.navigator import ErrorCode, Outcome
from tanav_core.planning.paths import Candidates
from tanav_core.scoring.registry import NoScorerError, load_scorer
from tanav_core.scoring.scorer import Scorer, UnknownPlaceError
from tanav_description import load_robot
from tanav_nodes.convert.paths import read_candidates, write_scores
from tanav_nodes.errands import ImageErrand
from tanav_nodes.support import qos
from tanav_nodes.support.frames import BACKLOG, Frames
from tanav_nodes.support.node import Health, StackNode, fault, warning
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

NO_MODEL = "No model is loaded: train one for this world with `tanav train nav`, and pass it in."
_SAME_MOMENT = 0.05


class Parameters(RobotParameters):
    """The parameters of `path_scorer`."""

    model: str = ""
    """The model's folder. Without one, every goal is refused."""


class PathScorerNode(StackNode):
    """`candidates`, `view`, `tf` -> `scores`, for the goal given to the service `set_goal`."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("path_scorer", arguments)
        parameters = declare(self, Parameters)
        robot = load_robot(parameters.robot)
        self._scorer: Scorer | None = None
        self._lack = NO_MODEL
        try:
            self._scorer = load_scorer(Path(parameters.model), robot) if parameters.model else None
        except NoScorerError as error:
            self._lack = str(error)
        self._goal: Message | None = None
        self._misfit = ""
        self._views: deque[Message] = deque(maxlen=BACKLOG)
        self._candidates: Candidates | None = None
        self._asked = -math.inf
        self._scores = self.create_publisher(msg.Scores, "scores", qos.EVERY)
        self._frames = Frames(self, self._score)
        self.listen(CameraInfo, "camera/camera_info", self._on_info)
        self.listen(Image, "view", self._on_view, qos.NEWEST)
        self.listen(msg.Candidates, "candidates", self._on_candidates, qos.NEWEST)
        self.create_service(SetGoal, ImageErrand.service, self._on_goal)

    def health(self) -> Health:
        """Whether there is a model, and whether it suits the camera."""
        if self._misfit:
            return fault(self._misfit)
        return Health() if self._scorer else warning(self._lack)

    def _on_goal(self, request: Message, response: Message) -> Message:
        self._goal = self._candidates = None
        if request.goal_id:
            code, response.error_msg = self._begin(request)
            response.error_code = int(code)
        return response

    def _begin(self, goal: Message) -> Outcome:
        if self._scorer is None or self._misfit:
            return Outcome(ErrorCode.NOT_READY, self._misfit or self._lack)
        try:
            self._scorer.set_goal(messages.read_frame(goal.image).image, goal.tolerance)
        except InputError as error:
            return Outcome(ErrorCode.BAD_PICTURE, str(error))
        except UnknownPlaceError as error:
            return Outcome(ErrorCode.UNKNOWN_PLACE, str(error))
        self._goal = goal
        return Outcome(ErrorCode.NONE)

    def _on_info(self, info: Message) -> None:
        if self._scorer is None:
            return
        trained = self._scorer.camera
        actual = messages.read_camera(info, info.width, info.height, trained.mount)
        try:
            require_camera(trained, actual, "The model")
            self._misfit = ""
        except InputError as error:
            self._misfit = str(error)

    def _on_view(self, view: Message) -> None:
        self._views.append(view)
        self._score()

    def _on_candidates(self, message: Message) -> None:
        candidates = read_candidates(message)
        if candidates.stamp < self._asked:
            self._forget()
        if self._candidates is None:
            self._asked = candidates.stamp
        self._candidates = candidates if self._goal else None
        self._score()

    def _forget(self) -> None:
        """The clock went back, so the views and the belief are of another run."""
        self._views.clear()
        self._candidates = None
        if self._goal:
            self._begin(self._goal)

    def _score(self) -> None:
        """Score the newest paths once there is a view from since a decision fell due."""
        if not (self._scorer and self._goal and self._candidates) or self._misfit:
            return
        for view in reversed(self._views):
            recent = messages.read_stamp(view) > self._asked - _SAME_MOMENT
            if recent and (pose := self._frames.pose(view)):
                scores = self._scorer.score(messages.read_frame(view).image, pose, self._candidates)
                self._scores.publish(write_scores(self._goal.goal_id, self._candidates, scores))
                self._candidates = None
                return


def main() -> None:
    """Run the node."""
    run_node(PathScorerNode)


if __name__ == "__main__":
    main()
