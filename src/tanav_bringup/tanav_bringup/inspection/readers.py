"""A report on each kind of file, from the same code that the other commands read it with."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from tanav_bringup.inspection.report import Report
from tanav_core.bags.drive import Drive, read_drive
from tanav_core.bags.log import Log, read_log
from tanav_core.bags.reader import summarise_bag
from tanav_core.errors import InputError
from tanav_core.images import read_picture
from tanav_core.localisation.home import NoMapError, load_home
from tanav_core.maps import load_map
from tanav_core.model_folder import (
    Manifest,
    RoomsManifest,
    describe_camera,
    read_any_manifest,
    read_weights,
)
from tanav_core.rooms.model import load_classifier
from tanav_core.rooms.plan import SavedRooms
from tanav_core.rooms.sense import HomeClassifier
from tanav_core.saved_places import SavedPlaces
from tanav_core.scoring.registry import NO_SCORER, load_scorer
from tanav_core.scoring.ta.examples import LEAST_DISTANCE, distance_driven
from tanav_description import load_robot
from tanav_sim.floor import Floor
from tanav_sim.world import load_world

_ROBOT = "hsr"
_BLANK = 2.0
"""The standard deviation of colour values below which a picture shows nothing."""


def bag(path: Path) -> Report:
    """Its topics, and what training and mapping would get from them."""
    summary = summarise_bag(path)
    counts, width = summary.counts, max(map(len, summary.counts), default=0)
    lines = [f"{sum(counts.values())} messages over {summary.duration:.1f} s"]
    lines += [f"{topic:{width}} {counts[topic]:8}  {kind}" for topic, kind in summary.types.items()]
    facts = {"topics": counts, "types": summary.types, "seconds": summary.duration}
    report = Report("bag", lines, {**facts, "drive": None, "mapping": None}, list(summary.notes))
    try:
        _add_drive(report, read_drive(path))
    except InputError as error:
        report.notes.append(f"No model can be trained from it. {error}")
        with suppress(InputError):
            _add_mapping(report, read_log(path))
    return report


def _add_mapping(report: Report, log: Log) -> None:
    if log.scans:
        depth = len(log.depth.stamps) if log.depth else 0
        report.lines.append(f"{len(log.scan_stamps)} scans and {depth} depth images to map from")
        report.facts["mapping"] = {"scans": len(log.scan_stamps), "depth_images": depth}
    report.notes += [note for note in log.notes if note not in report.notes]


def _add_drive(report: Report, drive: Drive) -> None:
    frames, localised = len(drive.stamps), drive.poses is not None
    metres = float(distance_driven(drive)[-1])
    report.lines += [
        f"{frames} usable frames on {drive.topic}, from {describe_camera(drive.camera)}",
        f"{metres:.1f} m driven, by odometry",
    ]
    report.facts["drive"] = {
        "frames": frames,
        "camera": drive.camera.model_dump(),
        "metres": metres,
        "localised": localised,
    }
    report.notes += [note for note in drive.notes if note not in report.notes]
    if metres < LEAST_DISTANCE:
        report.notes.append(f"The default scorer needs at least {LEAST_DISTANCE:g} m of driving.")
    if not localised and not drive.log.scans:
        report.notes.append("The default scorer needs scans, or a transform from map to odom.")
    _add_mapping(report, drive.log)


def occupancy_map(path: Path) -> Report:
    """Its size, and its cells by state."""
    grid = load_map(path)
    height, width = grid.cells.shape
    counts = {state: int(getattr(grid, state).sum()) for state in ("free", "occupied", "unknown")}
    counts["between"] = grid.cells.size - sum(counts.values())
    x, y, yaw = grid.origin
    lines = [
        f"{width}x{height} cells of {grid.resolution:g} m: "
        f"{width * grid.resolution:.1f} by {height * grid.resolution:.1f} m",
        f"origin at x {x:g}, y {y:g}, yaw {yaw:g}",
        ", ".join(f"{count} {state}" for state, count in counts.items()),
    ]
    facts = {"width": width, "height": height, "resolution": grid.resolution, "origin": grid.origin}
    notes = [*grid.notes]
    if not counts["free"]:
        notes.append("No cell is free; check negate, mode and free_thresh.")
    return Report("map", lines, {**counts, **facts}, notes)


def world(name: str) -> Report:
    """Its models and rooms, and the floor that the default robot reaches."""
    scene = load_world(name)
    models = len({shape.model for shape in scene.visuals + scene.collisions})
    triangles = sum(len(shape.triangles) for shape in scene.visuals)
    rooms, notes, area = [room.name for room in scene.rooms], [*scene.notes], 0.0
    try:
        area = Floor(scene, load_robot(_ROBOT).body).area
    except InputError as error:
        notes.append(str(error))
    lines = [
        f"{models} models, {triangles} visible triangles, {len(scene.lights)} lights",
        f"the floor is at z = {scene.floor_height:g} m; the {_ROBOT} reaches {area:.1f} m2 of it",
        f"rooms: {', '.join(rooms) or 'none outlined'}",
    ]
    facts: dict[str, object] = {
        "models": models,
        "triangles": triangles,
        "lights": len(scene.lights),
        "floor_height": scene.floor_height,
        "reachable_area": area,
        "rooms": rooms,
    }
    return Report("world", lines, facts, notes)


def picture(path: Path) -> Report:
    """Its size once upright."""
    rgb = read_picture(path)
    height, width, _ = rgb.shape
    report = Report("picture", [f"{width}x{height} pixels"], {"width": width, "height": height})
    if rgb[:: 1 + height // 500, :: 1 + width // 500].std(axis=(0, 1)).max() < _BLANK:
        report.notes.append("It is all one colour, so it shows no place.")
    return report


def model(folder: Path) -> Report:
    """Its manifest and places, once every file has matched its checksum and all has loaded."""
    manifest = read_any_manifest(folder)
    sizes = {name: len(read_weights(folder, manifest, name)) for name in manifest.files}
    purpose = _load(folder, manifest)
    places = SavedPlaces(folder)
    for name in places.names:
        places.picture(name)
    training = json.loads(manifest.model_dump_json())["training"]
    lines = [
        *purpose,
        *(f"{name}: {size} bytes, matching its checksum" for name, size in sizes.items()),
        *(f"{key}: {value}" for key, value in training.items() if key != "notes"),
        f"places: {', '.join(places.names) or 'none saved'}",
    ]
    facts = {**manifest.model_dump(), "files": sizes, "training": training, "places": places.names}
    notes = training.get("notes") or []
    return Report("model", lines, facts, [*map(str, notes if isinstance(notes, list) else [notes])])


def _load(folder: Path, manifest: Manifest | RoomsManifest) -> list[str]:
    """Load the model, and say what it is for."""
    version = f"format version {manifest.format_version}"
    if isinstance(manifest, RoomsManifest):
        return [f"a room classifier, {version}", f"for {', '.join(load_classifier(folder).names)}"]
    robot = load_robot(_ROBOT).model_copy(update={"camera": manifest.camera})
    if manifest.scorer != NO_SCORER:
        load_scorer(folder, robot)
    with suppress(NoMapError):
        load_home(folder, robot)
    if (plan := SavedRooms(folder).read()).parts:
        HomeClassifier(load_classifier(folder), plan)
    return [f"scorer {manifest.scorer}, {version}", f"for {describe_camera(manifest.camera)}"]
