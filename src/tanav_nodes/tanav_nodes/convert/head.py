"""The head's angles, as a command and as a measurement."""

from __future__ import annotations

from builtin_interfaces.msg import Duration
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_core.sensors import Gaze

JOINTS = ["head_pan_joint", "head_tilt_joint"]
_SOON = Duration(nanosec=100_000_000)


def write_head_command(gaze: Gaze) -> Message:
    """A `JointTrajectory` of one point."""
    point = JointTrajectoryPoint(positions=list(map(float, gaze)), time_from_start=_SOON)
    return JointTrajectory(joint_names=JOINTS, points=[point])


def read_head_command(message: Message) -> Gaze:
    """Where a `JointTrajectory` ends."""
    positions = message.points[-1].positions if message.points else ()
    angles = dict(zip(message.joint_names, positions, strict=False))
    if not angles.keys() >= set(JOINTS):
        raise InputError(f"A head command needs positions for {' and '.join(JOINTS)}.")
    return Gaze(*(angles[joint] for joint in JOINTS))


def write_head_state(stamp: float, gaze: Gaze) -> Message:
    """A `JointState`."""
    return messages.fill_header(JointState(name=JOINTS, position=list(map(float, gaze))), stamp, "")
