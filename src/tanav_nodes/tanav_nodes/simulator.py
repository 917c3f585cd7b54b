"""The fast simulator behind a robot's topics."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import PoseArray, PoseStamped, TransformStamped
from nav_msgs import msg as nav
from pydantic import Field, field_validator
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from tanav_msgs.msg import Tally
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.geometry import Floats, Pose, Twist
from tanav_core.messages import BASE, DEPTH, MAP, ODOM, WORLD, Message
from tanav_core.sensors import Odometry
from tanav_description import load_robot
from tanav_nodes.convert.head import read_head_command, write_head_state
from tanav_nodes.support import qos
from tanav_nodes.support.node import Health, StackNode, fault
from tanav_nodes.support.pacing import Pacer
from tanav_nodes.support.parameters import CommandParameters, RobotParameters, declare
from tanav_nodes.support.running import run_node
from tanav_sim.changes import MOST_PEOPLE, Changes
from tanav_sim.floor import Floor
from tanav_sim.localiser import NoisyLocaliser
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

_TOPICS = {
    "/clock": Clock,
    "tf": TFMessage,
    "odom": nav.Odometry,
    "camera/camera_info": CameraInfo,
    "camera/image_raw": Image,
    "sim/ground_truth": nav.Odometry,
    "sim/tally": Tally,
}
_HEAD_TOPICS = {
    "depth/camera_info": CameraInfo,
    "depth/image_raw": Image,
    "joint_states": JointState,
}


class Parameters(CommandParameters, RobotParameters):
    """The parameters of `simulator`."""

    world: str = "house"
    """house, house:SEED, an SDF world or a map YAML."""
    start: str = ""
    """X,Y,YAW in the world. Empty is the middle of the widest floor."""
    people: int = Field(default=0, ge=0, le=MOST_PEOPLE)
    """How many people walk about and cross the robot's way."""
    moved: float = Field(default=0.0, ge=0.0, le=1.0)
    """The share of the furniture that stands elsewhere."""
    moved_seed: int = Field(default=0, ge=0, lt=2**63)
    """Decides which furniture is moved, and where."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seeds sensor noise, slip, odometry drift and people's routes."""
    real_time_factor: float = Field(default=1.0, ge=0.0, le=100.0)
    """Simulated seconds per second. Zero drives in lockstep, as fast as the other nodes answer."""
    localise: bool = False
    """Publish map to odom with a localiser's error, as AMCL would."""

    @field_validator("real_time_factor")
    @classmethod
    def _not_a_crawl(cls, factor: float) -> float:
        if 0 < factor < 0.1:
            raise ValueError("below 0.1 the guard would take the clock for paused")
        return factor

    @property
    def changes(self) -> Changes:
        """How the world differs from its file."""
        return Changes(self.people, self.moved, self.moved_seed)


