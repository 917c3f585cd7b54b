"""Draws robots.png from the robots' descriptions: ./tanav exec python docs/draw_robots.py."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from tanav_core import images
from tanav_core.geometry import transform
from tanav_core.robot import Camera, Mount
from tanav_description import load_robot
from tanav_description.links import links
from tanav_sim.render import Renderer
from tanav_sim.world.primitives import box, primitive
from tanav_sim.world.scene import Light, Material, World

CAMERA = Camera(lens="pinhole", mount=Mount(), width=900, height=900, fov=0.5)
LIGHTS = [
    Light(np.eye(4), (0.6, 0.6, 0.6), (-0.5, -0.3, -0.8), distant=True),
    Light(np.eye(4), (0.25, 0.25, 0.25), (0.6, 0.6, -0.3), distant=True),
]


def _shape(part):
    if part.box:
        return box(*part.box)
    element = Element("sphere" if part.sphere else "cylinder")
    for tag, size in zip(("radius", "length"), part.cylinder or [part.sphere], strict=False):
        SubElement(element, tag).text = str(size)
    return primitive(element)


def _portrait(robot):
    poses, shapes = {None: np.eye(4)}, []
    for link in links(robot):
        poses[link.name] = poses[link.parent] @ link.pose(0.035 * link.name.endswith("jaw"))
        for part in link.parts:
            shape = _shape(part).moved(poses[link.name] @ part.at.matrix())
            shapes.append(replace(shape, material=Material(robot.colours[part.colour])))
    world = World(visuals=shapes, lights=LIGHTS, background=(0.72, 0.76, 0.8))
    away = 2.3 * max(robot.body.height, 2 * robot.body.radius)
    eye = transform(0, 0, 0.48 * robot.body.height, 0, 0.35, 3.75) @ transform(-away, 0, 0, 0, 0, 0)
    return images.resize(Renderer(world).picture(CAMERA, eye), 300, 300)


if __name__ == "__main__":
    portraits = [_portrait(load_robot(name)) for name in ("hsr", "tracked", "kabutobot")]
    Path(__file__).with_name("robots.png").write_bytes(images.encode_png(np.hstack(portraits)))
