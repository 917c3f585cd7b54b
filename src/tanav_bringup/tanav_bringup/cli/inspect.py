"""`tanav inspect`."""

from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, check_json, write_json


def inspect(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A bag, map YAML, world (also house or house:SEED), picture or model folder.",
        ),
    ],
    json_file: JsonFile = None,
) -> None:
    """Say what a bag, map, world, picture or model holds, and what is wrong with it."""
    check_json(json_file)
    from tanav_bringup.inspection import examine

    report = examine(file)
    print(report.text(file))
    write_json(json_file, report.result())
