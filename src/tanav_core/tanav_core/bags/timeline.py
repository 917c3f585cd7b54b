"""Line up series on one clock. A series is an array whose first column is the stamp."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tanav_core.geometry import Bools, Floats, wrap
from tanav_core.transforms import CLOCK_JUMP, SAME_TIME

COMMAND_TIMEOUT = 0.5
"""Seconds after which a base that hears nothing new has stopped."""


def ordered(rows: ArrayLike, topic: str, notes: list[str]) -> Floats:
    """The finite rows in order of time, up to the first reset of the clock."""
    series = np.asarray(rows, np.float64)
    jumps = np.flatnonzero(np.diff(series[:, 0]) < -CLOCK_JUMP)
    if len(jumps):
        kept = jumps[0] + 1
        notes.append(
            f"The clock on {topic} jumps back at {series[kept - 1, 0]:.1f} s; "
            f"the {len(series) - kept} messages after that are not used."
        )
        series = series[:kept]
    finite = np.isfinite(series).all(axis=1)
    if not finite.all():
        notes.append(f"{np.sum(~finite)} messages on {topic} are not used: they are not finite.")
    series = series[finite]
    in_order: Floats = series[np.argsort(series[:, 0], kind="stable")]
    return in_order


def covered(stamps: Floats, series: Floats, longest_gap: float) -> Bools:
    """Which stamps lie on a row, or between two that are less than `longest_gap` apart."""
    times = np.concatenate([[-np.inf], series[:, 0], [np.inf]])
    before = times[np.searchsorted(times, stamps + SAME_TIME) - 1]
    after = times[np.searchsorted(times, stamps - SAME_TIME)]
    return np.asarray(after - before < longest_gap)


def interpolate(stamps: Floats, poses: Floats) -> Floats:
    """(x, y, yaw) at each stamp, turning the shorter way, from rows that begin with these."""
    columns = poses[:, 1], poses[:, 2], np.unwrap(poses[:, 3])
    x, y, yaw = (np.interp(stamps, poses[:, 0], column) for column in columns)
    return np.column_stack([x, y, wrap(yaw)])


def in_force(stamps: Floats, commands: Floats) -> Floats:
    """The newest (vx, vy, omega) at each stamp, or zero if it is older than `COMMAND_TIMEOUT`."""
    commands = np.vstack([[-np.inf, 0.0, 0.0, 0.0], commands])
    newest = commands[np.searchsorted(commands[:, 0], stamps + SAME_TIME) - 1]
    fresh = stamps - newest[:, 0] <= COMMAND_TIMEOUT + SAME_TIME
    return np.where(fresh[:, None], newest[:, 1:], 0.0)
