"""A world made ready for one robot."""

from __future__ import annotations

import numpy as np

from tanav_core.geometry import Bytes, Pose
from tanav_core.robot import Robot
from tanav_sim.floor import Floor
from tanav_sim.render import Renderer
from tanav_sim.world import load_world


class Stage:
    """What the robot's sensors see and its body meets. One process's runs can share it."""

    def __init__(self, world: str, robot: Robot) -> None:
        self.world = load_world(world)
        self.robot = robot
        self.renderer = Renderer(self.world)
        self.floor = Floor(self.world, robot.body)

    def picture(self, pose: Pose) -> Bytes:
        """What the navigation camera sees with the base at `pose` in the world."""
        camera = self.robot.camera
        return self.renderer.picture(camera, pose.matrix() @ camera.mount.matrix())

    def middle(self, room: str) -> Pose:
        """The spot nearest the middle of a room where the robot has space round it."""
        floor = self.floor
        outline = next(each.outline for each in self.world.rooms if each.name == room)
        roomy = floor.points()[floor.clearances[floor.reachable] > 2 * floor.body.radius]
        return Pose(*roomy[np.hypot(*(roomy - outline.mean(axis=0)).T).argmin()].tolist())
