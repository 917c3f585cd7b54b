"""SDF's pose semantics."""

from __future__ import annotations

from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from tanav_core.errors import InputError
from tanav_core.geometry import Floats, transform
from tanav_sim.world.markup import numbers, text

_TRUE = ("true", "1")
_NAMED = ("link", "frame", "joint", "model")
_MAX_CHAIN = 100


def written_pose(element: Element) -> Floats:
    """The 4x4 matrix of an element's <pose>, whichever frame that is relative to."""
    if _pose_attribute(element, "rotation_format") == "quat_xyzw":
        x, y, z, *quaternion = numbers(element, "pose", 0, 0, 0, 0, 0, 0, 1)
        matrix = transform(x, y, z, 0, 0, 0)
        if any(quaternion):
            matrix[:3, :3] = Rotation.from_quat(quaternion).as_matrix()
        return matrix
    x, y, z, *angles = numbers(element, "pose", 0, 0, 0, 0, 0, 0)
    in_degrees = _pose_attribute(element, "degrees") in _TRUE
    return transform(x, y, z, *(np.radians(angles) if in_degrees else angles))


def pose_in(scope: Element, element: Element, link: Element | None = None) -> Floats:
    """The pose of a child of `scope`, or of its `link`, in the frame of that model or world."""
    if link is None or _pose_attribute(element, "relative_to"):
        return _pose(scope, element, 0)
    return _pose(scope, link, 0) @ written_pose(element)


def _pose_attribute(element: Element, name: str) -> str:
    pose = element.find("pose")
    return "" if pose is None else pose.get(name, "")


def _pose(scope: Element, element: Element, depth: int) -> Floats:
    default = text(element, "child") if element.tag == "joint" else element.get("attached_to", "")
    parent = _frame(scope, _pose_attribute(element, "relative_to") or default, depth + 1)
    pose = parent @ written_pose(element)
    if placement := element.get("placement_frame"):
        return pose @ np.linalg.inv(_frame(element, placement, depth + 1))
    return pose


def _frame(scope: Element, name: str, depth: int) -> Floats:
    if name in ("", "__model__", "world"):
        return np.eye(4)
    if depth > _MAX_CHAIN:
        raise InputError(f"The pose of the frame '{name}' is relative to itself.")
    first, _, rest = name.partition("::")
    if (child := _named(scope, first)) is not None:
        return _pose(scope, child, depth) @ _frame(child, rest, depth + 1)
    for model in scope.findall("model"):
        if model.get("merge") in _TRUE and _named(model, first) is not None:
            return _pose(scope, model, depth) @ _frame(model, name, depth + 1)
    raise InputError(f"'{scope.get('name')}' has no frame '{name}' for a pose to be relative to.")


def _named(scope: Element, name: str) -> Element | None:
    return next((c for c in scope if c.tag in _NAMED and c.get("name") == name), None)
