"""Homes as wall segments, and drives through them with a noisy laser and drifting odometry."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np

from tanav_core.bags.log import Log
from tanav_core.geometry import Pose, between, transform, wrap
from tanav_core.sensors import Scan

MOUNT = transform(0.15, 0.0, 0.2, 0.0, 0.0, math.pi / 2)
ANGLES = np.linspace(-math.pi, math.pi, 240, endpoint=False)
PERIOD = 0.2


def line(*corners):
    return list(pairwise(corners))


def box(x, y, width, height):
    return line((x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y))


RING = box(0, 0, 12, 8) + box(3, 3, 5, 2.5) + box(0, 0, 0.8, 0.6) + box(10.8, 3, 1.2, 1)
RING += box(5, 7.4, 1.5, 0.6) + box(7, 0, 0.4, 0.5) + line((0, 6.5), (1, 8))
ROUND = [(1.5, 1.5), (9.5, 1.5), (9.5, 6.5), (1.5, 6.5), (1.5, 1.5), (6, 1.5)]


def bedroom(x):
    walls = line((x + 1, 2), (x, 2), (x, 6), (x + 4, 6), (x + 4, 2), (x + 2, 2))
    return walls + box(x + 2.8, 4, 1.2, 2) + box(x, 5.4, 0.6, 0.6)


TWINS = bedroom(0) + bedroom(4) + line((0, 2), (0, 0), (11, 0), (11, 3), (8, 3))
TWINS += box(0, 0, 0.5, 0.8) + box(3.5, 0, 1, 0.3)


def in_bedroom(x):
    return [(x + 1.5, 3), (x + 1.3, 5), (x + 2.2, 3.3), (x + 3.3, 3), (x + 1.5, 3)]


def scan_at(walls, pose, stamp=0.0, noise=0.0, skew=0.0):
    """`skew` is how far the robot turns while the beams are taken, from the last to the first."""
    starts, ends = (np.array(walls, float) @ (1, 1j)).T
    along, to = ends - starts, starts - pose.apply(MOUNT[:2, 3]) @ (1, 1j)
    turned = np.linspace(skew / 2, -skew / 2, len(ANGLES))
    rays = np.exp(1j * (ANGLES + pose.yaw + math.pi / 2 + turned))[:, None]
    crossing = (rays.conj() * along).imag + 1e-12
    ranges, share = (to.conj() * along).imag / crossing, (to.conj() * rays).imag / crossing
    ranges = np.where((ranges > 0) & (share >= 0) & (share <= 1), ranges, np.inf).min(axis=1)
    return Scan(stamp, ranges + noise, -math.pi, math.tau / len(ANGLES), 0.05, 20.0, MOUNT)


def route(corners):
    poses, yaw = [], None
    for (x0, y0), (x1, y1) in pairwise(corners):
        heading = math.atan2(y1 - y0, x1 - x0)
        turn = 0.0 if yaw is None else wrap(heading - yaw)
        for left in np.linspace(turn, 0, math.ceil(abs(turn) / 0.2), endpoint=False):
            poses.append((x0, y0, wrap(heading - left)))
        steps, yaw = math.ceil(math.hypot(x1 - x0, y1 - y0) / 0.15), heading
        poses += [(*xy, yaw) for xy in np.linspace((x0, y0), (x1, y1), steps, endpoint=False)]
    return np.array(poses)


def drive(walls, *routes, name="bag", sweep_time=0.0):
    """A log and its true poses. The robot is carried between routes; `walls` may vary with time."""
    rng, parts = np.random.default_rng(0), [route(corners) for corners in routes]
    truth = np.vstack(parts)
    steps = np.vstack([np.vstack([np.zeros(3), between(p[:-1], p[1:])]) for p in parts])
    stamps, wheels = PERIOD * np.arange(len(truth)), [Pose()]
    for x, y, yaw in steps[1:] * rng.normal(1.03, 0.03, (len(steps) - 1, 3)):
        wheels.append(wheels[-1].compose(Pose(x, y, yaw + 0.03 * x)))
    skews = np.gradient(np.unwrap(truth[:, 2]), stamps) * sweep_time
    scans = [
        scan_at(walls(t) if callable(walls) else walls, Pose(*pose), t, noise, skew)
        for t, pose, noise, skew in zip(
            stamps, truth, rng.normal(0, 0.01, (len(truth), len(ANGLES))), skews, strict=True
        )
    ]
    odometry = np.column_stack([stamps, wheels])
    return Log(Path(name), odometry, None, scans, stamps, sweep_time, {}, None, ()), truth
