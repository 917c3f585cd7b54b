"""SDF's <material>, with plain colours for Gazebo Classic's stock names."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element

from tanav_sim.world.markup import colour, text
from tanav_sim.world.resources import Resources
from tanav_sim.world.scene import BLACK, GREY, WHITE, Colour, Material

_STOCK: dict[str, Colour] = {
    "Black": BLACK,
    "Blue": (0.0, 0.0, 1.0),
    "Bricks": (0.6, 0.3, 0.22),
    "CeilingTiled": (0.85, 0.85, 0.82),
    "DarkGray": (0.175, 0.175, 0.175),
    "DarkGrey": (0.175, 0.175, 0.175),
    "DarkYellow": (0.7, 0.7, 0.0),
    "FlatBlack": (0.1, 0.1, 0.1),
    "Gold": (0.8, 0.65, 0.12),
    "Grass": (0.3, 0.5, 0.2),
    "Gray": GREY,
    "Green": (0.0, 1.0, 0.0),
    "Grey": GREY,
    "Indigo": (0.33, 0.0, 0.5),
    "Orange": (1.0, 0.51, 0.05),
    "PaintedWall": (0.85, 0.83, 0.78),
    "Purple": (1.0, 0.0, 1.0),
    "Red": (1.0, 0.0, 0.0),
    "RedBright": (0.87, 0.26, 0.07),
    "Road": (0.25, 0.25, 0.25),
    "SkyBlue": (0.13, 0.44, 0.7),
    "Turquoise": (0.0, 1.0, 1.0),
    "White": WHITE,
    "Wood": (0.65, 0.45, 0.25),
    "WoodFloor": (0.6, 0.42, 0.24),
    "WoodPallet": (0.72, 0.58, 0.4),
    "Yellow": (1.0, 1.0, 0.0),
    "ZincYellow": (0.97, 0.95, 0.21),
}


def read_material(visual: Element, folder: Path, resources: Resources) -> Material | None:
    """The material that a <visual> sets, which then replaces its mesh's own."""
    element = visual.find("material")
    if element is None:
        return None
    glow = colour(element, "emissive", BLACK)
    if uri := text(element, "pbr/*/albedo_map"):
        texture = resources.texture(uri, folder)
        return Material(colour(element, "diffuse", WHITE), texture, glow)
    if any(text(element, tag) for tag in ("diffuse", "ambient")):
        return Material(colour(element, "diffuse", colour(element, "ambient", GREY)), None, glow)
    if script := text(element, "script/name"):
        name = script.removeprefix("Gazebo/").removesuffix("Glow").removesuffix("Transparent")
        if name in _STOCK:
            return Material(_STOCK[name], None, glow)
        resources.note(f"material script {script} is not a stock colour; left out")
    return Material(glow=glow) if any(glow) else None
