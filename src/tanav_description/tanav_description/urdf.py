"""A robot's URDF, for looking at: it has visuals and joints, but no masses or collision shapes."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tanav_core.robot import Mount, Part, Robot
from tanav_description.links import Link, links


def urdf(robot: Robot) -> str:
    """The text of `robot_description`."""
    root = Element("robot", name=robot.name)
    for name, colour in robot.colours.items():
        SubElement(SubElement(root, "material", name=name), "color", rgba=_text(*colour, 1))
    for link in links(robot):
        SubElement(root, "link", name=link.name).extend(map(_visual, link.parts))
        if link.parent:
            root.append(_joint(link, link.parent))
    indent(root)
    return tostring(root, encoding="unicode")


def _visual(part: Part) -> Element:
    visual = Element("visual")
    visual.append(_origin(part.at))
    geometry = SubElement(visual, "geometry")
    if part.box:
        SubElement(geometry, "box", size=_text(*part.box))
    if part.cylinder:
        radius, length = map(_text, part.cylinder)
        SubElement(geometry, "cylinder", radius=radius, length=length)
    if part.sphere:
        SubElement(geometry, "sphere", radius=_text(part.sphere))
    SubElement(visual, "material", name=part.colour)
    return visual


def _joint(link: Link, parent: str) -> Element:
    joint = link.joint
    name, kind = (joint.name, joint.kind) if joint else (f"{link.name}_joint", "fixed")
    element = Element("joint", name=name, type=kind)
    SubElement(element, "parent", link=parent)
    SubElement(element, "child", link=link.name)
    element.append(_origin(link.origin))
    if joint:
        SubElement(element, "axis", xyz=_text(*joint.axis))
        limit = SubElement(element, "limit", effort="0", velocity=_text(joint.speed))
        if joint.limits:
            limit.attrib.update(lower=_text(joint.limits[0]), upper=_text(joint.limits[1]))
    return element


def _origin(at: Mount) -> Element:
    return Element("origin", xyz=_text(at.x, at.y, at.z), rpy=_text(at.roll, at.pitch, at.yaw))


def _text(*numbers: float) -> str:
    return " ".join(f"{number:.9g}" for number in numbers)
