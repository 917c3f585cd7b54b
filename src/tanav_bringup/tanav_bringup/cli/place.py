"""`tanav place`."""

from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import RobotName, WorldName
from tanav_core.errors import InputError

app = typer.Typer(help="Save goal pictures by name.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def rooms(
    model: Annotated[Path, typer.Option(metavar="DIR", help="The model to save them in.")],
    world: WorldName = "house",
    robot: RobotName = "hsr",
) -> None:
    """Save a place in the middle of each kind of room of a generated home."""
    from tanav_core.model_folder import read_manifest, require_camera
    from tanav_core.saved_places import SavedPlaces
    from tanav_description import load_robot
    from tanav_sim.stage import Stage

    description = load_robot(robot)
    require_camera(read_manifest(model).camera, description.camera, f"The model in {model}")
    stage = Stage(world, description)
    if not stage.world.rooms:
        raise InputError(f"The world {world} outlines no rooms; only generated homes do.")
    first = {room.kind: room.name for room in sorted(stage.world.rooms, key=lambda r: r.name)[::-1]}
    pictures = {kind: stage.picture(stage.middle(first[kind])) for kind in sorted(first)}
    SavedPlaces(model).add(pictures)
    print(f"Saved in {model}: {', '.join(pictures)}.")
