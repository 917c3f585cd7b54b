"""Turns whatever the camera sends into `view`: RGB, at the size in the robot's description."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sensor_msgs.msg import Image

from tanav_core import images, messages
from tanav_core.messages import Message
from tanav_core.panorama import stitch
from tanav_core.sensors import Frame
from tanav_description import load_robot
from tanav_nodes.support import qos
from tanav_nodes.support.node import Health, StackNode, fault
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.pictures import RAW, Pictures
from tanav_nodes.support.running import run_node

FACES = "camera/faces"


class Parameters(RobotParameters):
    """The parameters of `camera`."""


class CameraNode(StackNode):
    """`camera/image_raw`, raw or compressed -> `view`.

    A panorama may come as `camera/faces` instead, and is then stitched into `camera/image_raw`.
    """

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("camera", arguments)
        self._camera = load_robot(declare(self, Parameters).robot).camera
        self._view = self.create_publisher(Image, "view", qos.NEWEST)
        self._pictures = Pictures(self, self._on_frame)
        self._stitched: Any = None
        if self._camera.lens == "panorama":
            self.listen(Image, FACES, self._on_faces)

    def health(self) -> Health:
        """A fault while no good frame comes."""
        problem = self._pictures.problem()
        return fault(problem) if problem else Health()

    def _on_faces(self, message: Message) -> None:
        faces = messages.read_frame(message)
        panorama = Frame(faces.stamp, stitch(faces.image, self._camera))
        self._stitched = self._stitched or self.create_publisher(Image, RAW, qos.RECENT)
        self._stitched.publish(messages.fill_image(Image(), panorama))

    def _on_frame(self, frame: Frame, _: Message) -> None:
        view = images.resize(frame.image, self._camera.width, self._camera.height)
        self._view.publish(messages.fill_image(Image(), Frame(frame.stamp, view)))


def main() -> None:
    """Run the node."""
    run_node(CameraNode)


if __name__ == "__main__":
    main()
