"""`tanav sim`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import Namespace, RobotName, Seed, SimName, WorldName
from tanav_bringup.environment import enter_ros
from tanav_bringup.simulators import Sim
from tanav_bringup.stack.composed import run_composed
from tanav_bringup.stack.description import describe, explain


def simulate(
    world: WorldName = "house",
    robot: RobotName = "hsr",
    sim: SimName = Sim.FAST,
    headless: Annotated[bool, typer.Option("--headless/--window", help=explain("headless"))] = True,
    loose: Annotated[str | None, typer.Option(metavar="NAMES", help=explain("loose"))] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help=explain("model"))] = None,
    map: Annotated[Path | None, typer.Option(metavar="PATH", help=explain("map"))] = None,
    classifier: Annotated[
        str | None, typer.Option(metavar="NAME", help=explain("classifier"))
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="BAG", help=explain("record"))] = None,
    localise: Annotated[bool | None, typer.Option("--localise", help=explain("localise"))] = None,
    start: Annotated[str | None, typer.Option(metavar="X,Y,YAW", help=explain("start"))] = None,
    people: Annotated[int | None, typer.Option(metavar="N", help=explain("people"))] = None,
    moved: Annotated[float | None, typer.Option(metavar="SHARE", help=explain("moved"))] = None,
    moved_seed: Annotated[int | None, typer.Option(metavar="N", help=explain("moved_seed"))] = None,
    seed: Seed = 0,
    real_time_factor: Annotated[
        float | None, typer.Option(help=explain("real_time_factor"))
    ] = None,
    enable_stamped_cmd_vel: Annotated[
        bool, typer.Option("--enable-stamped-cmd-vel", help=explain("enable_stamped_cmd_vel"))
    ] = False,
    namespace: Namespace = "",
    params_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help=explain("params_file"))
    ] = None,
    log_level: Annotated[
        str | None, typer.Option(metavar="LEVEL", help=explain("log_level"))
    ] = None,
) -> None:
    """Run the simulated robot and all its nodes in one process, until Ctrl-C."""
    nodes = describe(locals())  # The options are named as the stack's arguments.
    enter_ros()
    ready = "The robot is ready. Send it somewhere with `tanav goto PICTURE`; Ctrl-C stops it."
    run_composed(nodes, lambda: print(ready, file=sys.stderr))
