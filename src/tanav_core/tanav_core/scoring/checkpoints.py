"""The state of an unfinished training, kept in the folder that will hold its model.

A trainer draws each step's randomness from (seed, step) and sets the learning rate from the step,
so that a resumed run equals an unbroken one. Neither is stored here.
"""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import safetensors
import safetensors.torch
import torch

from tanav_core.bags.reader import Bag
from tanav_core.errors import InputError
from tanav_core.model_folder import MANIFEST, Contents, save_model
from tanav_core.outputs import check_new_folder, write_file, writing
from tanav_core.scoring.registry import TrainingJob

CHECKPOINT = "checkpoint.safetensors"

_Kind = TypeVar("_Kind", bound=Contents)
_SAMPLES = 16
_SAMPLE_BYTES = 65536


class Checkpoint:
    """Claims `folder`, which must be new, empty, or hold an interrupted run of the same job.

    Nothing is created before the first `save`.
    """

    def __init__(self, folder: Path, job: dict[str, str]) -> None:
        """`job` holds all that must be the same to go on, under the words that a user is told."""
        self._folder, self._path, self._job = folder, folder / CHECKPOINT, job
        self._claim()

    @classmethod
    def of_bags(cls, job: TrainingJob, scorer: str) -> Checkpoint:
        """For a scorer's training."""
        facts = {
            "scorer": scorer,
            "seed": str(job.seed),
            "number of steps": str(job.steps),
            "set of bags": json.dumps([_fingerprint(bag) for bag in job.bags]),
        }
        return cls(job.out, facts)

    def restore(self, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> int:
        """Load what was last saved, and return the steps done by then: 0 if nothing was."""
        if not self._path.exists():
            return 0
        try:
            tensors = safetensors.torch.load(self._path.read_bytes())
            network.load_state_dict(_under("network.", tensors))
            _load_optimiser(optimiser, _under("optimiser.", tensors))
            return int(tensors["step"])
        except (safetensors.SafetensorError, RuntimeError, LookupError, ValueError) as error:
            raise self._damaged() from error

    def save(self, step: int, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> None:
        """Record the state after `step` steps, in place of the last one."""
        self._claim()
        tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser.{index}.{name}": value for name, value in state.items()}
        tensors["step"] = torch.tensor(step)
        packed = {name: value.contiguous() for name, value in tensors.items()}
        write_file(self._path, safetensors.torch.save(packed, self._job), overwrite=True)

    def finish(
        self,
        manifest: _Kind,
        files: dict[str, bytes],
        unchecked: Mapping[str, bytes] | None = None,
    ) -> _Kind:
        """Save the model, and remove the checkpoint. Users may edit the `unchecked` files."""
        self._claim()
        for name, data in (unchecked or {}).items():
            write_file(self._folder / name, data, overwrite=True)
        manifest = save_model(self._folder, manifest, files)
        with writing(self._folder):
            for leftover in (self._path, *self._half_written()):
                leftover.unlink(missing_ok=True)
        return manifest

    def _claim(self) -> None:
        """Checked before every write too, since another training may have taken the folder."""
        with writing(self._folder):
            if (self._folder / MANIFEST).exists():
                raise InputError(
                    f"{self._folder} already holds a model; remove it or choose another name."
                )
            if self._path.exists():
                self._require_same_job()
            elif not (partial := self._half_written()) or partial != set(self._folder.iterdir()):
                check_new_folder(self._folder)

    def _half_written(self) -> set[Path]:
        return set(self._folder.glob(".*.partial"))

    def _require_same_job(self) -> None:
        try:
            with safetensors.safe_open(self._path, "pt") as file:
                saved = file.metadata() or {}
        except (safetensors.SafetensorError, OSError) as error:
            raise self._damaged() from error
        for key, value in self._job.items():
            if saved.get(key) != value:
                raise InputError(
                    f"{self._folder} holds an interrupted training with another {key}; "
                    "repeat that command, remove the folder or choose another name."
                )

    def _damaged(self) -> InputError:
        return InputError(
            f"{self._path} is damaged or from another version; remove it to train from the start."
        )


def _fingerprint(bag: Path) -> str:
    """A digest of the sizes of a bag's files and of evenly spaced samples of them."""
    digest = hashlib.sha256()
    try:
        for path in Bag(bag).files:
            size = path.stat().st_size
            digest.update(str(size).encode())
            with path.open("rb") as file:
                for sample in range(_SAMPLES + 1):
                    file.seek(max(size - _SAMPLE_BYTES, 0) * sample // _SAMPLES)
                    digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise InputError(f"Cannot read the bag {bag}: {error.strerror}.") from error
    return digest.hexdigest()


def _under(prefix: str, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {
        name.removeprefix(prefix): value
        for name, value in tensors.items()
        if name.startswith(prefix)
    }


def _load_optimiser(optimiser: torch.optim.Optimizer, tensors: dict[str, torch.Tensor]) -> None:
    """Moments take their parameter's memory layout, which fused optimisers rely on."""
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    state: defaultdict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, value in tensors.items():
        index, name = key.split(".", 1)
        parameter = parameters[int(index)]
        like = parameter if value.shape == parameter.shape else value
        state[int(index)][name] = torch.empty_like(like).copy_(value)
    optimiser.load_state_dict({**optimiser.state_dict(), "state": dict(state)})
