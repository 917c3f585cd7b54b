"""`tanav eval`."""

import os
import sys
import time
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tanav_bringup import resources
from tanav_bringup.cli.options import (
    JsonFile,
    RobotName,
    Seed,
    WorldName,
    check_json,
    progress_bars,
    write_json,
)
from tanav_bringup.environment import enter_ros, isolate
from tanav_core.errors import InputError

if TYPE_CHECKING:
    from tanav_sim.evaluation.counting import Result
    from tanav_sim.evaluation.runner import Trial
    from tanav_sim.stage import Stage

app = typer.Typer(help="Measure a model.", no_args_is_help=True, rich_markup_mode=None)


class Via(str, Enum):
    """How the stages are wired together."""

    LOCKSTEP = "lockstep"
    ROS = "ros"


@app.command()
def nav(
    world: WorldName = "house",
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For house, the shipped one by default.")
    ] = None,
    robot: RobotName = "hsr",
    episodes: Annotated[int, typer.Option(min=1, max=100_000)] = 100,
    seed: Seed = 0,
    via: Annotated[Via, typer.Option(help="ros starts every node as a process.")] = Via.LOCKSTEP,
    shuffle_scores: Annotated[
        bool, typer.Option("--shuffle-scores", help="A control: give each path another's score.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Lockstep processes; by default one a core, up to 8.")
    ] = None,
    json_file: JsonFile = None,
) -> None:
    """Send the simulated robot to pictures of random places, and count how it does."""
    from tanav_description import load_robot

    load_robot(robot).require_laser()
    if model is None and (world, robot) != resources.SHIPPED_FOR:
        raise InputError(
            f"The shipped model knows only house, through the hsr's camera; "
            f"give --model for the {robot} robot in {world}."
        )
    if via is Via.ROS and shuffle_scores:
        raise InputError("--shuffle-scores runs only in lockstep; leave out --via ros.")
    check_json(json_file)
    if via is Via.ROS:
        enter_ros()
        isolate()
    began = time.monotonic()
    from tanav_sim.evaluation.counting import summarise
    from tanav_sim.evaluation.runner import Trial, prepare, run_episodes

    trial = Trial(world, robot, model or resources.SHIPPED_MODEL, seed, shuffle_scores)
    stage, _ = prepare(world, robot, trial.model)
    for note in stage.world.notes:
        print(note, file=sys.stderr)
    if via is Via.ROS:
        coming = _through_ros(stage, trial, episodes)
    else:
        coming = run_episodes(trial, episodes, workers or min(len(os.sched_getaffinity(0)), 8))
    results = []
    with progress_bars() as progress:
        progress("Episodes", 0, episodes)
        for result in coming:
            results.append(result)
            progress("Episodes", len(results), episodes)
    summary = summarise(results)
    speed = summary["simulated_seconds"] / (time.monotonic() - began)
    summary = {"world": world, "seed": seed, "via": via.value, "real_time_factor": speed} | summary
    print(_in_words(summary))
    write_json(json_file, summary)


def _through_ros(stage: "Stage", trial: "Trial", count: int) -> Iterator["Result"]:
    from tanav_bringup.ros_evaluation import run_episode
    from tanav_sim.evaluation.counting import judge
    from tanav_sim.evaluation.episodes import draw_episode

    for index in range(count):
        episode = draw_episode(stage.floor, trial.seed, index)
        run = run_episode(stage, trial.world, trial.robot, trial.model, episode)
        yield judge(stage, episode, run)


def _in_words(summary: dict[str, Any]) -> str:
    return (
        "{successes} of {episodes} succeeded ({success_rate:.1%}; 95% interval "
        "{success_interval[0]:.1%} to {success_interval[1]:.1%}). SPL {spl:.3f}, "
        "{contacts} contacts, {false_arrivals} false arrivals, "
        "{real_time_factor:.0f} times real time."
    ).format(**summary)
