"""A world's collision shapes, as one robot's body meets them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Bools, Floats
from tanav_core.robot import Body
from tanav_sim.floor import distance, geodesic, projection, region
from tanav_sim.world.scene import World, all_triangles

RESOLUTION = 0.025
MAX_CELLS = 6e6
"""A larger world gets coarser cells."""
MAX_SIDE = 500.0

Point = Sequence[float] | Floats


class Floor:
    """Everything between the body's step and its height, seen from above.

    Points are (x, y) in metres in the world frame. The rasters `blocked` (an obstacle covers part
    of the cell), `reachable` (the body's centre can get there) and `clearances` (metres from the
    cell's centre) have y along their rows and square cells of side `resolution`, and start at the
    corner `origin`.
    """

    def __init__(self, world: World, body: Body) -> None:
        self.body = body
        triangles = all_triangles(world.collisions)
        obstacles = projection.clip(triangles, body.step, body.height)
        shape, box = self._lay_raster(obstacles)
        obstacles = self._in_cells(obstacles)
        solids = [self._in_cells(solid.triangles) for solid in world.collisions]
        self._solid = projection.covered(obstacles, shape)
        self._solid |= projection.inside(solids, body.step, shape)
        self._segments = projection.edges(obstacles)
        self._nearest, cells = distance.nearest_segments(self._segments, shape)
        self.clearances: Floats = np.where(self._solid, 0.0, cells * self.resolution)
        self.blocked: Bools = self.clearances <= self.resolution / 2
        ground = self._in_cells(projection.clip(triangles, -body.step, body.step))
        self._fits = self._where_body_fits(projection.covered(ground, shape))
        self.reachable = region.home(self._fits, self.clearances, box, self.resolution)
        self._cells = np.argwhere(self.reachable)[:, ::-1]
        self.area = len(self._cells) * self.resolution**2
        if not self.area:
            raise InputError(f"The world has no floor for a robot of radius {body.radius} m.")

    def clearance(self, x: float, y: float) -> float:
        """Metres from a point to the nearest obstacle; 0 deeper than a cell inside one."""
        cells = distance.clearance(self._segments, self._nearest, self._solid, *self._cell(x, y))
        return cells * self.resolution

    def clearances_at(self, points: Floats) -> Floats:
        """The `clearances` of the cells that hold (..., 2) points; 0 off the raster."""
        cells = np.floor((points - self.origin) / self.resolution).astype(int)
        nearest = cells.clip(0, np.array(self.clearances.shape[::-1]) - 1)
        on = (cells == nearest).all(axis=-1)
        return np.asarray(self.clearances[nearest[..., 1], nearest[..., 0]] * on)

    def touches(self, x: float, y: float) -> bool:
        """Whether the body, centred on a point, touches anything."""
        return self.clearance(x, y) < self.body.radius

    def holds(self, x: float, y: float) -> bool:
        """Whether the body, centred on a point, stands on the floor and touches nothing."""
        column, row = (math.floor(cell) for cell in self._cell(x, y))
        rows, columns = (slice(max(i - 1, 0), max(i + 3, 0)) for i in (row, column))
        near = self._fits[rows, columns]
        return bool(near.any()) and not self.touches(x, y)

    def points(self) -> Floats:
        """The (n, 2) centres of the reachable cells, row by row."""
        return np.asarray(self.origin + (self._cells + 0.5) * self.resolution)

    def sample(self, rng: np.random.Generator) -> tuple[float, float]:
        """A point drawn uniformly from the reachable floor."""
        while True:
            cell = self._cells[rng.integers(len(self._cells))] + rng.random(2)
            x, y = (self.origin + cell * self.resolution).tolist()
            if not self.touches(x, y):
                return x, y

    def shortest(self, start: Point, goal: Point) -> float:
        """Metres along the body's shortest path, at any angle; inf if there is none."""
        cells = self._way_back(start, goal)
        return float(geodesic.travelled(cells)[-1]) * self.resolution if len(cells) else math.inf

    def path(self, start: Point, goal: Point) -> Floats:
        """The (n, 2) points of that path, about two cells apart; none if there is no path."""
        return np.asarray(self.origin + (self._way_back(start, goal)[::-1] + 0.5) * self.resolution)

    def wall_between(self, a: Point, b: Point) -> bool:
        """Whether the straight line between two points meets an obstacle."""
        ends = *self._cell(a[0], a[1]), *self._cell(b[0], b[1])
        return distance.crosses(self._segments, *ends) or self.clearance(a[0], a[1]) == 0

    def _way_back(self, start: Point, goal: Point) -> Floats:
        ends = (np.array(self._cell(point[0], point[1])) for point in (start, goal))
        radius = self.body.radius / self.resolution
        return geodesic.shortest_path(self._fits, self._segments, self._nearest, radius, *ends)

    def _lay_raster(self, obstacles: Floats) -> tuple[tuple[int, int], Bools]:
        """Fix the origin and resolution; return the shape and the obstacles' bounding box."""
        if not len(obstacles):
            raise InputError("The world has no walls or obstacles to bound its floor.")
        low, high = obstacles[..., :2].min(axis=(0, 1)), obstacles[..., :2].max(axis=(0, 1))
        if (side := (high - low).max()) > MAX_SIDE:
            raise InputError(f"The world is {side:.0f} m across; the limit is {MAX_SIDE:.0f} m.")
        self.resolution = max(RESOLUTION, math.sqrt((high - low + 2).prod() / MAX_CELLS))
        room = max(self.body.radius, region.DOOR_WIDTH / 2)
        margin = math.ceil(room / self.resolution) + 2 * geodesic.REACH
        x, y = (low - margin * self.resolution).tolist()
        self.origin: tuple[float, float] = x, y
        columns, rows = np.ceil((high - low) / self.resolution).astype(int)
        box = np.pad(np.ones((rows, columns), bool), margin)
        return (box.shape[0], box.shape[1]), box

    def _where_body_fits(self, ground: Bools) -> Bools:
        fits = region.supported(ground, self.body.radius, self.resolution)
        fits &= self.clearances >= self.body.radius
        edge = geodesic.REACH
        return np.pad(fits[edge:-edge, edge:-edge], edge)

    def _cell(self, x: float, y: float) -> tuple[float, float]:
        left, bottom = self.origin
        return (x - left) / self.resolution - 0.5, (y - bottom) / self.resolution - 0.5

    def _in_cells(self, triangles: Floats) -> Floats:
        corner = (triangles[..., :2] - self.origin) / self.resolution
        return np.concatenate([corner - 0.5, triangles[..., 2:]], axis=-1)
