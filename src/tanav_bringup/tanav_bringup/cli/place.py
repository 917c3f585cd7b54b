"""`tanav place`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    Namespace,
    RobotName,
    WorldName,
    check_json,
    write_json,
)
from tanav_bringup.cli.user_model import Name, UserModel, find_model, shown
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError

if TYPE_CHECKING:
    from tanav_core.saved_places import SavedPlaces

app = typer.Typer(help="Save goal pictures by name.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def add(
    name: Name,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A picture.", show_default="what the robot sees now"),
    ] = None,
    model: UserModel = None,
    namespace: Namespace = "",
) -> None:
    """Save where the robot stands, to send it back there with goto --place."""
    check_namespace(namespace)
    if not (picture and model):
        enter_ros()
    from tanav_core import images
    from tanav_core.model_folder import read_manifest
    from tanav_core.navigator import NavigatorSettings
    from tanav_core.scoring.registry import load_scorer
    from tanav_core.scoring.scorer import UnknownPlaceError
    from tanav_description import load_robot

    model, places = _open(model, namespace)
    if picture:
        view = images.read_picture(picture)
    else:
        from tanav_nodes.client import Client

        with Client(namespace) as robot:
            view = robot.snapshot()
    camera = read_manifest(model).camera
    try:
        scorer = load_scorer(model, load_robot().model_copy(update={"camera": camera}))
        scorer.set_goal(view, NavigatorSettings().tolerance)
    except UnknownPlaceError as error:
        raise InputError(f"{error} Nothing was saved.") from error
    places.add({name: images.shrink(view)})
    print(f"Saved {name!r} in {places.folder}.")


@app.command("list")
def list_places(
    model: UserModel = None, namespace: Namespace = "", json_file: JsonFile = None
) -> None:
    """Print the saved names, one a line."""
    check_json(json_file)
    names = _open(model, namespace)[1].names
    for name in names:
        print(shown(name))
    write_json(json_file, {"places": names})


@app.command()
def remove(name: Name, model: UserModel = None, namespace: Namespace = "") -> None:
    """Forget a place."""
    _, places = _open(model, namespace)
    places.remove(name)
    print(f"Removed {name!r} from {places.folder}.")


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


def _open(model: Path | None, namespace: str) -> tuple[Path, "SavedPlaces"]:
    model, own = find_model(model, namespace)
    from tanav_core.saved_places import SavedPlaces

    return model, SavedPlaces(model, own)
