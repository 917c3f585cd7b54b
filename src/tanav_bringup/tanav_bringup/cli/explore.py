"""`tanav explore`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    Namespace,
    Timeout,
    check_json,
    check_timeout,
    report_outcome,
)
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import describe, recorder_beside


def explore(
    out: Annotated[
        Path | None, typer.Option(metavar="BAG", help="Record the drive in a new bag.")
    ] = None,
    timeout: Timeout = 0.0,
    namespace: Namespace = "",
    json_file: JsonFile = None,
) -> None:
    """Let a running robot drive round a home until it has covered the floor. Ctrl-C cancels."""
    describe({"record": out, "namespace": namespace})
    check_timeout(timeout)
    check_json(json_file)
    enter_ros()
    from tanav_bringup.goal_progress import goal_progress
    from tanav_bringup.stack.processes import Processes
    from tanav_nodes.client import Client

    with Client(namespace) as robot, ExitStack() as recording:
        check: Callable[[], object] | None = None
        if out:
            robot.snapshot()
            recorder = recorder_beside(out, namespace, robot.is_simulated())
            check = recording.enter_context(Processes([recorder])).check
            robot.wait(lambda: check() or (out.is_dir() and any(out.iterdir())))
            print(f"Recording in {out}.", file=sys.stderr)
        with goal_progress() as show:
            result = robot.explore(timeout=timeout, on_progress=show, check=check)
    report_outcome(result, json_file)
    print(f"Covered the home in {result.seconds / 60:.1f} minutes.")
