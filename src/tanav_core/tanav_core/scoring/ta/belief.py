"""Where the robot is, from its sightings so far and the odometry between them."""

from __future__ import annotations

from dataclasses import dataclass

from tanav_core.geometry import Pose, wrap

AGREE_METRES, AGREE_RADIANS = 0.5, 0.5
FADING = 0.85
"""The share of its evidence that a hypothesis keeps from one sighting to the next."""
HYPOTHESES = 8


@dataclass
class _Hypothesis:
    odom: Pose
    evidence: float = 0.0


class Belief:
    """Rival poses of the `odom` frame in the map, each a running mean of the sightings for it."""

    def __init__(self) -> None:
        self._hypotheses: list[_Hypothesis] = []
        self._sightings = 0.0

    @property
    def odom(self) -> Pose:
        """The best supported pose of the `odom` frame."""
        return self._hypotheses[0].odom

    @property
    def confidence(self) -> float:
        """The share of recent sightings that support `odom`, weighted by their confidence."""
        return self._hypotheses[0].evidence / self._sightings

    def update(self, seen: Pose, confidence: float, odometry: Pose) -> bool:
        """Add a sighting of the base at `seen`; return whether it supports the best hypothesis."""
        self._sightings = FADING * self._sightings + 1
        for hypothesis in self._hypotheses:
            hypothesis.evidence *= FADING
        match = next((h for h in self._hypotheses if _agree(h.odom.compose(odometry), seen)), None)
        if match is None:
            match = _Hypothesis(seen.compose(odometry.inverse()))
            self._hypotheses.append(match)
        match.evidence += confidence
        gain, (x, y, yaw) = confidence / match.evidence, match.odom.compose(odometry)
        pose = Pose(
            x + gain * (seen.x - x), y + gain * (seen.y - y), yaw + gain * wrap(seen.yaw - yaw)
        )
        match.odom = pose.compose(odometry.inverse())
        self._hypotheses = sorted(self._hypotheses, key=lambda h: -h.evidence)[:HYPOTHESES]
        return match is self._hypotheses[0]


def _agree(a: Pose, b: Pose) -> bool:
    return a.distance(b) < AGREE_METRES and abs(wrap(a.yaw - b.yaw)) < AGREE_RADIANS
