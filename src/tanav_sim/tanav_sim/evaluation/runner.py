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
from tanav_sim.evaluation.counting import Result, judge
from tanav_sim.evaluation.episodes import draw_episode
from tanav_sim.evaluation.lockstep import Attempt
from tanav_sim.evaluation.shuffled import Shuffled
from tanav_sim.stage import Stage


@dataclass(frozen=True)
class Trial:
    """What is evaluated."""

    world: str
    robot: str
    model: Path
    seed: int
    shuffled: bool = False

    def run(self, index: int) -> Result:
        """Drive and judge one episode."""
        stage, scorer = prepare(self.world, self.robot, self.model)
        episode = draw_episode(stage.floor, self.seed, index)
        if self.shuffled:
            scorer = Shuffled(scorer, episode.noise_seed)
        return judge(stage, episode, Attempt(stage, scorer, episode).finish())


@cache
def prepare(world: str, robot_name: str, model: Path) -> tuple[Stage, Scorer]:
    """Load the world and the model, once per process."""
    robot = load_robot(robot_name)
    return Stage(world, robot), load_scorer(model, robot)


def run_episodes(trial: Trial, count: int, workers: int) -> Iterator[Result]:
    """The results of episodes 0 to `count` - 1, in order."""
    if min(workers, count) == 1:
        yield from map(trial.run, range(count))
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(workers, count), context, _leave_ctrl_c_to_the_parent) as pool:
        yield from pool.map(trial.run, range(count))


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
