"""What RViz shows of the robot and its choices. Only what is watched is drawn."""

from __future__ import annotations

from collections.abc import Sequence

from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tanav_msgs.msg import Scores
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from tanav_core import messages
from tanav_core.messages import BASE, DEPTH, Message
from tanav_description import load_robot
from tanav_description.links import Link, links
from tanav_description.urdf import urdf
from tanav_nodes.convert.markers import draw_candidates
from tanav_nodes.convert.paths import read_candidates, read_scores
from tanav_nodes.support import qos
from tanav_nodes.support.node import StackNode
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

_PERIOD = 0.1


class Parameters(RobotParameters):
    """The parameters of `display`."""


class DisplayNode(StackNode):
    """`joint_states`, `scores` -> `robot_description`, its links on `tf`, `candidate_markers`.

    The sensors' frames are left to whoever publishes the sensors.
    """

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("display", arguments)
        robot = load_robot(declare(self, Parameters).robot)
        self._links = [
            link for link in links(robot) if link.name not in {BASE, DEPTH, *robot.mounts()}
        ]
        self._positions: dict[str, float] = {}
        self._drawn = 0.0
        self._description = self.create_publisher(String, "robot_description", qos.LATCHED)
        self._description.publish(String(data=urdf(robot)))
        self._tf = self.create_publisher(TFMessage, "tf", qos.RECENT)
        self._markers = self.create_publisher(MarkerArray, "candidate_markers", qos.NEWEST)
        self.listen(JointState, "joint_states", self._on_joints)
        self.listen(Scores, "scores", self._on_scores)
        self.every(_PERIOD, self._draw_links)

    def _on_joints(self, message: Message) -> None:
        self._positions.update(zip(message.name, message.position, strict=False))

    def _on_scores(self, message: Message) -> None:
        if self._markers.get_subscription_count():
            candidates = read_candidates(message.candidates)
            self._markers.publish(draw_candidates(candidates, read_scores(message)))

    def _draw_links(self) -> None:
        now = self.now()
        if self._description.get_subscription_count() and now != self._drawn:
            self._drawn = now
            self._tf.publish(TFMessage(transforms=[self._edge(now, link) for link in self._links]))

    def _edge(self, now: float, link: Link) -> Message:
        pose = link.pose(self._positions.get(link.joint.name, 0.0) if link.joint else 0.0)
        return messages.fill_transform(TransformStamped(), now, link.parent or "", link.name, pose)


def main() -> None:
    """Run the node."""
    run_node(DisplayNode)


if __name__ == "__main__":
    main()
