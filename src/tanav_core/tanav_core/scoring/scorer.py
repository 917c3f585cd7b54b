"""The one interface that every scorer implements."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tanav_core.geometry import Bytes, Floats, Ints, Pose
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.robot import Camera

DECISION_PERIOD = 0.5
"""Seconds between decisions."""


class UnknownPlaceError(Exception):
    """The goal picture shows no place that the model knows."""


@dataclass(frozen=True)
class Scores:
    """A scorer's view of one set of candidates."""

    achievability: Floats
    """(paths, horizons): the probability of reaching the goal in time by way of each path."""
    horizons: Floats
    """Seconds, longest first. The first is the one reported; the others break ties."""
    ends: Ints
    """Per path, the index of the point up to which it serves the goal."""
    remaining: float = math.nan
    """Metres still to drive, if the scorer can tell."""
    face: float | None = None
    """Stand and turn to this `odom` heading: at the goal, or to see a way that no path takes."""
    arrived: bool = False
    covered: float = math.nan
    """The share of the floor that has been driven, when exploring."""

    @property
    def best(self) -> int:
        """The path with the highest reported achievability, shorter horizons breaking ties."""
        return int(np.lexsort(-self.achievability.T[::-1])[0])

    def plan(self, candidates: Candidates) -> Plan:
        """Turn as `face` says, or else follow the best of `candidates`."""
        if self.face is not None:
            return Plan.stand(candidates.stamp, self.face)
        return candidates.plan(self.best, int(self.ends[self.best]))

    @property
    def telling_horizon(self) -> int:
        """The horizon that tells the paths apart best: given long enough, any of them will do."""
        return int(np.ptp(self.achievability, axis=0).argmax())


class Scorer(Protocol):
    """Rates paths against a goal picture. It owns its belief and its arrival test."""

    @property
    def camera(self) -> Camera:
        """The camera whose pictures the model was trained on."""

    def set_goal(self, picture: Bytes, tolerance: float) -> None:
        """Start afresh towards an RGB `picture`, to be reached within `tolerance` metres.

        Raises `UnknownPlaceError` for a picture that the scorer can tell is of somewhere else.
        """

    def score(self, view: Bytes, pose: Pose, candidates: Candidates) -> Scores:
        """Rate `candidates`, given the RGB `view` taken at `pose` in the `odom` frame."""
