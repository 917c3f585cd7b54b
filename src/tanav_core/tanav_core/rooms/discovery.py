"""Finds the rooms of a mapped home, names them, and trains the small network that knows them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from tanav_core.bags.drive import Drive
from tanav_core.geometry import Bools, Bytes, Floats, Ints, wrap
from tanav_core.maps import OccupancyMap
from tanav_core.rooms import plan
from tanav_core.rooms.distillation import FRAMES_PER_ROOM, KEPT_SIZE, distil
from tanav_core.rooms.model import NETWORK
from tanav_core.rooms.partition import Partition, outline, partition
from tanav_core.rooms.plan_picture import PICTURE, draw_plan
from tanav_core.rooms.pretrained import DownloadError, Pretrained
from tanav_core.rooms.views import telling_frames
from tanav_core.rooms.voting import vote
from tanav_core.scoring.registry import TrainingJob

UNNAMED = "room"
ALCOVE = 5.0
"""Square metres. A smaller part that opens into one of its own kind belongs to that."""
INSIDE, ROOMY = 1.6, 0.6
"""Metres from other parts, and from obstacles, beyond which one spot is as good as another."""
DOORWAY = 0.3
LEEWAY = 0.3, 2.0
_STEP = 0.02
"""Metres or radians between the frames that are used."""
_VOTING_WIDTH = 320


class Rooms(NamedTuple):
    """The plan, the network and the editable files by name, and what the user should know."""

    plan: plan.RoomPlan
    network: dict[str, bytes]
    files: dict[str, bytes]
    notes: list[str]


class _Frames:
    """The frames of all drives between which the robot has moved, numbered through."""

    def __init__(self, drives: Sequence[Drive]) -> None:
        self._drives, self.camera = drives, drives[0].camera
        chosen = [_moving(drive) for drive in drives]
        self._bags = np.repeat(np.arange(len(drives)), list(map(len, chosen)))
        self._rows = np.concatenate(chosen)
        pairs = zip(drives, chosen, strict=True)
        self.poses = np.vstack([d.poses[rows] for d, rows in pairs if d.poses is not None])

    def pictures(self, numbers: Ints, width: int, height: int) -> Bytes:
        pictures = np.empty((len(numbers), height, width, 3), np.uint8)
        for bag, drive in enumerate(self._drives):
            own = self._bags[numbers] == bag
            pictures[own] = drive.pictures(self._rows[numbers[own]], width, height)
        return pictures


def discover_rooms(grid: OccupancyMap, drives: Sequence[Drive], job: TrainingJob) -> Rooms | None:
    """From drives that have been placed in `grid`. None if they enter no room."""
    frames, notes = _Frames(drives), list[str]()
    parts = partition(grid, frames.poses[:, :2])
    cells = grid.index(frames.poses[:, :2])
    labels, depths = parts.cells[cells], parts.depths[cells]
    members = [_well_inside(labels == part, depths) for part in range(len(parts.spaces))]
    if not members:
        return None
    try:
        kinds = _kinds(Pretrained(job.rooms), frames, members, job)
    except DownloadError as error:
        notes.append(f"The rooms are only numbered; name them with `tanav room rename`. {error}")
        kinds = [UNNAMED] * len(members)
    found = lay_out(grid, parts, kinds, [frames.poses[rows, :2] for rows in members])
    used = np.concatenate([rows[:: 1 + len(rows) // FRAMES_PER_ROOM] for rows in members])
    numbers = [str(number) for number in range(1, len(members) + 1)]

    def progress(_: str, done: int, total: int) -> None:
        job.progress("Learning rooms", done, total)

    pictures = list(frames.pictures(used, *KEPT_SIZE))
    network = distil(pictures, labels[used], numbers, job.seed, job.steps, progress)
    files = {plan.FILE: found.to_json(), PICTURE: draw_plan(grid, parts.cells, found)}
    return Rooms(found, {NETWORK: network}, files, notes)


def _well_inside(inside: Bools, depths: Floats) -> Ints:
    """The frames of a part that were not taken in its doorway, or else the deepest."""
    return np.flatnonzero(inside & (depths >= min(DOORWAY, depths[inside].max())))


def _kinds(
    teacher: Pretrained, frames: _Frames, members: list[Ints], job: TrainingJob
) -> list[str]:
    camera = frames.camera
    telling = [rows[telling_frames(frames.poses[rows], camera)] for rows in members]
    width = min(camera.width, _VOTING_WIDTH)
    pictures = frames.pictures(
        np.concatenate(telling), width, camera.height * width // camera.width
    )
    by_part = np.split(pictures, np.cumsum(list(map(len, telling)))[:-1])
    shares = vote(teacher, list(map(list, by_part)), camera, job.progress)
    return [teacher.names[best] for best in shares.argmax(axis=1)]


def lay_out(
    grid: OccupancyMap, parts: Partition, kinds: Sequence[str], trails: Sequence[Floats]
) -> plan.RoomPlan:
    """Give each part its room's name, and choose a spot of its trail to drive to."""
    floors = [grid.free & (parts.cells == part) for part in range(len(kinds))]
    areas = np.array([floor.sum() for floor in floors]) * grid.resolution**2
    names = _numbered(kinds, _joined(floors, parts.spaces, np.array(kinds), areas), areas)
    clearance = ndimage.distance_transform_edt(grid.free, grid.resolution)
    found: list[plan.Part] = []
    for floor, name, trail, area in zip(floors, names, trails, areas, strict=True):
        cells = grid.index(trail)
        inside = np.minimum(parts.depths[cells], INSIDE)
        off_centre = np.linalg.norm(trail - grid.point(np.argwhere(floor)).mean(axis=0), axis=1)
        best = np.argmax(inside + 2 * np.minimum(clearance[cells], ROOMY) - 0.2 * off_centre)
        leeway = np.clip(parts.depths[cells][best] - DOORWAY, *LEEWAY)
        x, y, leeway = np.round([*trail[best], leeway], 2).tolist()
        corners = outline(grid, np.equal(parts.cells, len(found)))
        found.append(
            plan.Part(name=name, x=x, y=y, leeway=leeway, area=round(area, 1), outline=corners)
        )
    return plan.RoomPlan(parts=found)


