"""Trains the place network."""

from __future__ import annotations

import os
import time

import numpy as np
import torch
from torch import Tensor

from tanav_core.scoring.checkpoints import Checkpoint
from tanav_core.scoring.registry import TrainingJob
from tanav_core.scoring.ta.batches import Batches
from tanav_core.scoring.ta.network import PlaceNetwork

LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
HEADING_WEIGHT = 2.0
CHECKPOINT_SECONDS = 15.0


def fit(batches: Batches, steps: int, job: TrainingJob, checkpoint: Checkpoint) -> PlaceNetwork:
    """Train for `steps`, or for what remains of them."""
    # Threads wait for each other, so one that must share its core slows training tenfold.
    torch.set_num_threads(max(min(torch.get_num_threads(), len(os.sched_getaffinity(0)) - 1), 1))
    torch.manual_seed(job.seed)
    network = PlaceNetwork(len(batches.places))
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
    )
    halved = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    saved = time.monotonic()
    for step in range(checkpoint.restore(network, optimiser), steps):
        share = np.interp(step + 0.5, (0, 0.05 * steps, 0.3 * steps, steps), (0, 1, 1, 0))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * float(share)
        batch = batches.draw(np.random.default_rng([job.seed, step]))
        pictures, *labels = map(torch.from_numpy, batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            logits, heading = network(pictures)
        optimiser.zero_grad()
        _loss(logits.float(), heading.float(), *labels).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        job.progress("Training", step + 1, steps)
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            checkpoint.save(step + 1, network, optimiser)
            saved = time.monotonic()
    return network


def _loss(
    logits: Tensor, heading: Tensor, classes: Tensor, weights: Tensor, headings: Tensor
) -> Tensor:
    place = -(logits.log_softmax(1).gather(1, classes) * weights).sum(1).mean()
    miss = (heading[: len(headings)] - headings).square().sum(1)
    return place + HEADING_WEIGHT * (miss + 1e-3).sqrt().mean()
