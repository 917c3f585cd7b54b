"""Mesh files, read as Gazebo reads them: units and node transforms apply, the up axis does not."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import Any

import collada
import numpy as np
import trimesh
from trimesh.resolvers import FilePathResolver
from trimesh.visual.material import PBRMaterial, SimpleMaterial

from tanav_sim.world.resources import Resources
from tanav_sim.world.scene import GREY, WHITE, Colour, Material, Shape


def read_mesh(path: Path, resources: Resources) -> list[Shape]:
    """The parts of a DAE, OBJ, STL or glTF file, one a material; none if it is unreadable."""
    read = _read_collada if path.suffix.lower() == ".dae" else _read_other
    try:
        shapes = read(path, resources)
    except Exception:  # The mesh libraries raise errors of every kind on a damaged file.
        return []
    return [s for s in shapes if len(s.triangles) and np.isfinite(s.triangles).all()]


def _open_collada(path: Path, resources: Resources) -> Any:
    """The document without its broken materials, for which pycollada would drop the geometry."""
    document = collada.Collada(str(path), ignore=[collada.DaeError])
    sound = {f"#{material.id}" for material in document.materials}
    uses = document.xmlnode.findall(".//{*}bind_material/{*}technique_common")
    broken = [(parent, use) for parent in uses for use in parent if use.get("target") not in sound]
    if not broken:
        return document
    resources.note(f"a material of {path.name} is broken; drawn in a plain colour")
    for parent, use in broken:
        parent.remove(use)
    mended = BytesIO()
    document.xmlnode.write(mended)
    return collada.Collada(BytesIO(mended.getvalue()), ignore=[collada.DaeError])


def _read_collada(path: Path, resources: Resources) -> list[Shape]:
    document = _open_collada(path, resources)
    metres = document.assetInfo.unitmeter or 1.0
    shapes = []
    for geometry in document.scene.objects("geometry"):
        for part in geometry.primitives():
            faces = part.triangleset() if hasattr(part, "triangleset") else part
            if not isinstance(faces, collada.triangleset.BoundTriangleSet) or not len(faces):
                continue
            order = slice(None, None, -1 if np.linalg.det(geometry.matrix) < 0 else 1)
            triangles = faces.vertex[faces.vertex_index[:, order]] * metres
            sets = zip(faces.texcoordset, faces.texcoord_indexset, strict=True)
            uv = next((values[index[:, order]][..., :2] for values, index in sets), None)
            shapes.append(Shape(triangles, uv, _collada_material(part.material, path, resources)))
    return shapes


def _collada_material(material: Any, path: Path, resources: Resources) -> Material:
    diffuse = material and material.effect.diffuse
    if isinstance(diffuse, collada.material.Map):
        texture = resources.texture(diffuse.sampler.surface.image.path.strip(), path.parent)
        return Material(GREY if texture is None else WHITE, texture)
    return Material(_colour(diffuse, 1)) if diffuse else Material()


class _Companions(FilePathResolver):
    """Hands trimesh the material and texture files that a mesh names."""

    def __init__(self, path: Path, resources: Resources) -> None:
        super().__init__(str(path))
        self._folder, self._resources = path.parent, resources

    def get(self, name: str) -> bytes:
        path = self._resources.find(name.strip(), self._folder)
        if path is None:
            self._resources.note(f"material file {name} is missing; drawn in a plain colour")
            raise FileNotFoundError(name)
        return path.read_bytes()


def _read_other(path: Path, resources: Resources) -> list[Shape]:
    scene = trimesh.load_scene(path, resolver=_Companions(path, resources), process=False)
    shapes = []
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        mesh = scene.geometry[name]
        if isinstance(mesh, trimesh.Trimesh):
            uv = getattr(mesh.visual, "uv", None)
            material = _other_material(getattr(mesh.visual, "material", None))
            shape = Shape(np.array(mesh.triangles), uv if uv is None else uv[mesh.faces], material)
            shapes.append(shape.moved(matrix))
    return shapes


def _other_material(material: object) -> Material:
    if isinstance(material, PBRMaterial):
        factor, image = material.baseColorFactor, material.baseColorTexture
    elif isinstance(material, SimpleMaterial):
        factor, image = material.diffuse if "kd" in material.kwargs else None, material.image
    else:
        return Material()
    texture = None if image is None else np.asarray(image.convert("RGB"))
    return Material(WHITE if factor is None else _colour(factor, 255), texture)


def _colour(channels: Any, full: float) -> Colour:
    return channels[0] / full, channels[1] / full, channels[2] / full
