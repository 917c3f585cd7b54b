"""`tanav goto`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from tanav_bringup.cli.options import (
    JsonFile,
    Namespace,
    Timeout,
    check_json,
    check_timeout,
    report_outcome,
    typed_text,
)
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError


def goto(
    picture: Annotated[
        Path | None, typer.Argument(help="A picture taken where the robot is to go.")
    ] = None,
    place: Annotated[
        str, typer.Option(metavar="NAME", help="A place saved in the robot's model.")
    ] = "",
    room: Annotated[str, typer.Option(metavar="NAME", help="A room of the robot's model.")] = "",
    tolerance: Annotated[
        float, typer.Option(metavar="METRES", help="How near to stop; 0 is the robot's default.")
    ] = 0.0,
    timeout: Timeout = 0.0,
    namespace: Namespace = "",
    json_file: JsonFile = None,
) -> None:
    """Send a running robot to where a picture was taken, a place or a room. Ctrl-C cancels."""
    if bool(picture) + bool(place) + bool(room) != 1:
        raise InputError("Give one of: a picture, --place NAME, --room NAME.")
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be zero or more metres, not {tolerance:g}.")
    check_timeout(timeout)
    check_namespace(namespace)
    check_json(json_file)
    enter_ros()
    from tanav_bringup.goal_progress import goal_progress
    from tanav_core import images
    from tanav_core.navigator import ErrorCode
    from tanav_nodes.client import Client

    data = images.encode_png(images.shrink(images.read_picture(picture))) if picture else b""
    with Client(namespace) as robot, goal_progress() as show:
        options: dict[str, Any] = {"tolerance": tolerance, "timeout": timeout, "on_progress": show}
        if room:
            result = robot.navigate_to_room(typed_text(room), **options)
        else:
            result = robot.navigate(data, place=typed_text(place), **options)
    misnamed = not picture and result.code is ErrorCode.UNKNOWN_PLACE and not result.seconds
    refused = result.code in (ErrorCode.BAD_PICTURE, ErrorCode.BAD_REQUEST)
    report_outcome(result, json_file, bad_input=misnamed or refused)
    way = f", by way of {', '.join(map(repr, result.rooms))}" if result.rooms else ""
    print(f"Arrived after {result.seconds:.1f} s{way}.")
