"""The findings, drawn on the map."""

from __future__ import annotations

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from tanav_core.geometry import Bools, Floats
from tanav_core.maps import OccupancyMap
from tanav_core.report.findings import Coverage, Findings

_UNKNOWN, _FREE, _OCCUPIED, _MISSED = (228, 228, 231), (255, 255, 255), (39, 39, 42), (251, 191, 36)
_TRAIL, _WEAK, _ALIKE = "#3b82f6", "#dc2626", "#9333ea"


def draw(
    findings: Findings, trail: Floats, grid: OccupancyMap | None, coverage: Coverage | None
) -> bytes:
    """A PNG with the axes of the map, so that the advice's positions can be found on it."""
    figure, axes = map_figure()
    if grid and coverage:
        paint(axes, grid, coverage.missed, _MISSED)
        axes.set_title(f"{findings.coverage:.1%} of the floor is covered")
    axes.plot(*trail.T, ",", color=_TRAIL)
    axes.plot([], [], color=_TRAIL, label="Driven")
    x, y = np.reshape([(spot.at.x, spot.at.y) for spot in findings.weak_spots], (-1, 2)).T
    axes.scatter(x, y, s=220, c="none", edgecolors=_WEAK, label=f"Weak spots: {len(x)}")
    for pair in findings.look_alikes:
        axes.plot((pair.at.x, pair.other.x), (pair.at.y, pair.other.y), "o--", color=_ALIKE)
    axes.plot([], [], "o--", color=_ALIKE, label=f"Look-alikes: {len(findings.look_alikes)}")
    missed = Patch(color=f"#{bytes(_MISSED).hex()}", label="Not driven near")
    handles = [*axes.get_legend_handles_labels()[0], missed]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    return to_png(figure)


def map_figure() -> tuple[Figure, Axes]:
    """Empty axes in metres."""
    figure = Figure((10, 8), layout="constrained")
    axes = figure.subplots()
    axes.set(aspect="equal", xlabel="x (m)", ylabel="y (m)")
    return figure, axes


def paint(axes: Axes, grid: OccupancyMap, marked: Bools, colours: ArrayLike) -> None:
    """Fill `axes` with the map, its `marked` cells in one RGB colour or in one each."""
    picture = np.array([_UNKNOWN, _FREE, _OCCUPIED], np.uint8)[grid.free + 2 * grid.occupied]
    picture[marked] = colours
    height, width = np.multiply(marked.shape, grid.resolution)
    placed = Affine2D().rotate(grid.origin.yaw).translate(*grid.origin[:2])
    extent = 0, width, 0, height
    axes.imshow(picture, origin="lower", extent=extent, transform=placed + axes.transData)
    corners = placed.transform([(0, 0), (width, 0), (0, height), (width, height)])
    axes.set(xlim=np.sort(corners[:, 0])[[0, -1]], ylim=np.sort(corners[:, 1])[[0, -1]])


def to_png(figure: Figure) -> bytes:
    """The same bytes for the same figure."""
    file = io.BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight", metadata={"Software": None})
    return file.getvalue()
