"""Keeps the pose of `odom` in a map, with no first guess, and finds it again when it is lost."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum

from tanav_core.geometry import Pose
from tanav_core.matching import Field, Spread, View, locate, search
from tanav_core.matching.search import is_near
from tanav_core.sensors import Scan

GOOD_FIT, POOR_FIT = 0.8, 0.35
"""Scores of a scan: above the first nothing is searched for, and below the second it is ignored."""
PROOF = 0.65
"""The merit that a new pose needs. Once proven, it is believed down to `POOR_FIT`."""
SUDDEN_DROP = 0.2
"""A scan that scores this much less than those before may be the first after being carried."""
MEMORY = 0.4
"""Seconds over which a hypothesis averages its scores."""
LEAD = 0.08
"""What a rival must be ahead by to take over, and behind by to be no longer in question."""
GIVEN_UP = 0.3
PROBATION = 0.25
"""Seconds for which a rival is followed before it can take over."""
RIVALS = 6
SEARCH_PERIODS = 0.4, 5.0
"""Seconds between searches. They grow from one to the other while nothing better is found."""
SIGHTING_WORTH = 0.3
SIGHTING_LIFE = 1.0
SIGHTING_ERROR = Spread(0.6, 0.5)
DRIFT = Spread(0.03, 0.02)
NUDGE_PERIOD, NUDGE_GAIN = 0.5, 0.02
_NUDGES = (0.15, 0.0), (-0.15, 0.0), (0.0, 0.15), (0.0, -0.15)
_SAME = Spread(0.1, 0.05)


class Certainty(Enum):
    """How well the pose is known."""

    LOST = "The scan fits nowhere in the map."
    AMBIGUOUS = "The scan fits more than one place in the map; driving will tell them apart."
    KNOWN = "The pose is known."


@dataclass
class _Hypothesis:
    odom: Pose
    fit: float
    born: float
    sighted: float = 0.0
    proven: bool = False

    @property
    def merit(self) -> float:
        return self.fit + SIGHTING_WORTH * self.sighted


@dataclass(frozen=True)
class _Hint:
    stamp: float
    odom: Pose
    confidence: float


class Localiser:
    """Follows a few rival poses by matching each scan; the camera proposes one and backs it."""

    _stamp: float
    _nudged: float

    def __init__(self, field: Field) -> None:
        self._field = field
        self._forget()

    @property
    def odom(self) -> Pose | None:
        """The pose of the `odom` frame in the map, unless the robot is lost."""
        return None if self.certainty is Certainty.LOST else self._hypotheses[0].odom

    @property
    def certainty(self) -> Certainty:
        """Whether one pose stands out."""
        if not self._hypotheses or not self._hypotheses[0].proven:
            return Certainty.LOST
        return Certainty.KNOWN if self._settled else Certainty.AMBIGUOUS

    def sight(self, stamp: float, pose: Pose, confidence: float, odometry: Pose) -> None:
        """Note that the base seemed to be at `pose` in the map when it was at `odometry`."""
        self._hint = _Hint(stamp, pose.compose(odometry.inverse()), confidence)

    def update(self, scan: Scan, odometry: Pose) -> None:
        """Take in a scan from the pose `odometry`."""
        if scan.stamp < self._stamp:
            self._forget()
        gain, self._stamp = -math.expm1((self._stamp - scan.stamp) / MEMORY), scan.stamp
        view = View.from_scan(scan)
        drops = [self._follow(h, view, odometry, gain) for h in self._hypotheses]
        if drops and drops[0] > SUDDEN_DROP:
            self._period = SEARCH_PERIODS[0]
        if self._is_search_due(odometry):
            self._search(view, odometry)
        self._rank(odometry)
        if self._hypotheses and self._stamp - self._nudged >= NUDGE_PERIOD:
            self._nudge(self._hypotheses[0], view, odometry)

    def _forget(self) -> None:
        self._hypotheses: list[_Hypothesis] = []
        self._hint = _Hint(-math.inf, Pose(), 0.0)
        self._stamp = self._searched = self._nudged = -math.inf
        self._period = SEARCH_PERIODS[0]
        self._settled = False

    def _follow(self, hypothesis: _Hypothesis, view: View, odometry: Pose, gain: float) -> float:
        """Correct it by the scan; return how much worse it fits than it used to."""
        match = self._field.refine(view, hypothesis.odom.compose(odometry), DRIFT)
        if match.score > POOR_FIT:
            hypothesis.odom = match.pose.compose(odometry.inverse())
        drop = hypothesis.fit - match.score
        hypothesis.fit -= gain * drop
        hypothesis.sighted += gain * (self._backing(hypothesis.odom, odometry) - hypothesis.sighted)
        return drop

    def _nudge(self, leader: _Hypothesis, view: View, odometry: Pose) -> None:
        """Following can settle a wall's thickness off, and still fit well; look just beside it."""
        self._nudged, pose = self._stamp, leader.odom.compose(odometry)
        guesses = (Pose(pose.x + dx, pose.y + dy, pose.yaw) for dx, dy in _NUDGES)
        best = max((self._field.refine(view, g, DRIFT) for g in guesses), key=lambda m: m.score)
        if best.is_firm and best.score > self._field.fit(view, pose).score + NUDGE_GAIN:
            leader.odom = best.pose.compose(odometry.inverse())

    @property
    def _hint_confidence(self) -> float:
        fresh = abs(self._stamp - self._hint.stamp) < SIGHTING_LIFE
        return self._hint.confidence if fresh else 0.0

    def _backing(self, odom: Pose, odometry: Pose) -> float:
        agree = is_near(odom.compose(odometry), self._hint.odom.compose(odometry), SIGHTING_ERROR)
        return self._hint_confidence if agree else 0.0

    def _is_search_due(self, odometry: Pose) -> bool:
        if self._hypotheses:
            best = self._hypotheses[0]
            if self._hint_confidence - self._backing(best.odom, odometry) > 0.5:
                self._period = SEARCH_PERIODS[0]
            elif best.fit > GOOD_FIT:
                return False
        return self._stamp - self._searched >= self._period

    def _search(self, view: View, odometry: Pose) -> None:
        self._searched = self._stamp
        self._period = min(1.5 * self._period, SEARCH_PERIODS[1])
        matches = []
        if self._hint_confidence:
            matches = search(self._field, view, self._hint.odom.compose(odometry), SIGHTING_ERROR)
        if not (matches and matches[0].score > GOOD_FIT and self._hint_confidence > 0.5):
            matches += locate(self._field, view, RIVALS)
        for match in matches:
            odom = match.pose.compose(odometry.inverse())
            backing = self._backing(odom, odometry)
            self._hypotheses.append(_Hypothesis(odom, match.score, self._stamp, backing))
        if self._hypotheses and self._hypotheses[0].born == self._stamp:
            self._hypotheses.sort(key=lambda hypothesis: -hypothesis.merit)

    def _rank(self, odometry: Pose) -> None:
        """Merge those that have met, and let the leader stay first until it is clearly beaten."""
        if not self._hypotheses:
            return
        leader = self._hypotheses[0]
        for hypothesis in self._hypotheses:
            hypothesis.proven = hypothesis.merit > (POOR_FIT if hypothesis.proven else PROOF)

        def standing(hypothesis: _Hypothesis) -> float:
            if hypothesis is leader:
                return leader.merit + (LEAD if self._settled else LEAD / 4)
            tried = self._stamp - hypothesis.born >= PROBATION
            tried &= hypothesis.proven or not leader.proven
            return hypothesis.merit if tried else min(hypothesis.merit, leader.merit)

        kept: list[_Hypothesis] = []
        for hypothesis in sorted(self._hypotheses, key=standing, reverse=True):
            pose = hypothesis.odom.compose(odometry)
            if not any(is_near(pose, other.odom.compose(odometry), _SAME) for other in kept):
                kept.append(hypothesis)
        best, *rivals = kept
        rivals = [rival for rival in rivals[:RIVALS] if rival.merit > best.merit - GIVEN_UP]
        alone = all(rival.merit < best.merit - LEAD for rival in rivals)
        self._settled = alone or (self._settled and best is leader)
        self._hypotheses = [best, *rivals]
