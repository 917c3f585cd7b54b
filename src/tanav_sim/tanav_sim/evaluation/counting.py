"""What counts as success, and the figures of a set of episodes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tanav_core.geometry import Pose, wrap
from tanav_core.navigator import ErrorCode
from tanav_sim.evaluation.episodes import Episode
from tanav_sim.stage import Stage

SUCCESS_RADIUS = 0.5
NEAR = 1.0
"""Metres from the robot's middle to a person's within which the two have met."""
_Z_95 = 1.959964


@dataclass(frozen=True)
class Run:
    """What happened in an episode: the robot's own report, and the simulator's ground truth."""

    code: ErrorCode
    end: Pose
    seconds: float
    driven: float
    contacts: int
    nearest_person: float = math.inf


@dataclass(frozen=True)
class Result:
    """A judged episode. `outcome` is the name of the robot's error code."""

    index: int
    success: bool
    false_arrival: bool
    contacts: int
    spl: float
    outcome: str
    distance_error: float
    heading_error: float
    seconds: float
    driven: float
    shortest: float
    near_person: bool = False


def judge(stage: Stage, episode: Episode, run: Run) -> Result:
    """Success is a reported arrival, at the goal, in time, with nothing touched."""
    error = run.end.distance(episode.goal)
    there = error <= SUCCESS_RADIUS and not stage.floor.wall_between(run.end, episode.goal)
    reported = run.code is ErrorCode.NONE
    in_time = run.seconds <= episode.time_limit(stage.robot.drive.max_speed)
    success = reported and there and in_time and not run.contacts
    return Result(
        index=episode.index,
        success=success,
        false_arrival=reported and not there,
        contacts=run.contacts,
        spl=success * episode.shortest / max(run.driven, episode.shortest),
        outcome=run.code.name,
        distance_error=error,
        heading_error=abs(wrap(run.end.yaw - episode.goal.yaw)),
        seconds=run.seconds,
        driven=run.driven,
        shortest=episode.shortest,
        near_person=run.nearest_person <= NEAR,
    )


def summarise(results: Sequence[Result]) -> dict[str, Any]:
    """The figures of an evaluation, and each of its episodes, ready for JSON."""
    count = len(results)
    return {
        **tally(results),
        "spl": sum(result.spl for result in results) / count,
        "false_arrivals": sum(result.false_arrival for result in results),
        "near_people": sum(result.near_person for result in results),
        "simulated_seconds": sum(result.seconds for result in results),
        "results": [asdict(result) for result in sorted(results, key=lambda r: r.index)],
    }


def tally(results: Sequence[Any]) -> dict[str, Any]:
    """What every kind of evaluation reports, from results with `success` and `contacts`."""
    count, successes = len(results), sum(result.success for result in results)
    return {
        "episodes": count,
        "successes": successes,
        "success_rate": successes / count,
        "success_interval": wilson_interval(successes, count),
        "contacts": sum(result.contacts for result in results),
    }


def wilson_interval(successes: int, count: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a success rate."""
    pull = _Z_95**2
    centre = (successes + pull / 2) / (count + pull)
    half = _Z_95 * math.sqrt(successes * (count - successes) / count + pull / 4) / (count + pull)
    return max(centre - half, 0.0), min(centre + half, 1.0)
