"""`tanav eval`."""

import os
import time
from collections.abc import Iterator
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tanav_bringup.cli import room_photos
from tanav_bringup.cli.changes import ChangeNames, read_changes
from tanav_bringup.cli.eval_avoid import avoid
from tanav_bringup.cli.eval_home import room_goals, room_names
from tanav_bringup.cli.eval_pose import pose
from tanav_bringup.cli.options import (
    JsonFile,
    RobotName,
    Seed,
    SimName,
    WorldName,
    check_json,
    choose_model,
    progress_bars,
    write_json,
)
from tanav_bringup.environment import enter_ros, isolate
from tanav_bringup.environment.steps import digest
from tanav_bringup.simulators import Sim, show_notes
from tanav_core.errors import InputError

if TYPE_CHECKING:
    from tanav_sim.evaluation.counting import Result
    from tanav_sim.evaluation.runner import Trial

app = typer.Typer(help="Measure a model.", no_args_is_help=True, rich_markup_mode=None)
app.command()(pose)
app.command()(room_names)
app.command()(room_goals)
app.command("rooms")(room_photos.evaluate)
app.command()(avoid)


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
    sim: SimName = Sim.FAST,
    via: Annotated[Via, typer.Option(help="ros starts every node as a process.")] = Via.LOCKSTEP,
    change: ChangeNames = None,
    shuffle_scores: Annotated[
        bool, typer.Option("--shuffle-scores", help="A control: give each path another's score.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Fast simulators; by default one a core, up to 8.")
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep finished episodes here, and skip those it holds."),
    ] = None,
    json_file: JsonFile = None,
) -> None:
    """Send the simulated robot to pictures of random places, and count how it does."""
    from tanav_description import load_robot

    load_robot(robot).require_laser()
    model = choose_model(model, world, robot)
    if via is Via.ROS and shuffle_scores:
        raise InputError("--shuffle-scores runs only in lockstep; leave out --via ros.")
    check_json(json_file)
    if via is Via.ROS:
        enter_ros()
        isolate()
    began = time.monotonic()
    from tanav_bringup.journal import Journal
    from tanav_core.model_folder import read_manifest
    from tanav_sim.evaluation.counting import summarise
    from tanav_sim.evaluation.runner import Trial

    changes = read_changes(change, seed)
    trial = Trial(world, robot, model, seed, shuffle_scores, changes)
    weights = digest(read_manifest(trial.model).files)
    journal = Journal(resume, asdict(trial) | {"weights": weights, "sim": sim, "via": via.value})
    indices = range(len(journal.results), episodes)
    if (sim, via) == (Sim.FAST, Via.LOCKSTEP):
        coming = _in_parallel(trial, indices, workers or min(len(os.sched_getaffinity(0)), 8))
    else:
        coming = _in_turn(trial, indices, sim, via)
    with progress_bars() as progress:
        progress("Episodes", len(journal.results), episodes)
        for result in coming:
            journal.add(result)
            progress("Episodes", len(journal.results), episodes)
    driven = sum(result.seconds for result in journal.results[indices.start :])
    summary: dict[str, Any] = {"world": world, "seed": seed, "sim": sim.value, "via": via.value}
    summary["changes"] = asdict(changes)
    summary["real_time_factor"] = driven / (time.monotonic() - began)
    summary |= summarise(journal.results[:episodes])
    print(_in_words(summary))
    if changes.people:
        print("{near_people} of {episodes} came within 1 m of a person.".format(**summary))
    write_json(json_file, summary)


def _in_parallel(trial: "Trial", indices: range, workers: int) -> Iterator["Result"]:
    from tanav_sim.evaluation.runner import prepare, run_episodes

    stage, _ = prepare(trial.world, trial.robot, trial.model, trial.changes)
    show_notes(stage)
    return run_episodes(trial, indices.stop, workers, indices.start)


def _in_turn(trial: "Trial", indices: range, sim: Sim, via: Via) -> Iterator["Result"]:
    from tanav_core.scoring.registry import load_scorer
    from tanav_description import load_robot
    from tanav_sim.evaluation.counting import judge
    from tanav_sim.evaluation.episodes import draw_episode

    robot = load_robot(trial.robot)
    scorer = load_scorer(trial.model, robot)
    with sim.stage(trial.world, robot, trial.changes) as stage:
        for index in indices:
            if via is Via.LOCKSTEP:
                yield trial.run_on(stage, scorer, sim.simulator, index)
                continue
            from tanav_bringup.ros_evaluation import run_episode

            episode = draw_episode(stage.floor, trial.seed, index)
            run = run_episode(stage, trial.world, trial.robot, trial.model, episode, sim)
            yield judge(stage, episode, run)


def _in_words(summary: dict[str, Any]) -> str:
    return (
        "{successes} of {episodes} succeeded ({success_rate:.1%}; 95% interval "
        "{success_interval[0]:.1%} to {success_interval[1]:.1%}). SPL {spl:.3f}, "
        "{contacts} contacts, {false_arrivals} false arrivals, "
        "{real_time_factor:.1f} times real time."
    ).format(**summary)
