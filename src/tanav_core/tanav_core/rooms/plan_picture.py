"""The rooms, drawn on the map."""

from __future__ import annotations

from matplotlib import colormaps

from tanav_core.geometry import Ints
from tanav_core.maps import OccupancyMap
from tanav_core.report.picture import map_figure, paint, to_png
from tanav_core.rooms.plan import RoomPlan

PICTURE = "rooms.png"


def draw_plan(grid: OccupancyMap, cells: Ints, plan: RoomPlan) -> bytes:
    """A PNG with a colour for each part, and its number and first name at the spot to drive to."""
    figure, axes = map_figure()
    colours = colormaps["Set3"](cells % 12, bytes=True)[..., :3]
    floor = grid.free & (cells >= 0)
    paint(axes, grid, floor, colours[floor])
    for number, part in enumerate(plan.parts, 1):
        label = f"{number}\n{part.name}"
        axes.text(part.x, part.y, label, ha="center", va="center", parse_math=False)
    return to_png(figure)
