"""A coarse grid over a whole home, and travel costs across it."""

from __future__ import annotations

import heapq
import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from tanav_core.geometry import Floats, Ints

CELL = 0.1
_MOVES = np.array([(r, c) for r in range(-2, 3) for c in range(-2, 3) if math.gcd(r, c) == 1])


@dataclass(frozen=True)
class Grid:
    """`values[row, column]` belongs to the point `origin + CELL * (column, row)`."""

    origin: Floats
    values: Floats

    @staticmethod
    def around(points: Floats, margin: float, fill: float) -> Grid:
        """A grid that reaches `margin` metres beyond the (n, 2) points."""
        low = np.floor((points.min(axis=0) - margin) / CELL)
        columns, rows = (np.ceil((points.max(axis=0) + margin) / CELL) - low + 1).astype(int)
        return Grid(low * CELL, np.full((rows, columns), fill, np.float32))

    def grown(self, point: Floats, margin: float, fill: float) -> Grid:
        """This grid if it reaches `margin` metres beyond `point`, otherwise a larger copy."""
        far = self.point(*np.subtract(self.values.shape, 1))
        if (point - margin >= self.origin).all() and (point + margin <= far).all():
            return self
        corners = self.origin, far, point - 2 * margin, point + 2 * margin
        larger = Grid.around(np.array(corners), 0.0, fill)
        row, column = larger.index(self.origin)
        rows, columns = self.values.shape
        larger.values[row : row + rows, column : column + columns] = self.values
        return larger

    def cells(self, points: Floats) -> Floats:
        """(..., 2) points as fractional columns and rows."""
        return (points - self.origin) / CELL

    def index(self, points: Floats) -> tuple[Ints, Ints]:
        """The rows and columns of the cells nearest to (..., 2) points."""
        last = np.subtract(self.values.shape, 1)[::-1]
        cells = np.clip(np.rint(self.cells(points)), 0, last).astype(np.intp)
        return cells[..., 1], cells[..., 0]

    def point(self, rows: Ints | int, columns: Ints | int) -> Floats:
        """The (..., 2) centres of cells."""
        return np.asarray(self.origin + CELL * np.stack([columns, rows], axis=-1))

    def disc(self, centre: Floats, radius: float) -> tuple[Ints, Ints]:
        """The rows and columns of the cells within `radius` metres of a point."""
        (top, bottom), (left, right) = self.index(np.array([centre - radius, centre + radius]))
        rows, columns = np.mgrid[top : bottom + 1, left : right + 1]
        inside = np.linalg.norm(self.point(rows, columns) - centre, axis=-1) <= radius
        return rows[inside], columns[inside]

    def travel_costs(self, source: Floats) -> Floats:
        """The least cost from `source` to each cell, taking `values` as costs per metre.

        Cells of infinite value cannot be entered.
        """
        row, column = self.index(source)
        return _dijkstra(self.values, int(row), int(column), _MOVES)


@njit(cache=True)
def _dijkstra(prices: Floats, first_row: int, first_column: int, moves: Ints) -> Floats:
    rows, columns = prices.shape
    costs = np.full((rows, columns), np.inf)
    costs[first_row, first_column] = 0.0
    lengths = CELL * np.hypot(moves[:, 0] * 1.0, moves[:, 1] * 1.0)
    queue = [(0.0, first_row, first_column)]
    while queue:
        cost, row, column = heapq.heappop(queue)
        if cost > costs[row, column]:
            continue
        for move in range(len(moves)):
            dr, dc = moves[move, 0], moves[move, 1]
            r, c = row + dr, column + dc
            if not (0 <= r < rows and 0 <= c < columns):
                continue
            price = prices[r, c]
            if dr * dr + dc * dc > 2:  # a knight's move crosses two more cells
                half_r, half_c = int(dr / 2), int(dc / 2)
                crossed = prices[row + half_r, column + half_c] + prices[r - half_r, c - half_c]
                price = (price + crossed) / 3
            total = cost + lengths[move] * price
            if total < costs[r, c]:
                costs[r, c] = total
                heapq.heappush(queue, (total, r, c))
    return costs
