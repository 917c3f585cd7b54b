"""One whole decision of ours, against the paper's direct model merely scoring the same paths."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Pose
from tanav_core.mapping.local_map import LocalMap
from tanav_core.navigator import NavigatorSettings
from tanav_core.planning.paths import Plan
from tanav_core.planning.sampler import PathSampler
from tanav_core.robot import Robot
from tanav_core.scoring.direct.network import DirectNetwork
from tanav_core.scoring.direct.scorer import DirectScorer
from tanav_core.scoring.registry import Progress
from tanav_core.scoring.scorer import Scorer
from tanav_sim.evaluation.episodes import draw_episode
from tanav_sim.evaluation.lockstep import Attempt
from tanav_sim.lockstep import STEPS_PER_DECISION
from tanav_sim.stage import Stage

EPISODES = 3
DECISIONS = 30
"""The most that are taken from an episode."""
WARM_UP = 3
"""Decisions at the start of each episode that are not counted."""


class Times(NamedTuple):
    """Seconds of processor time, which other programs on the same core do not add to."""

    decision: float
    """Ours in all: `sampling` and `scoring`."""
    sampling: float
    """The clearance of a fresh local map, and the paths."""
    scoring: float
    """Encoding the view and scoring the paths."""
    direct: float
    """The direct model's forward pass as `ta-direct` runs it, with the pictures encoded once."""
    direct_plain_batch: float
    """The same pass with a copy of the pictures for each path."""


class _Moment(NamedTuple):
    view: Bytes
    local_map: LocalMap
    pose: Pose
    plan: Plan


def time_decisions(stage: Stage, scorer: Scorer, progress: Progress) -> list[Times]:
    """Let `scorer` drive, then time both sides in turn on what the robot sensed."""
    times: list[Times] = []
    for index in range(EPISODES):
        progress("Timing", index, EPISODES)
        episode = draw_episode(stage.floor, 0, index)
        if moments := list(islice(_moments(Attempt(stage, scorer, episode)), DECISIONS)):
            times += islice(
                _replay(stage.robot, scorer, stage.picture(episode.goal), moments), WARM_UP, None
            )
    progress("Timing", EPISODES, EPISODES)
    if not times:
        raise InputError("The model does not drive in this world, so there is nothing to time.")
    return times


def medians(times: list[Times]) -> Times:
    """The median of each time."""
    return Times(*np.median(times, axis=0).tolist())


def _moments(attempt: Attempt) -> Iterator[_Moment]:
    stack = attempt.stack
    for _ in islice(attempt.steps(), STEPS_PER_DECISION - 1, None, STEPS_PER_DECISION):
        view = attempt.simulator.frame().image
        yield _Moment(view, stack.local_map, stack.odometry.pose, stack.plan)


def _replay(robot: Robot, ours: Scorer, goal: Bytes, moments: list[_Moment]) -> Iterator[Times]:
    """The peer's weights are random, which costs the same as trained ones."""
    sampler, network = PathSampler(robot), DirectNetwork()
    peer = DirectScorer(network, robot.camera, robot.drive)
    for scorer in (ours, peer):
        scorer.set_goal(goal, NavigatorSettings().tolerance)
    for view, local_map, pose, plan in moments:
        uncached = replace(local_map)
        start = time.process_time()
        candidates = sampler.sample(uncached, pose, plan)
        sampled = time.process_time()
        ours.score(view, pose, candidates)
        end = time.process_time()
        pair, actions = peer.inputs(view, candidates)
        copies = torch.cat([pair] * len(actions))
        shared, plain = (_forward(network, pairs, actions) for pairs in (pair, copies))
        yield Times(end - start, sampled - start, end - sampled, shared, plain)


def _forward(network: DirectNetwork, pairs: torch.Tensor, actions: torch.Tensor) -> float:
    with torch.inference_mode():
        start = time.process_time()
        network(pairs, actions)
        return time.process_time() - start
