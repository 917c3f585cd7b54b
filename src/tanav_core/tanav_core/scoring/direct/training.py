"""Training the direct model with the paper's labels, loss and optimiser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import safetensors.torch
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from tanav_core.bags.drive import Drive
from tanav_core.model_folder import Manifest
from tanav_core.scoring.checkpoints import Checkpoint
from tanav_core.scoring.direct.examples import Batch, Examples
from tanav_core.scoring.direct.network import WEIGHTS, DirectNetwork
from tanav_core.scoring.registry import TrainingJob

NAME = "ta-direct"
DEFAULT_STEPS = 2000
PAPER_STEPS = 1_000_000
"""The paper gives this count for its cost model, and none for the direct model."""
BATCH = 32
"""Half of a batch is the other half with its pictures swapped."""
LEARNING_RATE = 2e-3
SAVE_EVERY = 50
READ_AHEAD = 400
"""Steps whose pictures are read in one pass over the bags: about 1 GB, however long they are."""


def train(job: TrainingJob) -> Manifest:
    """Train a model into `job.out`, going on from its checkpoint if there is one."""
    checkpoint = Checkpoint.of_bags(job, NAME)
    drives = job.read_drives()
    examples, steps = Examples(drives), job.steps or DEFAULT_STEPS
    torch.manual_seed(job.seed)
    network = DirectNetwork()
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    done = checkpoint.restore(network, optimiser)
    job.progress("Training", done, steps)
    for step, batch in enumerate(_batches(examples, job.seed, range(done, steps)), done + 1):
        torch.manual_seed(int(np.random.SeedSequence([job.seed, step]).generate_state(1)[0]))
        learn(network, optimiser, batch)
        if step % SAVE_EVERY == 0:
            checkpoint.save(step, network, optimiser)
        job.progress("Training", step, steps)
    weights = safetensors.torch.save(network.state_dict())
    return checkpoint.finish(_manifest(drives, job.seed, steps), {WEIGHTS: weights})


def learn(network: DirectNetwork, optimiser: torch.optim.Optimizer, batch: Batch) -> float:
    """Take one step, and return the cross-entropy before it."""
    loss = binary_cross_entropy_with_logits(network(batch.pairs, batch.actions), batch.labels)
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
    return loss.item()


def _batches(examples: Examples, seed: int, steps: range) -> Iterator[Batch]:
    for first in range(0, len(steps), READ_AHEAD):
        rngs = (np.random.default_rng([seed, step]) for step in steps[first : first + READ_AHEAD])
        moments = np.array([examples.draw(BATCH // 2, rng) for rng in rngs])
        yield from map(examples.batch, moments, examples.pictures(moments))


def _manifest(drives: Sequence[Drive], seed: int, steps: int) -> Manifest:
    return Manifest(
        scorer=NAME,
        camera=drives[0].camera,
        training={
            "seed": seed,
            "frames": sum(len(drive.stamps) for drive in drives),
            "iterations": steps,
            "paper_iterations": f"{PAPER_STEPS} for its cost model; not stated for this one",
            "notes": [f"{drive.path.name}: {note}" for drive in drives for note in drive.notes],
        },
    )
