"""A world made ready for one robot."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.robot import Robot
from tanav_sim.changes import UNCHANGED, Changes
from tanav_sim.floor import Floor
from tanav_sim.people import figure
from tanav_sim.render import Renderer
from tanav_sim.world import load_world


class Stage:
    """What the robot's sensors see and its body meets. One process's runs can share it.

    `props` are the parts of its people, whom each run moves in its own way.
    """

    def __init__(self, world: str, robot: Robot, changes: Changes = UNCHANGED) -> None:
        self.world = changes.apply(load_world(world))
        self.robot = robot
        self.changes = changes
        self.props = [part for person in range(changes.people) for part in figure.parts(person)]
        self.renderer = Renderer(self.world, self.props)
        self.floor = Floor(self.world, robot.body)

    @cached_property
    def walkway(self) -> Floor:
        """The floor as people meet it."""
        return Floor(self.world, figure.BODY)

    def picture(self, pose: Pose) -> Bytes:
        """What the navigation camera sees from a `pose` of the base, with nobody about."""
        return self.render(pose, ())

    def render(self, pose: Pose, placed: Sequence[Floats]) -> Bytes:
        """The same, with the `props` at the `placed` poses."""
        camera = self.robot.camera
        return self.renderer.picture(camera, pose.matrix() @ camera.mount.matrix(), placed)

    def middle(self, room: str) -> Pose:
        """The spot nearest the middle of a room where the robot has space round it."""
        floor = self.floor
        outline = next(each.outline for each in self.world.rooms if each.name == room)
        roomy = floor.points()[floor.clearances[floor.reachable] > 2 * floor.body.radius]
        return Pose(*roomy[np.hypot(*(roomy - outline.mean(axis=0)).T).argmin()].tolist())
