"""Changes to a loaded world: furniture moved, and passages barred."""

from tanav_sim.furniture.doors import bar, doorways
from tanav_sim.furniture.moving import rearrange

__all__ = ["bar", "doorways", "rearrange"]
