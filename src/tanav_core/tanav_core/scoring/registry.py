"""The scorers by name. Each is a package with a `scorer` and a `training` module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tanav_core.errors import InputError
from tanav_core.model_folder import Manifest, read_manifest, require_camera
from tanav_core.robot import Robot
from tanav_core.scoring.scorer import Scorer

if TYPE_CHECKING:
    from tanav_core.bags.drive import Drive

PACKAGES = {"ta": "tanav_core.scoring.ta", "ta-direct": "tanav_core.scoring.direct"}
NO_SCORER = "none"
"""The scorer of a model from a forward camera, which has only a map and rooms."""

Progress = Callable[[str, int, int], None]
"""Told the stage of a long job, how much of it is done, and out of how much."""


class NoScorerError(InputError):
    """The model cannot drive to pictures."""


@dataclass(frozen=True)
class TrainingJob:
    """What to train on and where to put it. With `steps` None the scorer chooses how long.

    `rooms` are the kinds of room to look for. With none, the model gets no rooms.
    """

    bags: Sequence[Path]
    out: Path
    seed: int = 0
    steps: int | None = None
    progress: Progress = lambda stage, done, total: None
    rooms: Sequence[str] = ()

    def read_drives(self) -> list[Drive]:
        """The drives in the bags, whose cameras must agree."""
        from tanav_core.bags.drive import read_drive

        drives: list[Drive] = []
        self.progress("Reading", 0, len(self.bags))
        for bag in self.bags:
            drives.append(read_drive(bag))
            require_camera(drives[-1].camera, drives[0].camera, f"The bag {bag}")
            self.progress("Reading", len(drives), len(self.bags))
        return drives


def load_scorer(folder: Path, robot: Robot) -> Scorer:
    """The scorer of the model in `folder`, which must suit the robot's camera."""
    manifest = read_manifest(folder)
    require_camera(manifest.camera, robot.camera, f"The model in {folder}")
    if manifest.scorer == NO_SCORER:
        raise NoScorerError(
            f"The model in {folder} is from a forward camera; picture goals need a panorama."
        )
    scorer: Scorer = import_module(f"{_package(manifest.scorer)}.scorer").load(
        folder, manifest, robot
    )
    return scorer


def train_scorer(name: str, job: TrainingJob) -> Manifest:
    """Train the scorer called `name`, or go on from where the same job was interrupted."""
    manifest: Manifest = import_module(f"{_package(name)}.training").train(job)
    return manifest


def _package(name: str) -> str:
    if name not in PACKAGES:
        raise InputError(f"There is no scorer called {name!r}; choose from: {', '.join(PACKAGES)}.")
    return PACKAGES[name]
