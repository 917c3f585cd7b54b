"""Reading an SDF world."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Floats
from tanav_sim.world.frames import pose_in, written_pose
from tanav_sim.world.includes import FOLDER, Includes
from tanav_sim.world.markup import all_numbers, colour, number, numbers, parse, text
from tanav_sim.world.materials import read_material
from tanav_sim.world.meshes import read_mesh
from tanav_sim.world.primitives import primitive
from tanav_sim.world.resources import Resources
from tanav_sim.world.scene import WHITE, Light, Room, Shape, World, all_triangles


def read_sdf(path: Path) -> World:
    """The world in an SDF file, in the file's own frame."""
    root = parse(path).find("world")
    if root is None:
        raise InputError(f"{path} holds no <world>.")
    resources = Resources(path)
    Includes(resources).expand(root, (path.resolve(),))
    reader = _Reader(resources)
    reader.add_scope(root, np.eye(4), root.find("state"), "")
    world = reader.world
    world.rooms = [_room(child) for child in root if child.tag.endswith(":room")]
    world.ambient = colour(root, "scene/ambient", world.ambient)
    world.background = colour(root, "scene/background", world.background)
    return world


class _Reader:
    """Gathers the shapes and lights of a tree of models."""

    def __init__(self, resources: Resources) -> None:
        self.world = World(notes=resources.notes)
        self._resources = resources
        self._meshes: dict[Path, list[Shape]] = {}

    def add_scope(self, scope: Element, origin: Floats, state: Element | None, model: str) -> None:
        """Add a world or model at `origin`; a pose saved in its `state` overrides a written one."""
        for child in scope:
            if child.tag not in ("model", "link", "light"):
                continue
            saved = _saved(state, child)
            if saved is not None and saved.find("pose") is not None:
                pose = written_pose(saved)
            else:
                pose = origin @ pose_in(scope, child)
            if child.tag == "model":
                self.add_scope(child, pose, saved, model or child.get("name", ""))
            elif child.tag == "link":
                self._add_link(scope, child, pose @ np.linalg.inv(pose_in(scope, child)), model)
            else:
                self.world.lights.append(_light(child, pose))

    def _add_link(self, scope: Element, link: Element, origin: Floats, model: str) -> None:
        """Add a link's shapes; where a visual or a collision is lost, the other kind stands in."""
        folder = Path(scope.get(FOLDER, ""))
        found: dict[str, list[Shape]] = {"visual": [], "collision": []}
        lost = []
        for element in link:
            if element.tag == "light":
                self.world.lights.append(_light(element, origin @ pose_in(scope, element, link)))
            elif element.tag in found and (geometry := element.find("geometry/*")) is not None:
                pose = origin @ pose_in(scope, element, link)
                shapes = self._shapes(element, geometry, folder)
                found[element.tag] += [replace(s.moved(pose), model=model) for s in shapes]
                if not shapes and geometry.tag != "empty":
                    lost.append((element.tag, text(geometry, "uri") or f"<{geometry.tag}>"))
        self.world.visuals += found["visual"]
        self.world.collisions += found["collision"]
        for kind, name in dict(lost).items():
            other = "collision" if kind == "visual" else "visual"
            target = self.world.visuals if kind == "visual" else self.world.collisions
            target += found[other]
            outcome = f"used the {other} shape" if found[other] else "left out"
            self._resources.note(f"{kind} {name} is missing or unreadable; {outcome}")

    def _shapes(self, element: Element, geometry: Element, folder: Path) -> list[Shape]:
        if geometry.tag == "mesh":
            shapes = self._mesh(geometry, folder)
        else:
            shapes = [shape] if (shape := primitive(geometry)) else []
        if element.tag == "collision":
            return [Shape(all_triangles(shapes))] if shapes else []
        material = read_material(element, folder, self._resources)
        return [replace(shape, material=material or shape.material) for shape in shapes]

    def _mesh(self, geometry: Element, folder: Path) -> list[Shape]:
        uri = text(geometry, "uri")
        path = self._resources.find(uri, folder)
        if path is None:
            return []
        if geometry.find("submesh") is not None:
            self._resources.note(f"<submesh> is not supported; used the whole of {uri}")
        if path not in self._meshes:
            self._meshes[path] = read_mesh(path, self._resources)
        scale = np.diag([*numbers(geometry, "scale", 1, 1, 1), 1.0])
        return [shape.moved(scale) for shape in self._meshes[path]]


def _saved(state: Element | None, element: Element) -> Element | None:
    entries = [] if state is None else state.findall(element.tag)
    return next((entry for entry in entries if entry.get("name") == element.get("name")), None)


def _light(element: Element, pose: Floats) -> Light:
    red, green, blue = np.multiply(
        colour(element, "diffuse", WHITE), number(element, "intensity", 1.0)
    )
    terms = {"constant": 1.0, "linear": 1.0, "quadratic": 0.0}
    attenuation = tuple(number(element, f"attenuation/{k}", value) for k, value in terms.items())
    is_spot = element.get("type") == "spot"
    return Light(
        pose,
        (red, green, blue),
        direction=numbers(element, "direction", 0, 0, -1),
        distant=element.get("type") == "directional",
        attenuation=attenuation,
        reach=number(element, "attenuation/range", 10.0),
        cone=number(element, "spot/outer_angle", 0.0) if is_spot else math.tau,
    )


def _room(element: Element) -> Room:
    name, values = element.get("name", ""), all_numbers(element)
    if len(values) < 6 or len(values) % 2:
        raise InputError(f"The outline of the room '{name}' needs three or more x y pairs.")
    return Room(name, element.get("kind", ""), np.reshape(values, (-1, 2)))
