"""`tanav collect`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    RobotName,
    Seed,
    SimName,
    WorldName,
    check_json,
    progress_bars,
    write_json,
)
from tanav_bringup.simulators import Sim
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_folder

MAX_MINUTES = 24 * 60


def collect(
    out: Annotated[Path, typer.Option(metavar="BAG", help="The new bag's folder.")],
    world: WorldName = "house",
    robot: RobotName = "hsr",
    minutes: Annotated[float, typer.Option(help="Simulated minutes to drive.")] = 120.0,
    seed: Seed = 0,
    sim: SimName = Sim.FAST,
    localiser: Annotated[
        bool, typer.Option("--localiser", help="Also record a simulated localiser's poses.")
    ] = False,
    json_file: JsonFile = None,
) -> None:
    """Let the simulated robot explore a world, and record a bag to train on."""
    if not 0 < minutes <= MAX_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MAX_MINUTES}, not {minutes:g}.")
    check_new_folder(out)
    check_json(json_file)
    from tanav_description import load_robot
    from tanav_sim import collection

    load_robot(robot).require_laser()
    with sim.stage(world, load_robot(robot), every_picture=True) as stage, progress_bars() as bars:
        progress = partial(bars, "Exploring")
        result = collection.collect(
            stage, minutes, seed, out, progress, sim.simulator, localise=localiser
        )
    print(
        f"Wrote {result.frames} frames to {out}. The robot drove {result.driven:.0f} m with "
        f"{result.contacts} contacts, and came within {collection.COVERED:g} m of "
        f"{result.coverage:.1%} of the floor."
    )
    write_json(json_file, result._asdict())
