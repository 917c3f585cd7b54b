"""`tanav test`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup import resources
from tanav_bringup.environment import enter_ros, isolate
from tanav_bringup.environment.gazebo import provide_gazebo
from tanav_core.errors import InputError

if TYPE_CHECKING:
    import pytest


class _PassOnCtrlC:
    """A pytest plug-in, because pytest's own exit status for Ctrl-C is ours for bad input."""

    interrupted = False

    def pytest_keyboard_interrupt(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt


def run_tests(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(help="Passed to pytest; paths are relative to the checkout."),
    ] = None,
    gazebo: Annotated[
        bool, typer.Option("--gazebo", help="Set Gazebo up, so that its tests are not skipped.")
    ] = False,
) -> None:
    """Run the tests, on a ROS domain of their own."""
    if resources.CHECKOUT is None:
        raise InputError("The tests are not installed; run ./tanav test in a clone of tanav.")
    enter_ros()
    isolate()
    if gazebo:
        provide_gazebo()
    import pytest

    os.chdir(resources.CHECKOUT)
    ctrl_c = _PassOnCtrlC()
    status = pytest.main(arguments or [], plugins=[ctrl_c])
    if ctrl_c.interrupted:
        raise KeyboardInterrupt
    raise typer.Exit(status)
