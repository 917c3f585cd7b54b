"""Gazebo behind the topics of the fast simulator's node, whose name it takes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Bool

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_gazebo.simulator import GazeboSimulator
from tanav_gazebo.stage import GazeboStage
from tanav_nodes import simulator
from tanav_nodes.camera import FACES
from tanav_nodes.support import qos
from tanav_nodes.support.running import run_node
from tanav_sim.simulator import PERIOD

_POLL = 0.01
_SIGN_OF_LIFE = 0.5
"""Seconds of real time after which the clock is nudged, so that a slow step is not a pause."""
_NUDGE = 1e-4


class Parameters(simulator.Parameters):
    """The parameters of the bridge."""

    headless: bool = True
    """Leave Gazebo's window shut."""
    loose: str = ""
    """The names of the world's models that can be pushed and carried, with commas between."""


class BridgeNode(simulator.SimulatorNode):
    """Steps Gazebo on a thread of its own, so that nodes in the same process go on working.

    `real_time_factor` is a limit that Gazebo may not reach, and zero stands for one.
    """

    parameter_class = Parameters
    _settings: Parameters
    _simulator: GazeboSimulator

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        self._cleanup = ExitStack()
        self._worker = ThreadPoolExecutor(1)
        self._stepping: Future[None] | None = None
        self._carried_to: Pose | None = None
        self._before = Pose(), 0
        self._due = self._ticked = self._shown = 0.0
        super().__init__(arguments)
        self._faces = self.create_publisher(Image, FACES, qos.RECENT)
        if self._robot.gripper:
            self.listen(Bool, "gripper/shut", lambda m: self._simulator.grip(m.data), qos.NEWEST)
            self._joints = self.create_publisher(JointState, "joint_states", qos.RECENT)

    def close(self) -> None:
        """End Gazebo."""
        super().close()
        self._timer.cancel()
        self._cleanup.close()

    def _simulate(self) -> GazeboSimulator:
        settings = self._settings
        loose = [name.strip() for name in settings.loose.split(",") if name.strip()]
        stage = GazeboStage(
            settings.world, self._robot, settings.changes, loose=loose, headless=settings.headless
        )
        self._cleanup.enter_context(stage)
        return GazeboSimulator(stage, self._start(stage.floor), settings.seed)

    def _pace(self) -> None:
        self._timer = self.every(_POLL, self._poll)

    def _carry(self, pose: Pose) -> None:
        self._carried_to = pose

    def _poll(self) -> None:
        now = time.monotonic()
        if self._stepping and self._stepping.done():
            self._stepping.result()
            self._stepping = None
            self._publish_step(*self._before)
        if self._stepping is None and now >= self._due:
            self._begin_step(now)
        elif self._stepping and now - self._ticked > _SIGN_OF_LIFE:
            self._ticked, self._shown = now, self._shown + _NUDGE
            self._publish_clock(self._shown)

    def _begin_step(self, now: float) -> None:
        if self._carried_to:
            self._simulator.carry(self._carried_to)
            self._carried_to = None
        self._due = max(self._due, now - _POLL) + PERIOD / (self._settings.real_time_factor or 1.0)
        self._ticked, self._shown = now, self._simulator.now
        self._before = self._simulator.pose, self._simulator.contacts
        self._stepping = self._worker.submit(self._simulator.step)

    def _publish_motion(self) -> None:
        super()._publish_motion()
        if self._robot.gripper:
            joints = self._simulator.stage.joints
            state = JointState(name=list(joints), position=list(joints.values()))
            self._joints.publish(messages.fill_header(state, self._simulator.now, ""))

    def _publish_picture(self) -> None:
        camera = self._robot.camera
        if camera.lens != "panorama":
            super()._publish_picture()
        elif not self._simulator.stage.picture_age:
            faces = self._simulator.faces()
            self._send("camera/camera_info", messages.fill_camera_info, faces.stamp, camera)
            self._faces.publish(messages.fill_image(Image(), faces))


def main() -> None:
    """Run the node."""
    run_node(BridgeNode)


if __name__ == "__main__":
    main()
