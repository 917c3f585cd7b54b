"""A spinning laser takes time over a scan, so the robot's turning stretches it.

Drivers disagree on which beam comes first and on the instant that the stamp means, so both are
found from the scans themselves.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tanav_core.bags import timeline
from tanav_core.bags.log import Log
from tanav_core.geometry import Floats, Pose, between, wrap
from tanav_core.matching import Field, Match, Spread, View
from tanav_core.sensors import Scan

_PAIRS = 100
_LEAST_PAIRS = 5
_CHANGE = 0.2
"""Radians a second by which two scans' rates of turn must differ to tell anything."""
_APART = 2
_LAGS = 0.0, 0.5, -0.5
"""Sweeps from the stamp to the middle beam."""


def straightened(log: Log) -> Log:
    """The log with each scan as if it had been taken in one instant, at its stamp."""
    if not log.sweep_time or len(log.scans) <= _APART:
        return log
    rates = _turn_rates(log, np.array([scan.stamp for scan in log.scans]))
    telling = np.flatnonzero(np.abs(rates[_APART:] - rates[:-_APART]) > _CHANGE)
    if len(telling) < _LEAST_PAIRS:
        return log
    firsts = telling[:: len(telling) // _PAIRS + 1]
    pairs = [log.scans[k] for k in np.column_stack([firsts, firsts + _APART]).ravel()]
    options = [(order, lag) for order in (0, 1, -1) for lag in _LAGS]
    outcomes = {option: _agreement(log, _unskewed(log, pairs, *option)) for option in options}
    order, _ = max(options, key=lambda option: outcomes[option][0])
    lag = min(_LAGS, key=lambda lag: outcomes[order, lag][1])
    return replace(log, scans=_unskewed(log, log.scans, order, lag))


def _turn_rates(log: Log, stamps: Floats) -> Floats:
    half = log.sweep_time / 2
    early, late = (timeline.interpolate(stamps + t, log.odometry)[:, 2] for t in (-half, half))
    return wrap(late - early) / log.sweep_time


def _unskewed(log: Log, scans: Sequence[Scan], order: int, lag: float) -> list[Scan]:
    """`order` is 1 if the first beam is the earliest, -1 if the last is, and 0 for no skew."""
    stamps = np.array([scan.stamp for scan in scans]) + lag * log.sweep_time
    upright = np.sign(np.linalg.det(scans[0].mount[:2, :2]))
    turns = upright * _turn_rates(log, stamps) * log.sweep_time
    return [
        replace(
            scan,
            angle_min=scan.angle_min + (lag - order / 2) * turn,
            angle_increment=scan.angle_increment + order * turn / len(scan.ranges),
        )
        for scan, turn in zip(scans, turns.tolist(), strict=True)
    ]


def _agreement(log: Log, pairs: Sequence[Scan]) -> tuple[float, float]:
    """The mean score of each second scan on the one before, and its mean angle from odometry."""
    wheels = timeline.interpolate(np.array([scan.stamp for scan in pairs]), log.odometry)
    steps = between(wheels[::2], wheels[1::2])
    matches = list(map(_match, pairs[::2], pairs[1::2], steps.tolist()))
    misses = wrap(np.array([match.pose.yaw for match in matches]) - steps[:, 2])
    return float(np.mean([match.score for match in matches])), float(np.abs(misses).mean())


def _match(first: Scan, second: Scan, step: list[float]) -> Match:
    field = Field(View.from_scan(first).surfaces)
    return field.refine(View.from_scan(second), Pose(*step), Spread(0.1, 0.3))
