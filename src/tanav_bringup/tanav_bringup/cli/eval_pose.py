"""`tanav eval pose`."""

from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    RobotName,
    Seed,
    WorldName,
    check_json,
    choose_model,
    progress_bars,
    write_json,
)
from tanav_bringup.simulators import Sim


def pose(
    world: WorldName = "house",
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A model or a map. For house, the shipped one by default."
        ),
    ] = None,
    robot: RobotName = "hsr",
    episodes: Annotated[int, typer.Option(min=5, max=100_000)] = 100,
    seed: Seed = 0,
    json_file: JsonFile = None,
) -> None:
    """Put the simulated robot down at random poses, and count how often it knows where it is."""
    check_json(json_file)
    from tanav_core.localisation.home import load_home
    from tanav_description import load_robot
    from tanav_sim.evaluation import localisation

    description = load_robot(robot)
    description.require_laser()
    home = load_home(choose_model(model, world, robot), description)
    tracks = []
    with Sim.FAST.stage(world, description) as stage, progress_bars() as progress:
        for index in range(episodes):
            tracks.append(localisation.run_episode(stage, home, seed, index))
            progress("Episodes", index + 1, episodes)
    summary = {"world": world, "seed": seed, **localisation.summarise(tracks)}
    print(
        "Of {episodes} times, the pose was found {found_at_start} times at the start, held "
        "{held_while_driving} times while driving, and found {found_after_carrying} times after "
        "carrying. The median error was {median_metres:.3f} m and {median_degrees:.2f} "
        "degrees.".format(**summary)
    )
    write_json(json_file, summary)
