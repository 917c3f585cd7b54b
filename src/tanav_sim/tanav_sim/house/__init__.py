"""Furnished, textured homes, drawn from a seed and written as ordinary SDF worlds."""

from pathlib import Path

DEFAULT_SEED = 18


def write_house(seed: int, folder: Path) -> Path:
    """Write the home of `seed` into `folder`, meshes and textures too; return the world file."""
    from tanav_sim.house.home import draw_home
    from tanav_sim.house.sdf import write_world

    return write_world(draw_home(seed), folder)
