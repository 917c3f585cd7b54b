"""Writing SDF."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement

from tanav_core.geometry import Floats
from tanav_core.transforms import roll_pitch_yaw


def add(parent: Element, tag: str, name: str = "", /, **fields: object) -> Element:
    """Append an element with a child for each field; a mapping nests, and None is left out."""
    element = SubElement(parent, tag, {"name": name} if name else {})
    for key, value in fields.items():
        if isinstance(value, Mapping):
            add(element, key, **value)
        elif value is not None:
            SubElement(element, key).text = _text(value)
    return element


def add_typed(parent: Element, tag: str, name: str, kind: str, /, **fields: object) -> Element:
    """Append a joint, light or sensor."""
    element = add(parent, tag, name, **fields)
    element.set("type", kind)
    return element


def add_system(parent: Element, system: str, /, **fields: object) -> Element:
    """Append one of Gazebo's own plugins, such as `DiffDrive`."""
    words = "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in system)
    element = add(parent, "plugin", f"gz::sim::systems::{system}", **fields)
    element.set("filename", f"gz-sim{words}-system")
    return element


def pose_of(matrix: Floats) -> tuple[float, ...]:
    """A 4x4 pose as SDF's six numbers."""
    return *matrix[:3, 3], *roll_pitch_yaw(matrix)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(_text, value))
    return str(value)
