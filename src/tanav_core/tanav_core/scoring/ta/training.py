"""From bags to a model of the default scorer."""

from __future__ import annotations

import numpy as np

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
    require_panorama,
)
from tanav_core.scoring.ta.fitting import fit
from tanav_core.scoring.ta.model import HouseModel
from tanav_core.scoring.ta.network import to_onnx
from tanav_core.scoring.ta.places import distance_to_drives, driven_floor
from tanav_core.scoring.ta.probing import RIGHT, probe
from tanav_core.scoring.ta.recogniser import Recogniser
from tanav_core.teaching import prepare_lesson

STEPS_PER_PLACE = 3
LEAST_STEPS, MOST_STEPS = 500, 20_000
WELL_RECOGNISED = 0.9


def train(job: TrainingJob) -> Manifest:
    """Map the drives in `job.bags`, and learn their places."""
    checkpoint = Checkpoint(job, "ta")
    drives = job.read_drives()
    require_panorama(drives[0])
    lesson = prepare_lesson(drives, job.progress)
    drives = lesson.drives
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
    figures, files = lesson.report(probe(recogniser, examples, np.random.default_rng(job.seed)))
    notes = lesson.notes
    if (recognised := float(np.mean(metres < RIGHT))) < WELL_RECOGNISED:
        notes.append(
            f"Only {recognised:.0%} of the held-out frames are recognised, so goals will fail; "
            "drive or train for longer."
        )
    manifest = Manifest(
        scorer="ta",
        camera=drives[0].camera,
        training={
            "seed": job.seed,
            "steps": steps,
            "frames": len(examples.poses),
            "places": len(places),
            "held_out_recognised": round(recognised, 4),
            "held_out_median_metres": round(float(np.median(metres)), 4),
            "held_out_median_radians": round(float(np.median(np.abs(wrap(errors[:, 2])))), 4),
            **figures,
            "notes": notes,
        },
    )
    model = HouseModel(network, places, driven_floor(away), calibration)
    return checkpoint.finish(manifest, model.files(), files)
