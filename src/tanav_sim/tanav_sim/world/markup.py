"""Reading the XML of SDF files."""

from __future__ import annotations

import math
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tanav_core.errors import InputError
from tanav_sim.world.scene import Colour


def parse(path: Path) -> Element:
    """The root element. Prefixes stay in the tags, as Gazebo lets them go undeclared."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(path.read_bytes(), True)
    except (OSError, expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"Cannot read {path} as SDF: {error}.") from error
    return builder.close()


def text(element: Element, path: str) -> str:
    """The text at `path` under `element`, or nothing."""
    return element.findtext(path, "").strip()


def all_numbers(element: Element) -> tuple[float, ...]:
    """The numbers that an element lists."""
    words = (element.text or "").split()
    try:
        values = tuple(map(float, words))
    except ValueError:
        values = (math.nan,)
    if not all(map(math.isfinite, values)):
        raise InputError(f"<{element.tag}> must hold finite numbers, not '{' '.join(words)}'.")
    return values


def numbers(element: Element, path: str, *default: float) -> tuple[float, ...]:
    """As many numbers from `path` as there are in `default`, which stands in for none."""
    child = element.find(path)
    if child is None or not (values := all_numbers(child)):
        return default
    if len(values) < len(default):
        raise InputError(f"<{child.tag}> needs {len(default)} numbers, not '{text(child, '.')}'.")
    return values[: len(default)]


def number(element: Element, path: str, default: float) -> float:
    """The number at `path`."""
    return numbers(element, path, default)[0]


def colour(element: Element, path: str, default: Colour) -> Colour:
    """The colour at `path`, without its alpha."""
    red, green, blue = numbers(element, path, *default)
    return red, green, blue
