"""The findings, drawn on the map."""

from __future__ import annotations

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from tanav_core.geometry import Floats
from tanav_core.maps import OccupancyMap
from tanav_core.report.findings import Coverage, Findings

_UNKNOWN, _FREE, _OCCUPIED, _MISSED = "#e4e4e7", "#ffffff", "#27272a", "#fbbf24"


def draw(
    findings: Findings, trail: Floats, grid: OccupancyMap | None, coverage: Coverage | None
) -> bytes:
    """A PNG with the axes of the map, so that the advice's positions can be found on it."""
    figure = Figure((10, 8), layout="constrained")
    axes = figure.subplots()
    if grid and coverage:
        _draw_map(axes, grid, coverage)
    axes.plot(*trail.T, ",", color="#3b82f6")
    axes.plot([], [], color="#3b82f6", label="Driven")
    weak = np.reshape([(spot.at.x, spot.at.y) for spot in findings.weak_spots], (-1, 2))
    axes.scatter(
        weak[:, 0],
        weak[:, 1],
        s=220,
        c="none",
        edgecolors="#dc2626",
        label=f"Weak spots: {len(weak)}",
    )
    for pair in findings.look_alikes:
        axes.plot((pair.at.x, pair.other.x), (pair.at.y, pair.other.y), "o--", color="#9333ea")
    axes.plot([], [], "o--", color="#9333ea", label=f"Look-alikes: {len(findings.look_alikes)}")
    covered = (
        "" if findings.coverage is None else f"{findings.coverage:.1%} of the floor is covered"
    )
    axes.set(aspect="equal", xlabel="x (m)", ylabel="y (m)", title=covered)
    handles = [*axes.get_legend_handles_labels()[0], Patch(color=_MISSED, label="Not driven near")]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    file = io.BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight", metadata={"Software": None})
    return file.getvalue()


def _draw_map(axes: Axes, grid: OccupancyMap, coverage: Coverage) -> None:
    palette = np.array([list(bytes.fromhex(c[1:])) for c in (_UNKNOWN, _FREE, _OCCUPIED, _MISSED)])
    kinds = np.select([coverage.missed, grid.occupied, grid.free], [3, 2, 1], 0)
    height, width = np.multiply(kinds.shape, grid.resolution)
    placed = Affine2D().rotate(grid.origin.yaw).translate(*grid.origin[:2])
    axes.imshow(
        palette.astype(np.uint8)[kinds],
        origin="lower",
        extent=(0, width, 0, height),
        transform=placed + axes.transData,
    )
    corners = placed.transform([(0, 0), (width, 0), (0, height), (width, height)])
    axes.set(xlim=np.sort(corners[:, 0])[[0, -1]], ylim=np.sort(corners[:, 1])[[0, -1]])
