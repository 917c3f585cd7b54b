"""Shows a goal's feedback on standard error."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from tanav_nodes.client import Coverage, Progress, Whereabouts

_Feedback = Progress | Coverage | Whereabouts
_LINE_PERIOD = 5.0
"""Seconds on the robot's clock between lines, where there is no terminal to redraw."""


@contextmanager
def goal_progress() -> Iterator[Callable[[_Feedback], None]]:
    """A function to pass as `on_progress`."""
    console = Console(stderr=True, highlight=False, markup=False)
    printed = -math.inf
    with console.status("Waiting for the robot", refresh_per_second=4) as status:

        def show(progress: _Feedback) -> None:
            nonlocal printed
            if console.is_terminal:
                status.update(Text(_line(progress)))
            elif progress.seconds - printed >= _LINE_PERIOD:
                printed = progress.seconds
                console.print(_line(progress))

        yield show


def _line(progress: _Feedback) -> str:
    if isinstance(progress, Coverage):
        return f"{progress.seconds:4.0f} s   {progress.covered:.0%} of the floor found so far"
    if isinstance(progress, Whereabouts):
        line = f"{progress.seconds:4.0f} s   in {progress.room or 'an unknown room'!r}"
    else:
        line = f"{progress.seconds:4.0f} s   achievability {progress.achievability:.2f}"
    if math.isfinite(progress.distance_remaining):
        line += f"   about {progress.distance_remaining:.1f} m to go"
    return line
