"""The fast simulator's interface, answered by Gazebo."""

from __future__ import annotations

from collections.abc import Sequence

from tanav_core.geometry import Bytes, Floats, Pose, Twist
from tanav_core.robot import DepthCamera, Laser
from tanav_core.sensors import Frame, Gaze
from tanav_gazebo.gripper import Grip
from tanav_gazebo.stage import GazeboStage
from tanav_sim.simulator import CONTACT_RELEASE, PERIOD, Simulator

_HEAD = ("head_pan_joint", "head_tilt_joint")


class GazeboSimulator(Simulator):
    """Motion, contact and all that sensors see are Gazebo's.

    The base's controller, its encoders and the sensors' noise are those of the fast simulator,
    and so are the people's walking and their contacts with the robot.
    A stage has one robot, so a new simulator or a `picture` takes it from the one before.
    """

    stage: GazeboStage

    def __init__(
        self,
        stage: GazeboStage,
        start: Pose,
        seed: int | Sequence[int] = 0,
        goal: Pose | None = None,
    ) -> None:
        stage.reset(start)
        super().__init__(stage, stage.pose, seed, goal)
        if self._placed:
            stage.reset(start, self._placed)
        self._touched_at: Pose | None = None
        self._grip = Grip(stage.robot.gripper) if stage.robot.gripper else None

    def grip(self, shut: bool) -> None:
        """Ask the gripper to shut and lift, or to put down and open."""
        if self._grip:
            self._grip.shut = shut

    def carry(self, pose: Pose) -> None:
        """Put the robot down elsewhere. Its odometry does not notice."""
        super().carry(pose)
        self.stage.place(pose)

    def frame(self) -> Frame:
        """The newest picture from the navigation camera."""
        return Frame(self.now - self.stage.picture_age * PERIOD, super().frame().image)

    def faces(self) -> Frame:
        """A panorama's newest faces, side by side."""
        return Frame(self.now - self.stage.picture_age * PERIOD, self.stage.pixels())

    def _picture(self) -> Bytes:
        return self.stage.view()

    def _ranges(self, laser: Laser) -> Floats:
        return self.stage.ranges()

    def _depths(self, camera: DepthCamera) -> Floats:
        return self.stage.depths().reshape(camera.height, camera.width)

    def _drive(self, twist: Twist) -> None:
        stage, has_head = self.stage, self._robot.depth is not None
        targets = dict(zip(_HEAD, self.gaze, strict=True)) if has_head else {}
        stage.arrange(self._placed)
        stage.advance(twist, targets | (self._grip.targets(stage.joints) if self._grip else {}))
        if has_head:
            self.gaze = Gaze(*(stage.joints[name] for name in _HEAD))
        self.driven += self.pose.distance(stage.pose)
        self.pose = stage.pose
        if stage.touching:
            self.contacts += self._touched_at is None
            self._touched_at = self.pose
            self._wheels.stall()
        elif self._touched_at and self.pose.distance(self._touched_at) > CONTACT_RELEASE:
            self._touched_at = None
