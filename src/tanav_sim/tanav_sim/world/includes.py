"""Replacing each <include> by the model or light that it names."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from tanav_core.errors import InputError
from tanav_sim.world.markup import parse, text
from tanav_sim.world.resources import Resources

FOLDER = "tanav:folder"
"""The attribute that tells which folder an element's relative URIs start from."""
MAX_INCLUDES = 10_000

_PLANE = "<geometry><plane><size>100 100</size></plane></geometry>"
_BUILT_IN = {
    "sun": """<light name="sun" type="directional">
        <diffuse>0.8 0.8 0.8 1</diffuse><direction>-0.5 0.1 -0.9</direction></light>""",
    "ground_plane": f"""<model name="ground_plane"><link name="link">
        <collision name="collision">{_PLANE}</collision><visual name="visual">{_PLANE}</visual>
        </link></model>""",
}


class Includes:
    """Expands the includes of one world."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._count = 0

    def expand(self, parent: Element, files: tuple[Path, ...]) -> None:
        """Expand `parent` in place; it was read from the last of the chain of `files`."""
        parent.set(FOLDER, str(files[-1].parent))
        for child in list(parent):
            if child.tag == "model":
                self.expand(child, files)
            elif child.tag == "include":
                parent.remove(child)
                if (included := self._read(text(child, "uri"), files)) is not None:
                    parent.append(_overridden(included, child))
            elif child.tag.startswith("xacro:") or child.tag in ("actor", "population"):
                self._resources.note(f"<{child.tag}> is not supported; left out")

    def _read(self, uri: str, files: tuple[Path, ...]) -> Element | None:
        self._count += 1
        if self._count > MAX_INCLUDES:
            raise InputError(f"{files[0]} includes more than the limit of {MAX_INCLUDES} models.")
        path = self._resources.model_file(uri, files[-1].parent)
        if path is None:
            name = unquote(uri).rstrip("/").rpartition("/")[2].lower().replace(" ", "_")
            if name in _BUILT_IN:
                return fromstring(_BUILT_IN[name])
            self._resources.note(f"model {uri} is not on this machine; left out")
            return None
        if path in files:
            raise InputError(f"The model {uri} includes itself.")
        included = next((child for child in parse(path) if child.tag in ("model", "light")), None)
        if included is None:
            self._resources.note(f"{uri} holds no model or light; left out")
        else:
            self.expand(included, (*files, path))
        return included


def _overridden(included: Element, include: Element) -> Element:
    included.set("merge", include.get("merge", "false"))
    for key in ("name", "placement_frame"):
        if value := text(include, key):
            included.set(key, value)
    if (pose := include.find("pose")) is not None:
        included[:] = [pose, *(child for child in included if child.tag != "pose")]
    return included