def _joined(floors: Sequence[Bools], spaces: Ints, kinds: np.ndarray, areas: Floats) -> Ints:
    """Each part's room. Two bedrooms are two rooms even with a door between them."""
    borders = [np.flatnonzero(ndimage.binary_dilation(floor) & ~floor) for floor in floors]
    touch = np.array([[floor.flat[border].any() for floor in floors] for border in borders])
    small = areas < ALCOVE
    one = (spaces[:, None] == spaces) | small[:, None] | small
    return np.asarray(connected_components(touch & one & (kinds[:, None] == kinds), False)[1])


def _numbered(kinds: Sequence[str], rooms: Ints, areas: Floats) -> list[str]:
    """Rooms of one kind are numbered, the largest first."""
    kind = dict(zip(rooms.tolist(), kinds, strict=True))
    totals, seen, names = Counter(kind.values()), Counter[str](), {}
    for room in np.argsort(-np.bincount(rooms, areas)).tolist():
        seen[kind[room]] += 1
        names[room] = kind[room] + (f" {seen[kind[room]]}" if totals[kind[room]] > 1 else "")
    return [names[room] for room in rooms.tolist()]


def _moving(drive: Drive) -> Ints:
    steps = np.diff(drive.odometry, axis=0, prepend=drive.odometry[:1])
    motion = np.cumsum(np.hypot(steps[:, 0], steps[:, 1]) + np.abs(wrap(steps[:, 2])))
    return np.unique(motion // _STEP, return_index=True)[1]
