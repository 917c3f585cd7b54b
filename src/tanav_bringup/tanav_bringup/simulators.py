"""The choice between the two simulators."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from typing import TYPE_CHECKING

from tanav_bringup.environment.gazebo import provide_gazebo

if TYPE_CHECKING:
    from tanav_core.robot import Robot
    from tanav_sim.changes import Changes
    from tanav_sim.simulator import Simulator
    from tanav_sim.stage import Stage


class Sim(str, Enum):
    """A simulator's name."""

    FAST = "fast"
    GAZEBO = "gazebo"

    def __str__(self) -> str:
        return self.value

    @contextmanager
    def stage(
        self,
        world: str,
        robot: Robot,
        changes: Changes | None = None,
        *,
        every_picture: bool = False,
    ) -> Iterator[Stage]:
        """`world` made ready for `robot`, once the user has been told what it lacks."""
        from tanav_gazebo.stage import GazeboStage
        from tanav_sim.changes import UNCHANGED
        from tanav_sim.stage import Stage

        changes = changes or UNCHANGED
        with ExitStack() as cleanup:
            if self is Sim.GAZEBO:
                provide_gazebo()
                gazebo = GazeboStage(world, robot, changes, every_picture=every_picture)
                stage: Stage = cleanup.enter_context(gazebo)
            else:
                stage = Stage(world, robot, changes)
            show_notes(stage)
            yield stage

    @property
    def simulator(self) -> type[Simulator]:
        """The class that drives a robot on such a stage."""
        from tanav_gazebo.simulator import GazeboSimulator
        from tanav_sim.simulator import Simulator

        return GazeboSimulator if self is Sim.GAZEBO else Simulator


def show_notes(stage: Stage) -> None:
    """Tell the user what the stage's world lacks."""
    for note in stage.world.notes:
        print(note, file=sys.stderr)
