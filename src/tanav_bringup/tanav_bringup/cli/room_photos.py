"""`tanav train rooms` and `tanav eval rooms`."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from tanav_bringup.cli.options import JsonFile, Seed, check_json, progress_bars, write_json
from tanav_core.errors import InputError
from tanav_core.outputs import check_new_file, write_file

PhotoFolder = Annotated[
    Path, typer.Argument(metavar="PHOTOS", help="Holds a folder of photographs for each room.")
]
_NOTES_SHOWN = 10


def train(
    photos: PhotoFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new model's folder.")],
    val: Annotated[
        Path | None,
        typer.Option(metavar="PHOTOS", help="To judge by; otherwise a tenth is held out."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, max=100_000)] = 100,
    seed: Seed = 0,
    json_file: JsonFile = None,
) -> None:
    """Train the two-branch DAG-CNN. The same command resumes a training that was interrupted."""
    check_json(json_file)
    began = time.monotonic()
    from tanav_core.rooms import model, training

    with progress_bars() as progress:
        manifest = training.train(photos, out, val, epochs, seed, progress)
    figures: dict[str, Any] = {"seconds": time.monotonic() - began, **manifest.training}
    _show(figures["notes"])
    print(
        "Trained the model {out} on {images} photographs in {seconds:.0f} s. It is "
        "{held_out_accuracy:.1%} right on {held_out_images} others.".format(out=out, **figures)
    )
    print(f"See {out / model.CONFUSION} and {out / model.HEAT_MAPS}.")
    write_json(json_file, {"names": manifest.rooms, **figures})


def evaluate(
    photos: PhotoFolder,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of the pretrained classifier.")
    ] = None,
    confusion: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the confusion matrix as a PNG.")
    ] = None,
    heat_maps: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the activations of --model as a PNG.")
    ] = None,
    json_file: JsonFile = None,
) -> None:
    """Make a room classifier choose among the folders' names, and count how it does.

    A folder called unknown or not_a_room holds pictures that should get no name.
    """
    if heat_maps and not model:
        raise InputError("The pretrained classifier has no heat maps; give --model too.")
    _check_outputs([path for path in (confusion, heat_maps, json_file) if path])
    from tanav_core.rooms import evaluation, figures
    from tanav_core.rooms.classifier import Classifier
    from tanav_core.rooms.model import load_classifier
    from tanav_core.rooms.photos import Photos

    folders = Photos(photos)
    small = load_classifier(model) if model else None
    if small:
        classifier: Classifier = small
    else:
        from tanav_core.rooms.pretrained import Pretrained

        classifier = Pretrained(folders.names)
    with progress_bars() as progress:
        outcome = evaluation.evaluate(classifier, folders.names, folders.read("Pictures", progress))
    _show(folders.notes)
    print(_in_words(outcome.summary()))
    write_json(json_file, {**outcome.summary(), "notes": folders.notes})
    if confusion:
        write_file(confusion, figures.confusion_picture(outcome))
    if heat_maps and small:
        write_file(heat_maps, figures.heat_map_picture(outcome, small))


def _check_outputs(paths: list[Path]) -> None:
    for index, path in enumerate(paths):
        check_new_file(path)
        if path.resolve() in map(Path.resolve, paths[:index]):
            raise InputError(f"{path} is given for two results; choose a name for each.")


def _show(notes: Sequence[str]) -> None:
    for note in notes[:_NOTES_SHOWN]:
        print(note, file=sys.stderr)
    if len(notes) > _NOTES_SHOWN:
        print(f"Left out: {len(notes) - _NOTES_SHOWN} more, which --json lists.", file=sys.stderr)


def _in_words(summary: dict[str, Any]) -> str:
    lines = [
        "{right} of {images} right in a forced choice ({accuracy:.2%}). "
        "Left free, it calls {unknown} of them unknown.".format(**summary)
    ]
    for index, (name, row) in enumerate(zip(summary["names"], summary["confusion"], strict=True)):
        lines.append(f"  {name}: {row[index]} of {sum(row)}")
    if summary["not_rooms"]:
        lines.append(
            "It calls {not_rooms_unknown} of {not_rooms} pictures of no room unknown.".format(
                **summary
            )
        )
    return "\n".join(lines)
