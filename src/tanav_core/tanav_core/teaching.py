"""What every house model gets from its bags, whatever it then learns: a map, rooms, a report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from pydantic import JsonValue

from tanav_core.bags.drive import Drive
from tanav_core.errors import InputError
from tanav_core.model_folder import Manifest
from tanav_core.report.findings import Probes, cover, examine
from tanav_core.report.picture import draw
from tanav_core.scoring.checkpoints import Checkpoint
from tanav_core.scoring.registry import NO_SCORER, Progress, TrainingJob
from tanav_core.slam import HomeMap, map_logs

if TYPE_CHECKING:
    from tanav_core.rooms.discovery import Rooms

REPORT = "report.png"


@dataclass(frozen=True)
class Learnt:
    """A scorer's share of a model."""

    scorer: str = NO_SCORER
    files: Mapping[str, bytes] = field(default_factory=dict)
    figures: Mapping[str, JsonValue] = field(default_factory=dict)
    notes: Sequence[str] = ()
    probes: Probes | None = None


@dataclass(frozen=True)
class Lesson:
    """The map, and the drives with their `poses` in it. Frames that have none are left out."""

    home: HomeMap
    drives: list[Drive]

    def finish(self, job: TrainingJob, checkpoint: Checkpoint, learnt: Learnt) -> Manifest:
        """Find the rooms, write the report, and save all with what the scorer has `learnt`."""
        notes = [*(note for drive in self.drives for note in drive.notes), *self.home.notes]
        figures, files = self._report(learnt.probes)
        weights = dict(learnt.files)
        if rooms := self._rooms(job):
            weights, files, notes = (
                weights | rooms.network,
                files | rooms.files,
                notes + rooms.notes,
            )
            figures["rooms"] = list(rooms.plan.names)
        figures["notes"] = [*notes, *learnt.notes]
        training = {"seed": job.seed, **learnt.figures, **figures}
        camera = self.drives[0].camera
        manifest = Manifest(scorer=learnt.scorer, camera=camera, training=training)
        return checkpoint.finish(manifest, weights, files)

    def _rooms(self, job: TrainingJob) -> Rooms | None:
        if not (job.rooms and self.home.map):
            return None
        from tanav_core.rooms.discovery import discover_rooms  # It takes seconds to import.

        return discover_rooms(self.home.map, self.drives, job)

    def _report(self, probes: Probes | None) -> tuple[dict[str, JsonValue], dict[str, bytes]]:
        """Figures for the manifest, and the files of the map and the report."""
        trail = np.vstack([drive.poses[:, :2] for drive in self.drives if drive.poses is not None])
        grid = self.home.map
        coverage = cover(grid, trail) if grid else None
        findings = examine(grid, coverage, probes)
        files = self.home.files() | {
            REPORT: draw(findings, trail, grid, coverage),
            "report.json": findings.model_dump_json(indent=2).encode() + b"\n",
        }
        figures: dict[str, JsonValue] = {
            "loops": self.home.figures.get("loops", 0),
            "coverage": findings.coverage,
            "weak_spots": len(findings.weak_spots),
            "look_alikes": len(findings.look_alikes),
            "advice": list(findings.advice()),
        }
        return figures, files


def prepare_lesson(drives: Sequence[Drive], progress: Progress) -> Lesson:
    """Map the drives, and place each frame."""
    home = map_logs([drive.log for drive in drives], progress)
    return Lesson(home, [_placed(drive, home, bag) for bag, drive in enumerate(drives)])


def _placed(drive: Drive, home: HomeMap, bag: int) -> Drive:
    poses = home.poses(bag, drive.stamps)
    known = np.isfinite(poses[:, 0])
    if not known.any():
        raise InputError(f"No picture of the bag {drive.path} was taken while its laser ran.")
    lost = f"{np.sum(~known)} frames of {drive.path} have no place in the map, and are left out."
    return replace(
        drive,
        stamps=drive.stamps[known],
        poses=poses[known],
        odometry=drive.odometry[known],
        commands=drive.commands[known],
        ordinals=drive.ordinals[known],
        notes=drive.notes + (() if known.all() else (lost,)),
    )
