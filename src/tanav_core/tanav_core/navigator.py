"""One goal from start to outcome: which path to follow, and when to stop."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import NamedTuple

from pydantic import Field

from tanav_core.geometry import Pose, wrap
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.robot import Spec
from tanav_core.scoring.scorer import Scores

HEADING_TOLERANCE = 0.06
PROGRESS = 0.3
"""Metres that the robot must cover now and then not to count as blocked."""
HOPELESS = 0.02
HOPE = 15.0
"""Seconds for which the robot drives on while no path's achievability is above `HOPELESS`."""


class ErrorCode(IntEnum):
    """How a goal ended. The values are those of `tanav_msgs`' actions."""

    NONE = 0
    BAD_PICTURE = 10000
    UNKNOWN_PLACE = 10001
    BAD_REQUEST = 10002
    TIMEOUT = 10003
    CANCELLED = 10004
    PREEMPTED = 10005
    BLOCKED = 10006
    SENSOR_FAULT = 10007
    NOT_READY = 10008
    UNREACHABLE = 10009
    UNCONFIRMED = 10010


class Outcome(NamedTuple):
    """The end of a goal, with a sentence for the user."""

    code: ErrorCode
    message: str = ""


class NavigatorSettings(Spec):
    """Settings of the navigator."""

    tolerance: float = Field(default=0.5, ge=0.1, le=5.0)
    """Metres from the goal within which the robot may stop, where the goal names none."""
    timeout: float = Field(default=600.0, gt=0.0)
    """Seconds allowed for a goal that names none."""
    patience: float = Field(default=45.0, gt=0.0)
    """Seconds on one spot after which the robot gives up as blocked."""
    silence: float = Field(default=5.0, gt=0.0)
    """Seconds without a decision after which the goal ends as a sensor fault."""


class Navigator:
    """Pursues one goal. `outcome` is set once it has ended, and the plan is then to stop."""

    def __init__(
        self, now: float, timeout: float = 0.0, settings: NavigatorSettings | None = None
    ) -> None:
        """Begin at time `now`; a `timeout` of zero takes the default."""
        self._settings = settings or NavigatorSettings()
        self._timeout = timeout or self._settings.timeout
        self._now = self._decided = now
        self._anchor = Pose(math.inf, math.inf)
        self._anchored = self._hoped = 0.0
        self.elapsed = 0.0
        self.outcome: Outcome | None = None

    def end(self, code: ErrorCode, message: str = "") -> None:
        """End the goal, unless it has ended already."""
        self.outcome = self.outcome or Outcome(code, message)

    def tick(self, now: float) -> None:
        """Let time pass. A clock that jumps back takes no time."""
        self.elapsed += max(now - self._now, 0.0)
        self._now, self._decided = now, min(self._decided, now)
        if self.elapsed > self._timeout:
            self.end(ErrorCode.TIMEOUT, f"The goal was not reached within {self._timeout:g} s.")
        elif now - self._decided > self._settings.silence:
            self.end(
                ErrorCode.SENSOR_FAULT,
                f"No paths were scored for {self._settings.silence:g} s.",
            )

    def decide(self, candidates: Candidates, scores: Scores) -> Plan:
        """The plan to follow from now on."""
        self._decided, pose = self._now, candidates.start
        if pose.distance(self._anchor) > PROGRESS:
            self._anchor, self._anchored = pose, self.elapsed
        if scores.achievability[:, 0].max() > HOPELESS:
            self._hoped = self.elapsed
        facing = scores.face is None or abs(wrap(scores.face - pose.yaw)) < HEADING_TOLERANCE
        stuck = self.elapsed - self._anchored > self._settings.patience
        if scores.arrived and (facing or stuck):
            self.end(ErrorCode.NONE)
        elif self.elapsed - self._hoped > HOPE:
            self.end(
                ErrorCode.UNKNOWN_PLACE,
                f"For {HOPE:g} s the robot has not recognised a way from where it is to the goal.",
            )
        elif stuck:
            self.end(
                ErrorCode.BLOCKED,
                f"The robot found no way towards the goal for {self._settings.patience:g} s.",
            )
        if self.outcome or (scores.arrived and scores.face is None):
            return Plan.stand(candidates.stamp)
        return scores.plan(candidates)
