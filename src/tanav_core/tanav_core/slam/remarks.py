"""What the user is told about the bags: notes, and the reasons why there can be no map."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from tanav_core.bags.log import Log
from tanav_core.errors import InputError
from tanav_core.geometry import Ints
from tanav_core.slam.atlas import Atlas
from tanav_core.slam.closing import SHORTEST_LOOP

_LISTED = 3


def on_scanless(logs: Sequence[Log], tracked: set[int]) -> list[str]:
    """Bags other than the `tracked` ones need a localiser, and a frame that the map shares."""
    notes = []
    for log in (log for bag, log in enumerate(logs) if bag not in tracked):
        lack = f"The bag {log.path} has no usable laser scans"
        if log.corrections is None:
            raise InputError(f"{lack}, and no localisation: no map to odom on /tf.")
        if tracked and all(logs[bag].corrections is None for bag in tracked):
            others = _names(logs[bag] for bag in sorted(tracked))
            raise InputError(f"{lack}, so it cannot be joined to {others}, with no localiser.")
        notes.append(f"{lack}, so it adds nothing to a map, and its localiser's poses are used.")
        if len(logs) > 1 and log.has_own_frame:
            notes.append(
                f"The localiser of {log.path} starts at its map's origin, as a new slam_toolbox "
                "session does: its poses are wrong unless every bag starts at that same pose."
            )
    return notes


def require_overlap(atlas: Atlas, placed: Ints) -> None:
    """Refuse bags of which nothing could be placed."""
    joined, apart = np.unique(atlas.bag[placed]), np.setdiff1d(atlas.bag, atlas.bag[placed])
    if len(apart):
        one, other = (_names(atlas.logs[bag] for bag in bags) for bags in (apart, joined))
        raise InputError(
            f"The drives in {one} and in {other} never overlap, or only where places look alike; "
            "record a bag that passes through both, or leave one out."
        )


def on_trust(atlas: Atlas, before: Ints, after: Ints) -> list[str]:
    """The bags that only their localiser has placed."""
    return [
        f"The scans of {atlas.logs[bag].path} overlap no others, so its localiser is taken to "
        "share their map."
        for bag in np.setdiff1d(atlas.bag[after], atlas.bag[before])
    ]


def on_tracks(atlas: Atlas, placed: Ints) -> list[str]:
    """Where the robot was carried, and whether it was found again."""
    notes, kept = [], set(atlas.track[placed].tolist())
    for bag, log in enumerate(atlas.logs):
        own = [(t in kept, track) for t, track in enumerate(atlas.tracks) if track.bag == bag]
        start = log.odometry[0, 0]
        spans = [(ok, t.scans[0].stamp - start, t.scans[-1].stamp - start) for ok, t in own]
        if breaks := [f"{first:.0f} s" for _, first, _ in spans[1:]]:
            lost = [f"{first:.0f} to {last:.0f} s" for ok, first, last in spans if not ok]
            outcome = "it was found again"
            if lost:
                outcome = f"the scans from {_some(lost)} fit nowhere for certain, and are left out"
            notes.append(
                f"In {log.path} the robot was carried, or its scans jump, at {_some(breaks)}; "
                f"{outcome}."
            )
        if own and (silent := log.seconds - (spans[-1][2] - spans[0][1])) > 5:
            notes.append(f"{log.path} has no usable scans for {silent:.0f} s at its start or end.")
    return notes


def on_loops(atlas: Atlas) -> list[str]:
    """The bags whose drift nothing corrects."""
    closed = atlas.bag[[node for edge in atlas.graph.loops for node in edge[:2]]]
    notes = []
    for bag in np.setdiff1d(atlas.bag, closed):
        metres = sum(track.keyframes[-1].driven for track in atlas.tracks if track.bag == bag)
        notes.append(
            f"The bag {atlas.logs[bag].path} is too short to close a loop: in {metres:.0f} m the "
            f"robot never returns to a place that it left {SHORTEST_LOOP:g} m before, so drift "
            "may bend the map."
        )
    return notes


def _names(logs: Iterable[Log]) -> str:
    return ", ".join(str(log.path) for log in logs)


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
