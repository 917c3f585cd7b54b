"""Mapping's error and speed on the public Intel and CSAIL logs, and on simulated bags.

    ./tanav exec python test/measure_mapping.py [--perturb] [--out DIR] LOGS_OR_BAG...

LOGS is a folder with the CARMEN logs and their corrected versions. BAG has `sim/ground_truth`.
"""

import argparse
import bz2
import gzip
import math
import tempfile
import time
from pathlib import Path

import numpy as np

from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.bags.reader import Bag
from tanav_core.bags.writer import BagWriter
from tanav_core.geometry import Pose, Twist, between
from tanav_core.sensors import Odometry, Scan

LOGS = {
    "intel": ("intel.clf.bz2", "intel-corrected.log.gz"),
    "csail": ("mit-csail.clf.bz2", "csail-corrected.log.gz"),
}
NO_RETURN = 80.0


def read_carmen(path):
    """The ranges, poses and logger's times of a log's front laser."""
    with (bz2 if path.suffix == ".bz2" else gzip).open(path, "rt") as file:
        rows = [line.split() for line in file if line.startswith("FLASER")]
    ranges = np.array([row[2:-9] for row in rows], np.float32)
    poses, times = [row[-9:-6] for row in rows], [row[-1] for row in rows]
    return ranges, np.array(poses, float), np.array(times, float)


def reference(ranges, path):
    """The corrected poses, and the scan of the raw log that has the same readings as each."""
    readings, poses, _ = read_carmen(path)
    index = {row.tobytes(): k for k, row in enumerate(ranges)}
    found = [k for k, row in enumerate(readings) if row.tobytes() in index]
    return np.array([index[readings[k].tobytes()] for k in found]), poses[found]


def write_bag(path, stamps, ranges, odometry, has_scan):
    increment = math.pi / (ranges.shape[1] // 2 * 2)
    ranges = np.where(ranges > NO_RETURN, np.inf, ranges)
    with BagWriter(path) as bag:

        def add(topic, stamp, message):
            bag.add(topic, message.__msgtype__, messages.nanoseconds(stamp), cdr.serialise(message))

        mounts, edge = cdr.blank(cdr.TRANSFORMS), cdr.blank(cdr.TRANSFORM)
        mounts.transforms = [messages.fill_transform(edge, 0, "base_link", "laser", Pose())]
        add("/tf_static", stamps[0], mounts)
        for stamp, row, pose, kept in zip(stamps, ranges, odometry, has_scan, strict=True):
            wheels = Odometry(stamp, Pose(*pose), Twist())
            add("/odom", stamp, messages.fill_odometry(cdr.blank(cdr.ODOMETRY), wheels))
            if kept:
                scan = Scan(stamp, row, -math.pi / 2, increment, 0.02, NO_RETURN, np.eye(4))
                add("/scan", stamp, messages.fill_scan(cdr.blank(cdr.SCAN), scan))
    return path


def worsened(odometry, rng):
    """With 5% more on every distance and turn, 0.03 rad a metre, and 10% of noise on each step."""
    steps = between(odometry[:-1], odometry[1:])
    steps *= 1.05 + rng.normal(0, 0.1, steps.shape)
    steps[:, 2] += 0.03 * np.hypot(steps[:, 0], steps[:, 1])
    poses = [Pose()]
    for step in steps:
        poses.append(poses[-1].compose(Pose(*step)))
    return np.array(poses)


def variants(odometry, perturb):
    """By name: the odometry, which scans are kept, and the part of the log in each bag."""
    count, rng = len(odometry), np.random.default_rng(0)
    every, whole = np.ones(count, bool), [slice(None)]
    first, second = slice(count // 2), slice(count // 2, None)
    yield "as recorded", odometry, every, whole
    if perturb:
        yield "half the scans dropped", odometry, rng.random(count) < 0.5, whole
        yield "worse odometry", worsened(odometry, rng), every, whole
        yield "first half", odometry, every, [first]
        yield "second half", odometry, every, [second]
        restarted = np.vstack([odometry[first], between(odometry[second][0], odometry[second])])
        yield "as two bags", restarted, every, [first, second]


def rms(estimate, truth):
    """Of the distances between positions, after the rigid motion that makes it least."""
    a, b = ((poses[:, :2] - poses[:, :2].mean(axis=0)) @ (1, 1j) for poses in (estimate, truth))
    turn = np.vdot(a, b)
    return float(np.sqrt(np.mean(np.abs(a * turn / abs(turn) - b) ** 2)))


def measure(name, bags, truths, out):
    """`truths` holds, for each bag, rows of stamp, x, y and yaw."""
    from tanav_core.slam import map_home

    began = time.process_time()
    home = map_home(bags)
    seconds = time.process_time() - began
    estimate = np.vstack([home.poses(k, truth[:, 0]) for k, truth in enumerate(truths)])
    placed = np.isfinite(estimate[:, 0])
    error = rms(estimate[placed], np.vstack(truths)[placed, 1:])
    print(
        f"{name}: {error:.3f} m RMS at {placed.sum()} of {len(placed)} poses, {seconds:.1f} s, "
        f"{home.figures['recorded_seconds'] / seconds:.0f} times real time, "
        f"{home.figures['loops']} loops",
        *home.notes,
        sep="\n  ",
        flush=True,
    )
    for file, content in home.files().items() if out else ():
        (out / name).mkdir(parents=True, exist_ok=True)
        (out / name / file).write_bytes(content)


def measure_logs(folder, perturb, out):
    for log, (raw, corrected) in LOGS.items():
        ranges, recorded, times = read_carmen(folder / raw)
        indices, poses = reference(ranges, folder / corrected)
        stamps = 1 + np.sort(times)  # The lines are in order, but the logger's clock jitters.
        truth = np.column_stack([stamps[indices], poses])
        for name, odometry, kept, parts in variants(recorded, perturb):
            with tempfile.TemporaryDirectory() as scratch:
                bags = [
                    write_bag(Path(scratch, f"{k}"), stamps[p], ranges[p], odometry[p], kept[p])
                    for k, p in enumerate(parts)
                ]
                truths = [truth[np.isin(truth[:, 0], stamps[part])] for part in parts]
                measure(f"{log}, {name}", bags, truths, out)


def ground_truth(bag):
    records = (record for record in Bag(bag).records() if record.topic == "/sim/ground_truth")
    truths = (messages.read_odometry(cdr.deserialise(r.data, r.type_name)) for r in records)
    return np.array([(truth.stamp, *truth.pose) for truth in truths])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--perturb", action="store_true", help="also spoil the logs in five ways")
    parser.add_argument("--out", type=Path, help="keep the maps in this folder")
    arguments = parser.parse_args()
    for path in arguments.inputs:
        if (path / LOGS["intel"][0]).exists():
            measure_logs(path, arguments.perturb, arguments.out)
        else:
            measure(path.name, [path], [ground_truth(path)], arguments.out)
