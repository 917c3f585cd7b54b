"""From bags to a model of the default scorer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from pydantic import JsonValue

from tanav_core.bags.drive import Drive
from tanav_core.errors import InputError
from tanav_core.geometry import wrap
from tanav_core.model_folder import Manifest
from tanav_core.scoring.checkpoints import Checkpoint
from tanav_core.scoring.registry import TrainingJob
from tanav_core.scoring.ta.batches import Batches
from tanav_core.scoring.ta.calibration import calibrate
from tanav_core.scoring.ta.examples import (
    camera_poses,
    distance_driven,
    read_examples,
)
from tanav_core.scoring.ta.fitting import fit
from tanav_core.scoring.ta.model import HouseModel
from tanav_core.scoring.ta.network import to_onnx
from tanav_core.scoring.ta.places import distance_to_drives, driven_floor
from tanav_core.scoring.ta.probing import RIGHT, probe
from tanav_core.scoring.ta.recogniser import Recogniser
from tanav_core.teaching import Learnt, prepare_lesson

STEPS_PER_PLACE = 3
LEAST_STEPS, MOST_STEPS = 500, 20_000
WELL_RECOGNISED = 0.9
FORWARD_CAMERA = (
    "The camera is no panorama, so the model drives to rooms and poses, not to pictures."
)


def train(job: TrainingJob) -> Manifest:
    """Map the drives in `job.bags`, and learn their places."""
    checkpoint = Checkpoint.of_bags(job, "ta")
    lesson = prepare_lesson(job.read_drives(), job.progress)
    if lesson.drives[0].camera.lens == "panorama":
        return lesson.finish(job, checkpoint, _learn_places(lesson.drives, job, checkpoint))
    if lesson.home.map is None:
        raise InputError(f"The bag {job.bags[0]} has neither a panorama nor scans to learn from.")
    return lesson.finish(job, checkpoint, Learnt(notes=[FORWARD_CAMERA]))


def _learn_places(drives: Sequence[Drive], job: TrainingJob, checkpoint: Checkpoint) -> Learnt:
    away = distance_to_drives([camera_poses(drive)[:, :2] for drive in drives])
    examples = read_examples(drives)
    batches = Batches(examples, away, drives[0].camera.fov)
    places = batches.places
    steps = job.steps or min(max(STEPS_PER_PLACE * len(places), LEAST_STEPS), MOST_STEPS)
    network = to_onnx(fit(batches, steps, job, checkpoint))

    recogniser = Recogniser(network, places)
    sightings = [recogniser.recognise(picture) for picture in examples.pictures[examples.held_out]]
    errors = np.array([sighting.pose for sighting in sightings]) - examples.poses[examples.held_out]
    metres = np.linalg.norm(errors[:, :2], axis=1)
    calibration = calibrate(
        np.array([sighting.confidence for sighting in sightings]),
        metres < RIGHT,
        [(drive.stamps, distance_driven(drive)) for drive in drives],
    )
    recognised, notes = float(np.mean(metres < RIGHT)), []
    if recognised < WELL_RECOGNISED:
        notes.append(
            f"Only {recognised:.0%} of the held-out frames are recognised, so goals will fail; "
            "drive or train for longer."
        )
    figures: dict[str, JsonValue] = {
        "steps": steps,
        "frames": len(examples.poses),
        "places": len(places),
        "held_out_recognised": round(recognised, 4),
        "held_out_median_metres": round(float(np.median(metres)), 4),
        "held_out_median_radians": round(float(np.median(np.abs(wrap(errors[:, 2])))), 4),
    }
    model = HouseModel(network, places, driven_floor(away), calibration)
    probes = probe(recogniser, examples, np.random.default_rng(job.seed))
    return Learnt("ta", model.files(), figures, notes, probes)
