"""`tanav snapshot`."""

from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import Namespace
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_file, write_file


def snapshot(
    file: Annotated[Path, typer.Argument(help="A new .png or .jpg file.")],
    namespace: Namespace = "",
) -> None:
    """Save what a running robot's camera sees, to send it back there with goto."""
    if file.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"The name {file} must end in .png or .jpg.")
    check_namespace(namespace)
    check_new_file(file)
    enter_ros()
    from tanav_core import images
    from tanav_nodes.client import Client

    with Client(namespace) as robot:
        picture = robot.snapshot()
    encode = images.encode_png if file.suffix.lower() == ".png" else images.encode_jpeg
    write_file(file, encode(picture))
    print(f"Saved {file}.")
