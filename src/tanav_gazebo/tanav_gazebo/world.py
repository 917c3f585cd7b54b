"""Any world that tanav can load, written afresh for current Gazebo.

What is written names only files beside it, so Gazebo has nothing to fetch, and it holds none of
Gazebo Classic's plugins, material scripts or saved state.
"""

from __future__ import annotations

import math
from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import trimesh
from PIL import Image

from tanav_core.geometry import Floats
from tanav_gazebo.markup import add, add_system, add_typed, pose_of
from tanav_gazebo.sensors import SCENERY
from tanav_sim.world import Light, Material, Shape, World
from tanav_sim.world.scene import all_triangles, area_vectors

PHYSICS_STEP = 0.01
GROUND, OBSTACLE = 1, 2
"""Collision bits. Wheels meet the ground alone, and a robot's body meets obstacles alone."""
_FASTEST = 5.0
"""A real-time factor that keeps a paused Gazebo from spinning."""


def add_world(root: Element, world: World, step: float, folder: Path) -> Element:
    """Append `world`, with its meshes and textures in `folder`. Below `step` metres all is flat."""
    element = add(
        root,
        "world",
        "tanav",
        physics={"max_step_size": PHYSICS_STEP, "real_time_factor": _FASTEST},
        scene={
            "ambient": (*world.ambient, 1),
            "background": (*world.background, 1),
            "shadows": False,
            "grid": False,
        },
    )
    element[0].attrib.update(name="steps", type="dart")
    for system in ("Physics", "UserCommands", "SceneBroadcaster", "Contact"):
        add_system(element, system)
    add_system(element, "Sensors", render_engine="ogre2")
    for index, light in enumerate(world.lights):
        _add_light(element, f"light_{index}", light)
    link = add(add(element, "model", "scenery", static=True), "link", "scenery")
    add_visuals(link, world.visuals, folder / "scenery", visibility_flags=SCENERY)
    _add_collisions(link, all_triangles(world.collisions), step, folder / "obstacles.stl")
    return element


def add_visuals(link: Element, shapes: list[Shape], folder: Path, **fields: object) -> None:
    """Append a visual for each material of each model, with its files in the new `folder`."""
    folder.mkdir()
    groups = defaultdict(list)
    for shape in shapes:
        look = shape.material
        groups[shape.model, look.colour, look.glow, id(look.texture)].append(shape)
    for index, group in enumerate(groups.values()):
        mesh = folder / f"{index}.obj"
        _write_mesh(group, mesh)
        look = _material(group[0].material, folder)
        add(link, "visual", mesh.stem, geometry={"mesh": {"uri": mesh}}, material=look, **fields)


def surface(bits: int, friction: float = 1.0) -> dict[str, object]:
    """A collision's <surface>."""
    return {
        "contact": {"collide_bitmask": bits},
        "friction": {"ode": {"mu": friction, "mu2": friction}},
    }


def _add_collisions(link: Element, triangles: Floats, step: float, mesh: Path) -> None:
    plane = {"normal": (0, 0, 1), "size": (1000, 1000)}
    add(link, "collision", "ground", geometry={"plane": plane}, surface=surface(GROUND, 100.0))
    corners = triangles[triangles[..., 2].max(axis=1) > step].reshape(-1, 3)
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False).export(mesh)
    add(link, "collision", "obstacles", geometry={"mesh": {"uri": mesh}}, surface=surface(OBSTACLE))


def _material(material: Material, folder: Path) -> dict[str, object]:
    colour = (*np.clip(material.colour, 0, 1), 1)
    fields: dict[str, object] = {
        "ambient": colour,
        "diffuse": colour,
        "emissive": (*np.clip(material.glow, 0, 1), 1),
    }
    if material.texture is not None:
        picture = folder / f"{id(material.texture)}.png"
        if not picture.exists():
            Image.fromarray(material.texture).save(picture, compress_level=0)
        fields["pbr"] = {"metal": {"albedo_map": picture, "metalness": 0, "roughness": 1}}
    return fields


def _write_mesh(shapes: list[Shape], path: Path) -> None:
    triangles = all_triangles(shapes)
    uv = [np.zeros((len(s.triangles), 3, 2)) if s.uv is None else s.uv for s in shapes]
    normals = area_vectors(triangles)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    corners = np.arange(1, 3 * len(triangles) + 1)
    tables = (
        ("v %.5f %.5f %.5f\n", triangles.reshape(-1, 3)),
        ("vt %.5f %.5f\n", np.nan_to_num(np.concatenate(uv)).reshape(-1, 2)),
        ("vn %.4f %.4f %.4f\n", normals),
        ("f" + " %d/%d/%d" * 3 + "\n", np.c_[corners, corners, (corners + 2) // 3].reshape(-1, 9)),
    )
    path.write_text("".join(row * len(rows) % tuple(rows.ravel().tolist()) for row, rows in tables))


def _add_light(world: Element, name: str, light: Light) -> None:
    spot = light.cone < math.tau
    brightest = max(*light.colour, 1.0)
    terms = dict(zip(("constant", "linear", "quadratic"), light.attenuation, strict=True))
    add_typed(
        world,
        "light",
        name,
        "directional" if light.distant else "spot" if spot else "point",
        pose=pose_of(light.pose),
        diffuse=(*np.divide(light.colour, brightest), 1),
        intensity=brightest,
        direction=light.direction,
        attenuation={"range": light.reach, **terms},
        spot={"inner_angle": 0, "outer_angle": light.cone, "falloff": 1} if spot else None,
        cast_shadows=False,
    )
