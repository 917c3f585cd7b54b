"""Descriptors of a place that do not change as the robot turns. Near ones propose a closure."""

from __future__ import annotations

import numpy as np

from tanav_core.bags.log import Log
from tanav_core.geometry import Bytes, Floats
from tanav_core.matching import Field

_HARMONICS = 6
_RINGS = np.arange(0.0, 6.1, 0.5)
_DIRECTIONS = 24


def of_panoramas(log: Log, stamps: Floats) -> Floats:
    """For each stamp, the nearest panorama's spectrum along each row, whatever its exposure."""
    times, glimpses = np.array(list(log.glimpses)), list(log.glimpses.values())
    nearest = np.rint(np.interp(stamps, times, np.arange(len(times)))).astype(int)
    return np.array([_spectrum(glimpses[index]) for index in nearest])


def of_surfaces(surroundings: Field) -> Floats:
    """How much surface lies in each ring round the origin, and how it is spread round the ring."""
    x, y = surroundings.surfaces[:, :2].T
    edges = _RINGS, np.linspace(-np.pi, np.pi, _DIRECTIONS + 1)
    counts, _, _ = np.histogram2d(np.hypot(x, y), np.arctan2(y, x), edges)
    spectrum = np.abs(np.fft.rfft(counts > 0, axis=1))[:, :_HARMONICS]
    return _unit(spectrum)


def _spectrum(glimpse: Bytes) -> Floats:
    logarithms = np.log(glimpse + 8.0)
    spectrum = np.fft.rfft(logarithms - logarithms.mean(axis=(0, 1)), axis=1)
    return _unit(np.hstack([spectrum[:, :1].real, np.abs(spectrum[:, 1:_HARMONICS])]))


def _unit(values: Floats) -> Floats:
    return (values.ravel() / max(float(np.linalg.norm(values)), 1e-9)).astype(np.float32)
