"""`tanav demo`."""

import itertools
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup.cli.options import JsonFile, SimName, check_json, write_json
from tanav_bringup.environment import enter_ros, isolate
from tanav_bringup.simulators import Sim
from tanav_core.outputs import check_new_file, write_file

if TYPE_CHECKING:
    from tanav_sim.evaluation.counting import Result
    from tanav_sim.stage import Stage

ANIMATION, GOAL_PICTURE = "demo.gif", "goal.png"


def demo(
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to leave the animation; by default a new folder."),
    ] = None,
    sim: SimName = Sim.FAST,
    json_file: JsonFile = None,
) -> None:
    """Show the simulated robot a picture of another room, and animate its drive there."""
    out = out or _new_folder()
    for name in (ANIMATION, GOAL_PICTURE):
        check_new_file(out / name)
    check_json(json_file)
    enter_ros()
    isolate()
    print("Building the house and starting the robot's nodes.", file=sys.stderr)
    from tanav_bringup.demo.errand import WORLD
    from tanav_description import load_robot

    with sim.stage(WORLD, load_robot()) as stage:
        result = _show(stage, sim, out)
    write_json(json_file, asdict(result))
    raise typer.Exit(0 if result.success else 1)


def _show(stage: "Stage", sim: Sim, out: Path) -> "Result":
    from tanav_bringup.demo.animation import animate
    from tanav_bringup.demo.errand import FROM, TO, demo_episode, run_errand
    from tanav_bringup.goal_progress import goal_progress
    from tanav_core.images import encode_png
    from tanav_sim.evaluation.counting import judge

    episode = demo_episode(stage)
    print(f"The robot stands in {FROM}, and is shown a picture of the {TO}.", file=sys.stderr)
    with goal_progress() as show:
        run, moments = run_errand(stage, episode, show, sim)
    result = judge(stage, episode, run)
    verdict = "Arrived" if result.success else f"Failed ({result.outcome})"
    ending = f"{verdict} after {run.seconds:.0f} s, {result.distance_error:.2f} m from the goal"
    print(f"{ending}. It drove {run.driven:.1f} m, with {run.contacts} contacts.")
    write_file(out / GOAL_PICTURE, encode_png(stage.picture(episode.goal)))
    if moments:
        write_file(out / ANIMATION, animate(stage, episode.goal, moments, ending))
        print(f"The animation is {out / ANIMATION}")
    return result


def _new_folder() -> Path:
    names = itertools.chain(["tanav-demo"], (f"tanav-demo-{n}" for n in itertools.count(2)))
    return Path(next(name for name in names if not os.path.lexists(name)))
