"""The model whose places or rooms a verb changes."""

from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup import resources
from tanav_bringup.cli.options import typed_text
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError

Name = Annotated[str, typer.Argument(help="Any text.", callback=typed_text)]
UserModel = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The model.", show_default="the running robot's"),
]


def find_model(model: Path | None, namespace: str) -> tuple[Path, Path | None]:
    """The model, by default the running navigator's, and its user folder if it has one."""
    check_namespace(namespace)
    if model is None:
        enter_ros()
        from tanav_nodes.client import Client

        with Client(namespace) as robot:
            folder, own = robot.parameters("navigator", "model", "user_folder")
        if not folder:
            raise InputError("The running robot has no model; start it with one, or give --model.")
        model = Path(folder)
    else:
        own = resources.user_folder(model)
    from tanav_core.model_folder import read_manifest

    read_manifest(model)
    return model, Path(own) if own else None


def shown(name: str) -> str:
    """A name on one line, and without control characters for the terminal to obey."""
    return name if name.isprintable() else repr(name)
