"""Options and output that the verbs share."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup import resources
from tanav_bringup.simulators import Sim
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_file, write_file

if TYPE_CHECKING:
    from tanav_nodes.client import Result

_LONGEST_TIMEOUT = 1e9

JsonFile = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", help="Write the result to a new file.")
]
WorldName = Annotated[
    str, typer.Option("--world", metavar="W", help="house, house:SEED, an SDF world or a map YAML.")
]
RobotName = Annotated[str, typer.Option("--robot", metavar="NAME", help="The robot to simulate.")]
SimName = Annotated[Sim, typer.Option("--sim", help="Gazebo is set up when first asked for.")]
Namespace = Annotated[str, typer.Option(metavar="NAME", help="The robot's ROS namespace.")]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same run.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="When to give up; 0 is the robot's default.")
]


def typed_text(text: str) -> str:
    """A word of the command line, with a mark for each byte that is not text."""
    return text.encode(errors="replace").decode()


def choose_model(model: Path | None, world: str, robot: str) -> Path:
    """`--model`, or else the shipped one if it will do."""
    if model is None and (world, robot) not in resources.SHIPPED:
        raise InputError(
            f"The shipped models know only house; give --model for the {robot} robot in {world}."
        )
    return model or resources.SHIPPED[world, robot]


def check_timeout(seconds: float) -> None:
    """Refuse a `--timeout` that a goal cannot hold."""
    if not 0 <= seconds <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be 0 to {_LONGEST_TIMEOUT:g} seconds, not {seconds:g}.")


def report_outcome(result: Result, path: Path | None, *, bad_input: bool = False) -> None:
    """Write how a goal ended, and leave with its sentence unless it succeeded."""
    code, message, seconds = result
    outcome = {"arrived": not code, "outcome": code.name, "seconds": seconds}
    write_json(
        path, outcome | {"error_code": int(code), "error_msg": message, "rooms": result.rooms}
    )
    if bad_input:
        raise InputError(message)
    if code:
        print(f"{code.name}: {message}", file=sys.stderr)
        raise typer.Exit(1)


def check_json(path: Path | None) -> None:
    """Refuse, before the work begins, a `--json` file that exists or cannot be written."""
    if path is not None:
        check_new_file(path)


def write_json(path: Path | None, result: Mapping[str, object]) -> None:
    """Write `result`, if `--json` was given."""
    if path is not None:
        write_file(path, json.dumps(result, indent=2, allow_nan=False).encode() + b"\n")


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A function of stage, done and total that draws a bar for each stage on standard error."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), refresh_per_second=2) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
