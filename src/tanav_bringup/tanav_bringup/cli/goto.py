"""`tanav goto`."""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, Namespace, check_json, write_json
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError

_LONGEST_TIMEOUT = 1e9


def goto(
    picture: Annotated[
        Path | None, typer.Argument(help="A picture taken where the robot is to go.")
    ] = None,
    place: Annotated[
        str, typer.Option(metavar="NAME", help="A place saved in the robot's model.")
    ] = "",
    tolerance: Annotated[
        float, typer.Option(metavar="METRES", help="How near to stop; 0 is the robot's default.")
    ] = 0.0,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="When to give up; 0 is the robot's default.")
    ] = 0.0,
    namespace: Namespace = "",
    json_file: JsonFile = None,
) -> None:
    """Send a running robot to where a picture was taken, or to a place. Ctrl-C cancels."""
    if bool(picture) == bool(place):
        raise InputError("Give either a picture or --place NAME.")
    place = place.encode(errors="replace").decode()
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be zero or more metres, not {tolerance:g}.")
    if not 0 <= timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"--timeout must be 0 to {_LONGEST_TIMEOUT:g} seconds, not {timeout:g}.")
    check_namespace(namespace)
    check_json(json_file)
    enter_ros()
    from tanav_bringup.goal_progress import goal_progress
    from tanav_core import images
    from tanav_core.navigator import ErrorCode
    from tanav_nodes.client import Client
    from tanav_nodes.convert.goals import shrink

    data = images.encode_png(shrink(images.read_picture(picture))) if picture else b""
    with Client(namespace) as robot, goal_progress() as show:
        code, message, seconds = robot.navigate(
            data, place=place, tolerance=tolerance, timeout=timeout, on_progress=show
        )
    arrived = code is ErrorCode.NONE
    outcome = {"arrived": arrived, "outcome": code.name, "seconds": seconds}
    write_json(json_file, outcome | {"error_code": int(code), "error_msg": message})
    misnamed = place and code is ErrorCode.UNKNOWN_PLACE and not seconds
    if misnamed or code in (ErrorCode.BAD_PICTURE, ErrorCode.BAD_REQUEST):
        raise InputError(message)
    if not arrived:
        print(f"{code.name}: {message}", file=sys.stderr)
        raise typer.Exit(1)
    print(f"Arrived after {seconds:.1f} s.")
