"""`tanav do`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, Namespace, check_json, report_outcome, typed_text
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import check_namespace
from tanav_core.errors import InputError

_LISTENING = 5.0


def do(
    words: Annotated[
        list[str] | None, typer.Argument(help='Such as "go to the kitchen, then to the hall".')
    ] = None,
    audio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A recording of the instruction.")
    ] = None,
    listen: Annotated[
        bool, typer.Option("--listen", help=f"Record it for {_LISTENING:g} s from the microphone.")
    ] = False,
    namespace: Namespace = "",
    json_file: JsonFile = None,
) -> None:
    """Tell a running robot in English to go to rooms and saved places. Ctrl-C cancels."""
    if bool(words) + bool(audio) + listen != 1:
        raise InputError("Give one of: an instruction, --audio FILE, --listen.")
    check_namespace(namespace)
    check_json(json_file)
    enter_ros()
    from tanav_bringup.goal_progress import goal_progress
    from tanav_core.instructions import understand
    from tanav_nodes.client import Client

    with Client(namespace) as robot:
        rooms, places = robot.destinations()
        text = typed_text(" ".join(words)) if words else _hear(audio, [*rooms, *places])
        for name, is_room in understand(text, rooms, places):
            print(f"Going to {name!r}.", file=sys.stderr)
            with goal_progress() as show:
                if is_room:
                    result = robot.navigate_to_room(name, on_progress=show)
                else:
                    result = robot.navigate(b"", place=name, on_progress=show)
            if result.code:
                break
    report_outcome(result, json_file)
    print(f"Arrived in {name!r}.")


def _hear(audio: Path | None, names: list[str]) -> str:
    from tanav_core import speech

    if not audio:
        print("Listening.", file=sys.stderr)
    sound = speech.read_sound(audio) if audio else speech.record_sound(_LISTENING)
    text = speech.transcribe(sound, names)
    print(f"Heard: {text!r}", file=sys.stderr)
    return text
