"""Turns whatever the camera sends into `view`: RGB, at the size in the robot's description."""

from __future__ import annotations

from collections.abc import Sequence

from sensor_msgs.msg import Image

from tanav_core import images, messages
from tanav_core.messages import Message
from tanav_core.sensors import Frame
from tanav_description import load_robot
from tanav_nodes.support import qos
from tanav_nodes.support.node import Health, StackNode, fault
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.pictures import Pictures
from tanav_nodes.support.running import run_node


class Parameters(RobotParameters):
    """The parameters of `camera`."""


class CameraNode(StackNode):
    """`camera/image_raw`, raw or compressed -> `view`."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("camera", arguments)
        self._camera = load_robot(declare(self, Parameters).robot).camera
        self._view = self.create_publisher(Image, "view", qos.NEWEST)
        self._pictures = Pictures(self, self._on_frame)

    def health(self) -> Health:
        """A fault while no good frame comes."""
        problem = self._pictures.problem()
        return fault(problem) if problem else Health()

    def _on_frame(self, frame: Frame, _: Message) -> None:
        view = images.resize(frame.image, self._camera.width, self._camera.height)
        self._view.publish(messages.fill_image(Image(), Frame(frame.stamp, view)))


def main() -> None:
    """Run the node."""
    run_node(CameraNode)


if __name__ == "__main__":
    main()
