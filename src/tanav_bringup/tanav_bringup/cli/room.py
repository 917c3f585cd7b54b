"""`tanav room`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tanav_bringup.cli.options import JsonFile, Namespace, check_json, write_json
from tanav_bringup.cli.user_model import Name, UserModel, find_model, shown

if TYPE_CHECKING:
    from tanav_core.rooms.plan import SavedRooms

app = typer.Typer(help="Correct and name rooms.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_rooms(
    model: UserModel = None, namespace: Namespace = "", json_file: JsonFile = None
) -> None:
    """Print each part of the floor, numbered as in the model's rooms.png, and its room."""
    check_json(json_file)
    plan = _open(model, namespace).read()
    for number, part in enumerate(plan.parts, 1):
        print(f"{number:3}  {part.area:5.1f} m2  {shown(part.name)}")
    write_json(json_file, {"rooms": plan.names, "parts": plan.model_dump()["parts"]})


@app.command()
def rename(old: Name, new: Name, model: UserModel = None, namespace: Namespace = "") -> None:
    """Give a room another name."""
    rooms = _open(model, namespace)
    rooms.change(lambda plan: plan.renamed(old, new))
    print(f"Renamed {old!r} to {new!r} in {rooms.file}.")


@app.command()
def assign(
    number: Annotated[int, typer.Argument(help="A part, as `tanav room list` numbers it.")],
    name: Name,
    model: UserModel = None,
    namespace: Namespace = "",
) -> None:
    """Put a part of the floor into another room, or make it a room of its own."""
    rooms = _open(model, namespace)
    rooms.change(lambda plan: plan.assigned(number, name))
    print(f"Part {number} now belongs to {name!r} in {rooms.file}.")


def _open(model: Path | None, namespace: str) -> "SavedRooms":
    folders = find_model(model, namespace)
    from tanav_core.rooms.plan import SavedRooms

    return SavedRooms(*folders)
