"""A home as an SDF world with its meshes and textures."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from PIL import Image

from tanav_core.errors import InputError
from tanav_sim.house.home import Home
from tanav_sim.house.meshes import mtl_text, obj_text
from tanav_sim.house.parts import Part, Piece
from tanav_sim.house.plan import CEILING, Room
from tanav_sim.house.textures import paint

_Collision = tuple[float, str, dict[str, str]]
"""A primitive: its offset along the part's z, its SDF tag, and that tag's fields."""


def write_world(home: Home, folder: Path) -> Path:
    """Write `house.sdf` and `meshes/` into `folder`, which holds neither yet."""
    path, meshes = folder / "house.sdf", folder / "meshes"
    for target in (path, meshes):
        if target.exists():
            raise InputError(f"{target} already exists; choose another folder for the house.")
    meshes.mkdir(parents=True)
    pieces = _numbered(home.pieces)
    _write_meshes(pieces, meshes)
    root = Element("sdf", {"version": "1.9", "xmlns:tanav": "urn:tanav"})
    world = SubElement(root, "world", name="house")
    _fields(SubElement(world, "scene"), ambient="0.55 0.55 0.55 1", shadows="false", grid="false")
    for room in home.plan.rooms:
        outline = SubElement(world, "tanav:room", name=room.name, kind=room.kind)
        outline.text = _numbers(value for corner in room.corners() for value in corner)
        world.append(_light(room))
    world.extend([_model(name, piece) for name, piece in pieces.items()])
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
    return path


def _numbered(pieces: list[Piece]) -> dict[str, Piece]:
    """Each piece under a name of its own: chair_1, chair_2 and so on."""
    counts: Counter[str] = Counter()
    named = {}
    for piece in pieces:
        counts[piece.name] += 1
        named[f"{piece.name}_{counts[piece.name]}"] = piece
    return named


def _write_meshes(pieces: dict[str, Piece], folder: Path) -> None:
    materials = dict.fromkeys(part.material for piece in pieces.values() for part in piece.parts)
    names = {material: f"material_{index}" for index, material in enumerate(materials)}
    for material, name in names.items():
        if material.pattern:
            Image.fromarray(paint(material)).save(folder / f"{name}.png", compress_level=1)
    for name, piece in pieces.items():
        (folder / f"{name}.obj").write_text(obj_text(piece.parts, names, f"{name}.mtl"))
        (folder / f"{name}.mtl").write_text(mtl_text(piece.parts, names))


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in values)


def _fields(element: Element, **fields: str) -> Element:
    for tag, text in fields.items():
        SubElement(element, tag).text = text
    return element


def _light(room: Room) -> Element:
    light = _fields(
        Element("light", name=f"{room.name.replace(' ', '_')}_light", type="point"),
        pose=_numbers((sum(room.x) / 2, sum(room.y) / 2, CEILING - 0.8, 0, 0, 0)),
        diffuse="0.95 0.92 0.86 1",
        specular="0 0 0 1",
        cast_shadows="false",
    )
    _fields(SubElement(light, "attenuation"), range="12", constant="1", linear="0", quadratic="0.2")
    return light


def _model(name: str, piece: Piece) -> Element:
    x, y, yaw = piece.pose
    model = _fields(Element("model", name=name), static="true", pose=_numbers((x, y, 0, 0, 0, yaw)))
    link = SubElement(model, "link", name="body")
    visual = SubElement(SubElement(link, "visual", name="visual"), "geometry")
    _fields(SubElement(visual, "mesh"), uri=f"meshes/{name}.obj")
    for part in (part for part in piece.parts if part.solid):
        for offset, tag, fields in _collisions(part):
            centre = part.centre + offset * part.rotation[:, 2] if offset else part.centre
            collision = SubElement(link, "collision", name=f"collision_{len(link)}")
            _fields(collision, pose=_numbers((*centre, *part.turn)))
            _fields(SubElement(SubElement(collision, "geometry"), tag), **fields)
    return model


def _collisions(part: Part) -> Iterator[_Collision]:
    """Primitives that follow a part: a cone is a stack of discs, a leaf a thin box."""
    width, _, height = part.size
    if part.shape == "cylinder":
        count = max(1, math.ceil(abs(part.taper - 1) * width / 2 / 0.02))
        for share in (np.arange(count) + 0.5) / count:
            radius = width / 2 * (1 + (part.taper - 1) * share)
            fields = {"radius": _numbers([radius]), "length": _numbers([height / count])}
            yield (share - 0.5) * height, "cylinder", fields
    elif part.shape == "ball" and width == height:
        yield 0.0, "sphere", {"radius": _numbers([width / 2])}
    else:
        yield 0.0, "box", {"size": _numbers(size - 0.36 * part.rounding for size in part.size)}
