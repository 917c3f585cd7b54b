"""`tanav map`."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, check_json, progress_bars, write_json
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_folder, make_new_folder, write_file


def make_map(
    bags: Annotated[list[Path], typer.Argument(metavar="BAG...", help="Drives in one home.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new map's folder.")],
    json_file: JsonFile = None,
) -> None:
    """Make a map and a trajectory from the scans and odometry in bags."""
    check_new_folder(out)
    check_json(json_file)
    began = time.monotonic()
    from tanav_core.slam import map_home

    with progress_bars() as progress:
        home = map_home(bags, progress)
    if home.map is None:
        raise InputError(f"There are no usable laser scans in {', '.join(map(str, bags))}.")
    make_new_folder(out)
    for name, content in home.files().items():
        write_file(out / name, content)
    seconds = time.monotonic() - began
    logs = [trajectory.log for trajectory in home.trajectories]
    notes = [f"{log.path}: {note}" for log in logs for note in log.notes] + list(home.notes)
    for note in notes:
        print(note, file=sys.stderr)
    print(f"Wrote the map {out / 'map.yaml'} in {seconds:.0f} s.")
    for name, value in home.figures.items():
        print(f"  {name.replace('_', ' ')}: {value}")
    write_json(json_file, {"seconds": seconds, **home.figures, "notes": notes})
