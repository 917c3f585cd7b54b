"""`tanav exec`."""

import os
import signal
from typing import Annotated

import typer

from tanav_bringup.environment import ros_variables
from tanav_core.errors import InputError


def execute(
    command: Annotated[list[str], typer.Argument(help="A program and its arguments.")],
) -> None:
    """Run a command in tanav's environment, ROS included."""
    variables = {**os.environ, **ros_variables()}
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, variables)
    except OSError as error:
        raise InputError(f"Cannot run {command[0]!r}: {error.strerror}.") from error
