"""Any world that tanav can load, written afresh for current Gazebo.

What is written names only files beside it, so Gazebo has nothing to fetch, and it holds none of
Gazebo Classic's plugins, material scripts or saved state.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import trimesh
from PIL import Image

from tanav_core.errors import InputError
from tanav_core.geometry import Floats, transform
from tanav_gazebo.markup import add, add_system, add_typed, pose_of
from tanav_gazebo.sensors import SCENERY
from tanav_sim.world import Light, Material, Shape, World
from tanav_sim.world.scene import all_triangles, area_vectors

PHYSICS_STEP = 0.01
GROUND, OBSTACLE, LOOSE = 1, 2, 4
"""Collision bits: what wheels meet, what a robot's body meets, and what loose things meet."""
DENSITY = 500.0
"""Kilograms per cubic metre of a loose thing's bounding box."""
OUT_OF_SIGHT = transform(0, 0, -1000, 0, 0, 0)
_THINNEST = 0.005
_FASTEST = 5.0
"""A real-time factor that keeps a paused Gazebo from spinning."""


def add_world(
    root: Element, world: World, step: float, loose: Sequence[str], folder: Path
) -> Element:
    """Append `world`, with its meshes and textures in `folder`.

    The floor is flat below `step` metres, and all stands fast but the models named in `loose`.
    """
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
    _add_visuals(link, [s for s in world.visuals if s.model not in loose], folder / "scenery")
    fixed = all_triangles([shape for shape in world.collisions if shape.model not in loose])
    _add_collisions(link, fixed, step, folder / "obstacles.stl")
    for index, name in enumerate(dict.fromkeys(loose)):
        _add_loose(element, world, name, folder / f"loose_{index}")
    return element


def add_prop(element: Element, name: str, shapes: list[Shape], folder: Path) -> None:
    """Append a model that is only seen, and that stays where it is put: at first, out of sight."""
    model = add(element, "model", name, static=True, pose=pose_of(OUT_OF_SIGHT))
    _add_visuals(add(model, "link", "body"), shapes, folder / name)


def _add_loose(element: Element, world: World, name: str, folder: Path) -> None:
    """A model that falls, slides and can be carried. It collides as its bounding box."""
    corners = all_triangles([s for s in world.collisions if s.model == name]).reshape(-1, 3)
    if not len(corners):
        raise InputError(f"The world has no solid model called {name!r} to set loose.")
    size = np.maximum(np.ptp(corners, axis=0), _THINNEST)
    centre, mass = corners.min(axis=0) + size / 2, DENSITY * size.prod()
    moments = mass * (size @ size - size**2) / 12
    inertial = {"mass": mass, "inertia": dict(zip(("ixx", "iyy", "izz"), moments, strict=True))}
    model = add(element, "model", folder.name, pose=(*centre, 0, 0, 0))
    link = add(model, "link", "body", inertial=inertial)
    add(link, "collision", "box", geometry={"box": {"size": size}}, surface=surface(LOOSE))
    home = np.eye(4)
    home[:3, 3] = -centre
    _add_visuals(link, [s.moved(home) for s in world.visuals if s.model == name], folder)
    add_system(model, "JointStatePublisher", topic=f"/{folder.name}")


def _add_visuals(link: Element, shapes: list[Shape], folder: Path) -> None:
    """Append a visual for each material of each model, with its files in the new `folder`."""
    folder.mkdir()
    groups = defaultdict(list)
    for shape in shapes:
        paint = shape.material
        groups[shape.model, paint.colour, paint.glow, id(paint.texture)].append(shape)
    for index, group in enumerate(groups.values()):
        mesh = folder / f"{index}.obj"
        _write_mesh(group, mesh)
        look = _material(group[0].material, folder)
        add(
            link,
            "visual",
            mesh.stem,
            geometry={"mesh": {"uri": mesh}},
            material=look,
            visibility_flags=SCENERY,
        )


def surface(bits: int, friction: float = 1.0) -> dict[str, object]:
    """A collision's <surface>."""
    return {
        "contact": {"collide_bitmask": bits},
        "friction": {"ode": {"mu": friction, "mu2": friction}},
    }


def _add_collisions(link: Element, triangles: Floats, step: float, mesh: Path) -> None:
    plane = {"normal": (0, 0, 1), "size": (1000, 1000)}
    add(
        link,
        "collision",
        "ground",
        geometry={"plane": plane},
        surface=surface(GROUND | LOOSE, 100.0),
    )
    corners = triangles[triangles[..., 2].max(axis=1) > step].reshape(-1, 3)
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False).export(mesh)
    add(
        link,
        "collision",
        "obstacles",
        geometry={"mesh": {"uri": mesh}},
        surface=surface(OBSTACLE | LOOSE),
    )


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
