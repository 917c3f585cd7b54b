"""The paper's training examples: a picture, a later one, and the actions from the first on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tanav_core.bags.drive import Drive
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Ints
from tanav_core.scoring.direct.network import ACTIONS, HORIZON, PERIOD, SIDE, stack_pairs

LONGEST_GAP = 1.0
"""Seconds without a frame that no example may span, since the commands then are not known."""


class Batch(NamedTuple):
    """The network's two inputs, and a label for each action."""

    pairs: Tensor
    actions: Tensor
    labels: Tensor


class Examples:
    """The drives end to end, one moment every `PERIOD`. The pictures stay in the bags."""

    def __init__(self, drives: Sequence[Drive]) -> None:
        self._drives = drives
        self._offsets = np.cumsum([0, *(len(drive.stamps) for drive in drives)])
        stretches = [
            offset + stretch
            for offset, drive in zip(self._offsets, drives, strict=False)
            for stretch in _stretches(drive)
        ]
        self._frames = np.concatenate(stretches)
        self._left = np.concatenate([np.arange(len(stretch))[::-1] for stretch in stretches])
        self._starts = np.flatnonzero(self._left >= ACTIONS)
        commands = np.concatenate([drive.commands for drive in drives])
        self._actions = torch.from_numpy(commands[self._frames]).float()
        if not len(self._starts):
            raise InputError(f"No bag holds {ACTIONS * PERIOD:g} s of driving without a break.")
        if not self._actions.any():
            raise InputError("The direct model learns from cmd_vel, but no bag holds a command.")

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        """(count, 2) moments: a start, and a goal from 1 to `HORIZON` actions later."""
        starts = rng.choice(self._starts, count)
        ahead = rng.integers(1, np.minimum(self._left[starts], HORIZON), endpoint=True)
        return np.column_stack([starts, starts + ahead])

    def pictures(self, moments: Ints) -> Bytes:
        """The picture at each of an array of moments, in one pass over each bag."""
        frames = self._frames[moments]
        pictures = np.empty((*frames.shape, SIDE, SIDE, 3), np.uint8)
        for offset, drive in zip(self._offsets, self._drives, strict=False):
            here = (offset <= frames) & (frames < offset + len(drive.stamps))
            pictures[here] = drive.pictures(frames[here] - offset, SIDE, SIDE)
        return pictures

    def batch(self, moments: Ints, pictures: Bytes) -> Batch:
        """Drawn examples, positive until the goal is passed; then each swapped, all negative."""
        starts, goals = torch.from_numpy(moments).T[..., None]
        following = starts + torch.arange(ACTIONS)
        labels = (following < goals).float()
        both_ways = np.concatenate([pictures, pictures[:, ::-1]])
        return Batch(
            stack_pairs(both_ways[:, 0], both_ways[:, 1]),
            self._actions[following].repeat(2, 1, 1),
            torch.cat([labels, torch.zeros_like(labels)]),
        )


def _stretches(drive: Drive) -> list[Ints]:
    """For each unbroken stretch of a drive, the frame that belongs to each `PERIOD`."""
    breaks = np.flatnonzero(np.diff(drive.stamps) > LONGEST_GAP) + 1
    grids = (
        np.arange(stamps[0], stamps[-1] + PERIOD / 2, PERIOD)
        for stamps in np.split(drive.stamps, breaks)
    )
    return [np.searchsorted(drive.stamps, grid + PERIOD / 2) - 1 for grid in grids]
