"""Says which room the camera is in."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from nav_msgs.msg import Odometry
from pydantic import Field
from sensor_msgs.msg import Image
from tanav_msgs.msg import Room

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Pose
from tanav_core.messages import Message
from tanav_core.model_folder import read_manifest, require_camera
from tanav_core.rooms.classifier import Classifier
from tanav_core.rooms.model import load_classifier
from tanav_core.rooms.names import HOME_NAMES
from tanav_core.rooms.plan import RoomPlan, SavedRooms
from tanav_core.rooms.sense import HomeClassifier
from tanav_core.rooms.steady import Steady
from tanav_core.rooms.views import perspective_views
from tanav_description import load_robot
from tanav_nodes.support import qos
from tanav_nodes.support.node import Health, StackNode, warning
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

PRETRAINED = "pretrained"
_PRETRAINED_PERIOD = 1.0
"""Seconds of the robot's time between the frames that the large model gets."""
_REREADING = 1.0


class Parameters(RobotParameters):
    """The parameters of `room_classifier`."""

    model: str = ""
    """The house model whose rooms are told apart."""
    user_folder: str = ""
    """Where the user's own names of rooms are kept, if not in the model's folder."""
    classifier: str = ""
    """Instead of the house model: `pretrained`, or a folder that `tanav train rooms` made."""
    names: list[str] = Field(default=list(HOME_NAMES))
    """The rooms that `pretrained` chooses among."""


class RoomClassifierNode(StackNode):
    """`view`, `odom` -> `room`."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("room_classifier", arguments)
        self._settings = settings = declare(self, Parameters)
        self._camera = load_robot(settings.robot).camera
        self._pose, self._looked = Pose(), -math.inf
        self._state = Health()
        if settings.classifier:
            self._use(_of_photographs(settings))
        elif not self._start_in_home():
            self._state = Health(message="Off, since there is no model with rooms.")
            return
        self._rooms = self.create_publisher(Room, "room", qos.RECENT)
        self.listen(Odometry, "odom", self._on_odometry)
        self.listen(Image, "view", self._on_view, qos.NEWEST)

    def health(self) -> Health:
        """Why it is off, or a warning if the rooms' file has been damaged."""
        return self._state

    def _start_in_home(self) -> bool:
        model, own = Path(self._settings.model), self._settings.user_folder
        self._saved, self._plan = SavedRooms(model, Path(own) if own else None), RoomPlan(parts=[])
        if not (self._settings.model and self._saved.read().parts):
            return False
        require_camera(read_manifest(model).camera, self._camera, f"The model in {model}")
        self._parts = load_classifier(model)
        self._read_plan()
        self.every(_REREADING, self._reread)
        return True

    def _read_plan(self) -> None:
        if (plan := self._saved.read()) != self._plan:
            self._use(HomeClassifier(self._parts, plan))
            self._plan = plan

    def _reread(self) -> None:
        try:
            self._read_plan()
            self._state = Health()
        except InputError as error:
            self._state = warning(str(error))

    def _use(self, classifier: Classifier) -> None:
        self._classifier, self._filter = classifier, Steady(classifier.names)

    def _on_odometry(self, message: Message) -> None:
        self._pose = messages.read_pose(message.pose.pose)

    def _on_view(self, view: Message) -> None:
        frame = messages.read_frame(view)
        if (
            self._settings.classifier == PRETRAINED
            and 0 <= frame.stamp - self._looked < _PRETRAINED_PERIOD
        ):
            return
        self._looked = frame.stamp
        shares = np.mean(
            list(map(self._classifier.probabilities, self._views(frame.image))), axis=0
        )
        name, probability = self._filter.update(shares, frame.stamp, self._pose)
        room = Room(name=name, probability=probability)
        self._rooms.publish(messages.fill_header(room, frame.stamp, messages.BASE))

    def _views(self, image: Bytes) -> list[Bytes]:
        """A classifier of photographs is shown a panorama as ordinary pictures."""
        return perspective_views(image, self._camera) if self._settings.classifier else [image]


def _of_photographs(settings: Parameters) -> Classifier:
    if settings.classifier != PRETRAINED:
        return load_classifier(Path(settings.classifier))
    from tanav_core.rooms.pretrained import Pretrained  # Only this needs torch.

    return Pretrained(settings.names)


def main() -> None:
    """Run the node."""
    run_node(RoomClassifierNode)


if __name__ == "__main__":
    main()
