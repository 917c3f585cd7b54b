"""`tanav train`."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli import room_photos
from tanav_bringup.cli.options import (
    JsonFile,
    Seed,
    check_json,
    progress_bars,
    typed_text,
    write_json,
)
from tanav_core.rooms.names import HOME_NAMES, checked

app = typer.Typer(help="Train a model.", no_args_is_help=True, rich_markup_mode=None)
app.command("rooms")(room_photos.train)


@app.command()
def nav(
    bags: Annotated[list[Path], typer.Argument(metavar="BAG...", help="Drives in one home.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new model's folder.")],
    scorer: Annotated[str, typer.Option(metavar="NAME", help="ta or ta-direct.")] = "ta",
    steps: Annotated[
        int | None, typer.Option(min=1, help="For each network, instead of its own choice.")
    ] = None,
    rooms: Annotated[
        str, typer.Option(metavar="KINDS", help="The kinds of room to look for, or none.")
    ] = ", ".join(HOME_NAMES),
    seed: Seed = 0,
    json_file: JsonFile = None,
) -> None:
    """Learn a home from bags. The same command resumes a training that was interrupted."""
    check_json(json_file)
    began = time.monotonic()
    words = [word.strip() for word in typed_text(rooms).split(",") if word.strip()]
    kinds = () if words == ["none"] else checked(words)
    from tanav_core.scoring.registry import TrainingJob, train_scorer

    with progress_bars() as progress:
        manifest = train_scorer(scorer, TrainingJob(bags, out, seed, steps, progress, kinds))
    seconds = time.monotonic() - began
    figures = dict(manifest.training)
    if isinstance(notes := figures.pop("notes", None), list):
        for note in notes:
            print(note, file=sys.stderr)
    advice = figures.pop("advice", None)
    print(f"Trained the model {out} in {seconds:.0f} s.")
    for name, value in figures.items():
        shown = ", ".join(map(str, value)) if isinstance(value, list) else value
        print(f"  {name.replace('_', ' ')}: {shown}")
    if isinstance(advice, list):
        print(*advice or ["The report finds nowhere to drive more."], sep="\n")
        print(f"The map and these places are drawn in {out / 'report.png'}.")
    write_json(json_file, {"scorer": scorer, "seconds": seconds, **manifest.training})
