"""Finding the height of a world's floor."""

from __future__ import annotations

import numpy as np

from tanav_sim.world.scene import Shape, all_triangles, area_vectors

MIN_AREA = 4.0
MIN_SHARE = 0.25
MAX_RISE = 0.5
STANDING = 0.3


def floor_level(collisions: list[Shape]) -> float:
    """The z of the floor, or 0 where the world has none.

    A level counts when something stands above it and its flat area is a good share of the
    rectangle round all that stands. The floor is the top one of the lowest such levels, so a
    platform wins over the ground, and the ground storey over the next.
    """
    standing = all_triangles([s for s in collisions if np.ptp(s.triangles[..., 2]) > STANDING])
    if not len(standing):
        return 0.0
    needed = max(MIN_AREA, MIN_SHARE * np.ptp(standing[..., :2], axis=(0, 1)).prod())
    triangles = all_triangles(collisions)
    z, area = triangles[..., 2].mean(axis=1), area_vectors(triangles)
    flat = area[:, 2] > 0.999 * np.linalg.norm(area, axis=1)
    flat &= z < standing[..., 2].max() - STANDING
    z, weight = z[flat], area[flat, 2]
    levels = np.round(z, 2)
    wide = [level for level in np.unique(levels) if weight[levels == level].sum() >= needed]
    if not wide:
        return 0.0
    floor = levels == max(level for level in wide if level <= wide[0] + MAX_RISE)
    return round(float(np.average(z[floor], weights=weight[floor])), 4) + 0.0
