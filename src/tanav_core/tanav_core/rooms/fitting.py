"""Trains either small network."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass

import numpy as np
import torch

from tanav_core.geometry import Bytes, Ints
from tanav_core.rooms import hardware
from tanav_core.rooms.augmentation import Variation
from tanav_core.rooms.networks import DagCnn, Student, logits
from tanav_core.scoring.checkpoints import Checkpoint
from tanav_core.scoring.registry import Progress

BATCH = 64
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
SMOOTHING = 0.02
CHECKPOINT_SECONDS = 15.0


@dataclass(frozen=True)
class Examples:
    """(n, h, w, 3) pictures, each one's class, and the number of classes."""

    pictures: Bytes
    labels: Ints
    classes: int
    variation: Variation


def fit(
    kind: type[DagCnn | Student],
    examples: Examples,
    steps: int,
    seed: int,
    progress: Progress,
    checkpoint: Checkpoint | None = None,
) -> DagCnn | Student:
    """Train for `steps`, or for what remains of them. Every class is drawn equally often."""
    # Threads wait for each other, so one that must share its core slows training tenfold.
    torch.set_num_threads(max(min(torch.get_num_threads(), len(os.sched_getaffinity(0)) - 1), 1))
    torch.manual_seed(seed)
    network = kind(examples.classes)
    network.to(hardware.device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    rarity = 1 / np.bincount(examples.labels)[examples.labels]
    saved = time.monotonic()
    for step in range(checkpoint.restore(network, optimiser) if checkpoint else 0, steps):
        share = np.interp(step + 0.5, (0, 0.05 * steps, 0.3 * steps, steps), (0, 1, 1, 0))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * float(share)
        rng = np.random.default_rng([seed, step])
        drawn = rng.choice(len(rarity), BATCH, p=rarity / rarity.sum())
        pictures = examples.variation.apply(examples.pictures[drawn], kind.SIZE, rng)
        _learn(network, optimiser, pictures, examples.labels[drawn])
        progress("Training", step + 1, steps)
        if checkpoint and time.monotonic() - saved > CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, network, optimiser)
            saved = time.monotonic()
    return network


def _learn(
    network: torch.nn.Module, optimiser: torch.optim.Optimizer, pictures: Bytes, labels: Ints
) -> None:
    device = hardware.device()
    with torch.autocast(device.type, torch.bfloat16, enabled=hardware.has_bfloat16()):
        maps = network(torch.from_numpy(pictures).to(device))
    truth = torch.from_numpy(labels).to(device, torch.int64)
    loss = torch.nn.functional.cross_entropy(logits(maps), truth, label_smoothing=SMOOTHING)
    optimiser.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call]
    optimiser.step()
