"""A world with one robot in it, running in Gazebo."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, indent

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from tanav_core.geometry import Bytes, Floats, Pose, Twist
from tanav_core.panorama import stitch
from tanav_core.robot import Robot
from tanav_core.scoring.scorer import DECISION_PERIOD
from tanav_gazebo.drives import COMMAND, allow_for_skid
from tanav_gazebo.installation import require_gazebo
from tanav_gazebo.robot import CONTACTS, MODEL, STATE, add_robot, steered_joints
from tanav_gazebo.sensors import DEPTH, SCAN, picture_size, picture_topics
from tanav_gazebo.server import Server
from tanav_gazebo.world import OUT_OF_SIGHT, PHYSICS_STEP, add_prop, add_world
from tanav_sim.changes import UNCHANGED, Changes
from tanav_sim.simulator import PERIOD
from tanav_sim.stage import Stage

PATIENCE = 180.0
"""Seconds of real time that Gazebo gets for its start, and for any one step."""
_RETRY = 5.0
"""Seconds for a first step. It doubles with each miss, so that a slow machine catches up."""
_SETTLED = 1e-3


class GazeboStage(Stage):
    """Gazebo stands still but for `advance`, and ends with the `with` block or the process.

    Its newest readings are `pose`, `joints`, `touching`, `ranges`, `depths` and `pixels`.
    """

    def __init__(
        self,
        world: str,
        robot: Robot,
        changes: Changes = UNCHANGED,
        *,
        loose: Sequence[str] = (),
        every_picture: bool = False,
        headless: bool = True,
    ) -> None:
        """A panorama is taken once a decision, unless `every_picture` asks for one each step.

        `loose` names models of the world that can be pushed and carried.
        """
        gazebo = require_gazebo()
        super().__init__(world, robot, changes)
        slow = robot.camera.lens == "panorama" and not every_picture
        self._picture_steps = round(DECISION_PERIOD / PERIOD) if slow else 1
        self._steps = 0
        self._loose = {name: f"/loose_{n}" for n, name in enumerate(dict.fromkeys(loose))}
        self._props = [f"prop_{n}" for n in range(len(self.props))]
        self._readings: dict[str, Any] = {}
        self._ranging = {SCAN: "LaserScan"} if robot.laser else {}
        self._ranging |= {DEPTH: "Image"} if robot.depth else {}
        self._pictures = dict.fromkeys(picture_topics(robot.camera), "Image")
        self._at_rest = {joint.name: 0.0 for joint in steered_joints(robot)}
        start = Pose(*self.floor.sample(np.random.default_rng(0)))
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="tanav-gazebo-")))
            self._server = Server(gazebo, self._write(folder, start), headless=headless)
            cleanup.callback(self._server.close)
            self._connect(start)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> GazeboStage:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def pose(self) -> Pose:
        """The base's true pose."""
        (x, y, _, yaw), _ = self._readings[STATE]
        return Pose(x, y, yaw)

    @property
    def joints(self) -> dict[str, float]:
        """Positions, by name."""
        return dict(self._readings[STATE][1])

    @property
    def touching(self) -> bool:
        """Whether the body met an obstacle during the last step."""
        return bool(self._readings.get(CONTACTS))

    @property
    def picture_age(self) -> int:
        """Steps since `pixels` were taken."""
        return self._steps % self._picture_steps

    def whereabouts(self, name: str) -> tuple[float, float, float]:
        """The true position of the middle of a loose model."""
        (x, y, z, _), _ = self._readings[self._loose[name]]
        return x, y, z

    def ranges(self) -> NDArray[np.float32]:
        """Metres along each beam of the laser."""
        return np.array(self._readings[SCAN], np.float32)

    def depths(self) -> NDArray[np.float32]:
        """Metres along the depth camera's axis, row after row."""
        return np.frombuffer(self._readings[DEPTH], np.float32).copy()

    def pixels(self) -> Bytes:
        """A pinhole's picture, or a panorama's faces side by side."""
        shape = *picture_size(self.robot.camera), 3
        faces = (np.frombuffer(self._readings[topic], np.uint8) for topic in self._pictures)
        return np.hstack([face.reshape(shape) for face in faces])

    def view(self) -> Bytes:
        """The navigation camera's newest picture."""
        camera = self.robot.camera
        return stitch(self.pixels(), camera) if camera.lens == "panorama" else self.pixels()

    def picture(self, pose: Pose) -> Bytes:
        """What the navigation camera sees from `pose`, where this leaves the robot."""
        self.reset(pose)
        return self.view()

    def place(self, pose: Pose) -> None:
        """Have the next step put the robot down at `pose`."""
        self._server.call("place", MODEL, _placement(pose.matrix()))

    def arrange(self, placed: Sequence[Floats]) -> None:
        """Have the next step put the `props` at these 4x4 poses; with none, out of sight."""
        for name, at in zip(self._props, placed or repeat(OUT_OF_SIGHT), strict=False):
            self._server.call("place", name, _placement(at))

    def reset(self, pose: Pose, placed: Sequence[Floats] = ()) -> None:
        """Stand the robot at `pose` with its joints at zero, and stop just after a picture."""
        self.arrange(placed)

        def settle() -> bool:
            self.place(pose)
            self.advance(Twist(), self._at_rest)
            moving = any(abs(self.joints[name]) > _SETTLED for name in self._at_rest)
            return not (moving or self.picture_age or self.pose.distance(pose) > 10 * _SETTLED)

        self._repeat(settle, f"The robot did not come to rest at {pose.x:.2f},{pose.y:.2f}")

    def advance(self, twist: Twist, joints: Mapping[str, float]) -> None:
        """Let one period pass, with the base told `twist` and joints sent to these positions."""
        vx, vy, omega = map(float, allow_for_skid(self.robot.drive.wheels, twist))
        motion = {"linear": {"x": vx, "y": vy}, "angular": {"z": omega}}
        servos = {f"/{name}": {"data": float(position)} for name, position in joints.items()}
        self._server.call("publish", {COMMAND: motion, **servos})
        if not self._step(PATIENCE):
            raise self._server.failure(f"Gazebo took more than {PATIENCE:g} s over one step")

    def _step(self, patience: float) -> bool:
        self._server.call("run", round(PERIOD / PHYSICS_STEP))
        self._steps += 1
        due = [
            STATE,
            *self._loose.values(),
            *self._ranging,
            *([] if self.picture_age else self._pictures),
        ]
        news = self._server.call("read", due, self._steps * PERIOD, patience)
        self._readings |= {CONTACTS: 0, **(news or {})}
        return news is not None

    def _write(self, folder: Path, start: Pose) -> Path:
        root = Element("sdf", version="1.10")
        world = add_world(root, self.world, self.robot.body.step, list(self._loose), folder)
        add_robot(world, self.robot, start, self._picture_steps * PERIOD)
        for name, shapes in zip(self._props, self.props, strict=True):
            add_prop(world, name, shapes, folder)
        indent(root)
        ElementTree(root).write(folder / "world.sdf")
        return folder / "world.sdf"

    def _connect(self, start: Pose) -> None:
        """A sensor renders only once it has heard of us, so the first steps may go unanswered."""
        inputs = {STATE: "Model", CONTACTS: "Contacts", **self._ranging, **self._pictures}
        inputs |= dict.fromkeys(self._loose.values(), "Model")
        outputs = {COMMAND: "Twist"} | {f"/{name}": "Double" for name in self._at_rest}
        at = _placement(start.matrix())
        connect = partial(self._server.call, "connect", inputs, outputs, MODEL, at)
        self._repeat(connect, "Gazebo did not start", pause=0.1)
        patience = _RETRY

        def renders() -> bool:
            nonlocal patience
            if self._step(patience):
                return not self.picture_age
            patience *= 2
            return False

        self._repeat(renders, "Gazebo did not render")

    def _repeat(self, succeeds: Callable[[], object], failure: str, pause: float = 0.0) -> None:
        deadline = time.monotonic() + PATIENCE
        while not succeeds():
            if time.monotonic() > deadline:
                raise self._server.failure(f"{failure} within {PATIENCE:g} s")
            time.sleep(pause)


def _placement(pose: Floats) -> tuple[list[float], list[float]]:
    """Plain numbers, since Gazebo's Python may lack NumPy."""
    return pose[:3, 3].tolist(), Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()
