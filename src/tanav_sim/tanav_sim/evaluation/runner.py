"""Lockstep episodes spread over processes. The results do not depend on how they are spread."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tanav_core.scoring.registry import load_scorer
from tanav_core.scoring.scorer import Scorer
from tanav_description import load_robot
from tanav_sim.changes import UNCHANGED, Changes
from tanav_sim.evaluation.counting import Result, judge
from tanav_sim.evaluation.episodes import draw_episode
from tanav_sim.evaluation.lockstep import Attempt
from tanav_sim.evaluation.shuffled import Shuffled
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage


@dataclass(frozen=True)
class Trial:
    """What is evaluated."""

    world: str
    robot: str
    model: Path
    seed: int
    shuffled: bool = False
    changes: Changes = UNCHANGED

    def run(self, index: int) -> Result:
        """Drive and judge one episode."""
        stage, scorer = prepare(self.world, self.robot, self.model, self.changes)
        return self.run_on(stage, scorer, Simulator, index)

    def run_on(self, stage: Stage, scorer: Scorer, kind: type[Simulator], index: int) -> Result:
        """The same, with the world and model loaded already, and a simulator of this `kind`."""
        episode = draw_episode(stage.floor, self.seed, index)
        if self.shuffled:
            scorer = Shuffled(scorer, episode.noise_seed)
        return judge(stage, episode, Attempt(stage, scorer, episode, kind).finish())


@cache
def prepare(world: str, robot_name: str, model: Path, changes: Changes) -> tuple[Stage, Scorer]:
    """Load the world and the model, once per process."""
    robot = load_robot(robot_name)
    return Stage(world, robot, changes), load_scorer(model, robot)


def run_episodes(trial: Trial, count: int, workers: int, first: int = 0) -> Iterator[Result]:
    """The results of episodes `first` to `count` - 1, in order."""
    indices = range(first, count)
    workers = min(workers, len(indices))
    if workers <= 1:
        yield from map(trial.run, indices)
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _leave_ctrl_c_to_the_parent) as pool:
        yield from pool.map(trial.run, indices)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