class SimulatorNode(StackNode):
    """`cmd_vel`, `head/joint_trajectory`, `sim/set_pose` -> `/clock` and every sensor."""

    parameter_class = Parameters

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("simulator", arguments)
        self._settings = settings = declare(self, self.parameter_class)
        self._robot = load_robot(settings.robot)
        self._simulator = self._simulate()
        for note in self._simulator.stage.world.notes:
            self.get_logger().warning(note)
        self._localiser = NoisyLocaliser(np.random.default_rng([settings.seed, 1]))
        topics = _TOPICS | (_HEAD_TOPICS if self._robot.depth else {})
        topics |= {"scan": LaserScan} if self._robot.laser else {}
        topics |= {"sim/people": PoseArray} if settings.people else {}
        self._out = {
            name: self.create_publisher(kind, name, qos.RECENT) for name, kind in topics.items()
        }
        self._blank = {name: kind() for name, kind in topics.items()}
        self._publish_mounts()
        self.listen(settings.command_type, "cmd_vel", self._on_command)
        self.listen(JointTrajectory, "head/joint_trajectory", self._on_head, qos.NEWEST)
        self.listen(PoseStamped, "sim/set_pose", self._on_pose, qos.NEWEST)
        self._pacer: Pacer | None = None
        self._pace()

    def health(self) -> Health:
        """A fault if commands are sent in a type that cannot arrive."""
        mismatch = self.mismatch("cmd_vel", self._settings.command_type)
        return fault(f"{mismatch}; see enable_stamped_cmd_vel.") if mismatch else Health()

    def _simulate(self) -> Simulator:
        stage = Stage(self._settings.world, self._robot, self._settings.changes)
        start = self._start(stage.floor)
        _rehearse(Simulator(stage, start))
        return Simulator(stage, start, self._settings.seed)

    def _start(self, floor: Floor) -> Pose:
        return _start(floor, self._settings.start)

    def _pace(self) -> None:
        if factor := self._settings.real_time_factor:
            self.every(PERIOD / factor, self._step)
        else:
            self._pacer = Pacer(self, self._step, PERIOD)

    def _on_command(self, message: Message) -> None:
        self._simulator.command(messages.read_twist(message))
        if self._pacer:
            self._pacer.answer()

    def _on_head(self, message: Message) -> None:
        self._simulator.look(read_head_command(message))

    def _on_pose(self, message: Message) -> None:
        self._carry(_fitting(self._simulator.stage.floor, messages.read_pose(message.pose)))

    def _carry(self, pose: Pose) -> None:
        self._simulator.carry(pose)

    def _step(self) -> float:
        before, contacts = self._simulator.pose, self._simulator.contacts
        self._simulator.step()
        self._publish_step(before, contacts)
        return self._simulator.now

    def _publish_step(self, before: Pose, contacts: int) -> None:
        """Publish the readings after a step that began at `before`, with so many `contacts`."""
        if self._simulator.contacts > contacts:
            self.get_logger().warning(f"Contact at x {before.x:.2f}, y {before.y:.2f}.")
        self._publish_motion()
        self._publish_ranges()
        self._publish_picture()
        self._publish_truth(before)

    def _send(self, topic: str, fill: Callable[..., Message], *values: object) -> None:
        self._out[topic].publish(fill(self._blank[topic], *values))

    def _publish_mounts(self) -> None:
        mounts = self._robot.mounts()
        edges = [_edge(0.0, BASE, frame, mount.matrix()) for frame, mount in mounts.items()]
        self.create_publisher(TFMessage, "tf_static", qos.LATCHED).publish(
            TFMessage(transforms=edges)
        )

    def _publish_clock(self, seconds: float) -> None:
        clock = Clock()
        clock.clock.sec, clock.clock.nanosec = divmod(messages.nanoseconds(seconds), 10**9)
        self._out["/clock"].publish(clock)

    def _publish_motion(self) -> None:
        odometry, gaze = self._simulator.odometry(), self._simulator.gaze
        edges = [_edge(odometry.stamp, ODOM, BASE, odometry.pose)]
        self._publish_clock(odometry.stamp)
        if self._robot.depth:
            edges.append(_edge(odometry.stamp, BASE, DEPTH, self._robot.depth.optical_pose(gaze)))
            self._out["joint_states"].publish(write_head_state(odometry.stamp, gaze))
        if self._settings.localise:
            drift = self._localiser.map_to_odom(odometry.stamp, self._simulator.pose, odometry.pose)
            edges.append(_edge(odometry.stamp, MAP, ODOM, drift))
        self._out["tf"].publish(TFMessage(transforms=edges))
        self._send("odom", messages.fill_odometry, odometry)

    def _publish_ranges(self) -> None:
        if self._robot.laser:
            self._send("scan", messages.fill_scan, self._simulator.scan())
        if depth := self._simulator.depth():
            camera = self._robot.depth
            self._send("depth/camera_info", messages.fill_camera_info, depth.stamp, camera, DEPTH)
            self._send("depth/image_raw", messages.fill_depth, depth)

    def _publish_picture(self) -> None:
        frame = self._simulator.frame()
        self._send("camera/camera_info", messages.fill_camera_info, frame.stamp, self._robot.camera)
        self._send("camera/image_raw", messages.fill_image, frame)

    def _publish_truth(self, before: Pose) -> None:
        truth = self._simulator
        twist = Twist(*(part / PERIOD for part in before.between(truth.pose)))
        state = Odometry(truth.now, truth.pose, twist)
        self._send("sim/ground_truth", messages.fill_odometry, state, WORLD)
        tally = Tally(contacts=truth.contacts, driven=truth.driven)
        self._out["sim/tally"].publish(messages.fill_header(tally, truth.now, WORLD))
        if truth.crowd:
            seen = [
                messages.fill_pose(PoseMessage(), truth.pose.between(p)) for p in truth.crowd.poses
            ]
            people = messages.fill_header(PoseArray(poses=seen), truth.now, BASE)
            self._out["sim/people"].publish(people)


def _edge(stamp: float, parent: str, child: str, pose: Pose | Floats) -> Message:
    return messages.fill_transform(TransformStamped(), stamp, parent, child, pose)


def _start(floor: Floor, text: str) -> Pose:
    if not text:
        widest = np.where(floor.reachable, floor.clearances, 0.0).argmax()
        cell = np.array(np.unravel_index(widest, floor.reachable.shape)[::-1])
        return Pose(*(floor.origin + (cell + 0.5) * floor.resolution).tolist())
    try:
        x, y, yaw = map(float, text.split(","))
    except ValueError as error:
        raise InputError(f"The start must be three numbers, X,Y,YAW, not {text!r}.") from error
    return _fitting(floor, Pose(x, y, yaw))


def _fitting(floor: Floor, pose: Pose) -> Pose:
    if not math.isfinite(sum(pose)) or not floor.holds(pose.x, pose.y):
        raise InputError(f"The robot does not fit at {pose.x:g},{pose.y:g},{pose.yaw:g}.")
    return pose


def _rehearse(simulator: Simulator) -> None:
    simulator.step()
    if simulator.stage.robot.laser:
        simulator.scan()
    simulator.depth()
    simulator.frame()


def main() -> None:
    """Run the node."""
    run_node(SimulatorNode)


if __name__ == "__main__":
    main()
