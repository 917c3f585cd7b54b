"""Worlds for the fast simulator, read from SDF, extruded from a map or generated."""

from tanav_sim.world.load import load_world
from tanav_sim.world.scene import Light, Material, Room, Shape, World

__all__ = ["Light", "Material", "Room", "Shape", "World", "load_world"]
