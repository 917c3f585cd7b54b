"""What every house model gets from its bags, whatever it then learns: a map, poses, a report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import JsonValue

from tanav_core.bags.drive import Drive
from tanav_core.errors import InputError
from tanav_core.report.findings import Probes, cover, examine
from tanav_core.report.picture import draw
from tanav_core.scoring.registry import Progress
from tanav_core.slam import HomeMap, map_logs

REPORT = "report.png"


@dataclass(frozen=True)
class Lesson:
    """The map, and the drives with their `poses` in it. Frames that have none are left out."""

    home: HomeMap
    drives: list[Drive]

    @property
    def notes(self) -> list[JsonValue]:
        """All that was lost, dropped or assumed."""
        return [*(note for drive in self.drives for note in drive.notes), *self.home.notes]

    def report(self, probes: Probes | None) -> tuple[dict[str, JsonValue], dict[str, bytes]]:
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
