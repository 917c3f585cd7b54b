"""`tanav eval room-names` and `tanav eval room-goals`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup.cli.changes import ChangeNames, read_changes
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
from tanav_bringup.simulators import Sim
from tanav_core.errors import InputError

if TYPE_CHECKING:
    from tanav_sim.changes import Changes
    from tanav_sim.evaluation.rooms import Taught
    from tanav_sim.stage import Stage

_Model = Annotated[
    Path | None, typer.Option(metavar="DIR", help="For house, the shipped one by default.")
]


def room_names(
    world: WorldName = "house",
    model: _Model = None,
    robot: RobotName = "tracked",
    minutes: Annotated[int, typer.Option(min=1, max=24 * 60, help="Of simulated driving.")] = 15,
    seed: Seed = 0,
    change: ChangeNames = None,
    json_file: JsonFile = None,
) -> None:
    """Drive round a taught home, and count how often the robot names the room that it is in."""
    check_json(json_file)
    from tanav_sim.evaluation.rooms import count_names

    with _home(world, model, robot, Sim.FAST, read_changes(change, seed)) as (stage, taught):
        summary = {"world": world, "seed": seed, **count_names(stage, taught, minutes, seed)}
    print(
        "In {frames} frames from {rooms_visited} of {rooms} rooms, the steady answer was "
        "{accuracy:.2%} right, and single frames {single_frame_accuracy:.2%}.".format(**summary)
    )
    write_json(json_file, summary)


def room_goals(
    world: WorldName = "house",
    model: _Model = None,
    robot: RobotName = "tracked",
    episodes: Annotated[int, typer.Option(min=1, max=100_000)] = 100,
    seed: Seed = 0,
    sim: SimName = Sim.FAST,
    change: ChangeNames = None,
    json_file: JsonFile = None,
) -> None:
    """Send the simulated robot to random rooms by name, and count how it does."""
    check_json(json_file)
    from tanav_sim.evaluation.rooms import names_of_rooms, run_goal, summarise

    results, changes = [], read_changes(change, seed)
    with _home(world, model, robot, sim, changes) as (stage, taught), progress_bars() as progress:
        names = names_of_rooms(stage, taught)
        for index in range(episodes):
            results.append(run_goal(stage, taught, names, seed, index, sim.simulator))
            progress("Episodes", index + 1, episodes)
    summary = {"world": world, "seed": seed, "sim": sim.value, **summarise(results)}
    print(
        "{successes} of {episodes} succeeded, with {contacts} contacts and {false_arrivals} false "
        "arrivals. {near_people} came within 1 m of a person.".format(**summary)
    )
    write_json(json_file, summary)


@contextmanager
def _home(
    world: str, model: Path | None, robot: str, sim: Sim, changes: "Changes"
) -> Iterator[tuple["Stage", "Taught"]]:
    from tanav_description import load_robot
    from tanav_sim.evaluation.rooms import Taught

    description = load_robot(robot)
    description.require_laser()
    taught = Taught.load(choose_model(model, world, robot), description)
    with sim.stage(world, description, changes) as stage:
        if not stage.world.rooms:
            raise InputError(f"The world {world} outlines no rooms; only generated homes do.")
        yield stage, taught
