"""The direct model behind the `Scorer` interface."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.images import resize
from tanav_core.model_folder import Manifest, read_weights
from tanav_core.planning.paths import Candidates
from tanav_core.robot import Camera, Drive, Robot
from tanav_core.scoring.direct.network import (
    ACTIONS,
    HORIZON,
    PERIOD,
    SIDE,
    WEIGHTS,
    DirectNetwork,
    stack_pairs,
)
from tanav_core.scoring.scorer import Scores


class DirectScorer:
    """The paper's Algorithm 1: a path's achievability is that of its last action.

    It keeps no belief, and cannot tell an unknown place. The paper stops when its cost model puts
    the goal near; `actions_to_goal` stands in for that model.
    """

    def __init__(self, network: DirectNetwork, camera: Camera, drive: Drive) -> None:
        self.camera = camera
        self._network = network.eval()
        self._drive = drive
        self._goal = np.zeros((SIDE, SIDE, 3), np.uint8)
        self._tolerance = 0.0

    def set_goal(self, picture: Bytes, tolerance: float) -> None:
        """Start afresh towards an RGB `picture`, to be reached within `tolerance` metres."""
        self._goal, self._tolerance = resize(picture, SIDE, SIDE), tolerance

    def inputs(self, view: Bytes, candidates: Candidates) -> tuple[Tensor, Tensor]:
        """The one pair of pictures, and the actions that follow each path."""
        _, commands = candidates.rollout(self._drive, ACTIONS, PERIOD)
        pair = stack_pairs(resize(view, SIDE, SIDE)[None], self._goal[None])
        return pair, torch.from_numpy(commands).float()

    def score(self, view: Bytes, pose: Pose, candidates: Candidates) -> Scores:
        """Rate `candidates`, given the RGB `view`."""
        with torch.inference_mode():
            chances = self._network(*self.inputs(view, candidates)).double().sigmoid().numpy()
        near = min(self._tolerance / (self._drive.max_speed * PERIOD), ACTIONS / 2)
        return Scores(
            achievability=chances[:, -1:],
            horizons=np.array([HORIZON * PERIOD]),
            ends=candidates.counts - 1,
            arrived=actions_to_goal(chances) <= near,
        )


def actions_to_goal(chances: Floats) -> float:
    """The expected number of actions to the goal, up to `ACTIONS`, from (paths, ACTIONS) outputs.

    Action k is labelled positive if the goal lies ahead and at least k actions away. So output k
    over output 1 is the chance of k or more actions, and those chances add up to the expectation.
    It cannot tell far goals apart, so a tolerance counts for at most half of `ACTIONS`.
    """
    return float(chances.sum() / chances[:, 0].sum())


def load(folder: Path, manifest: Manifest, robot: Robot) -> DirectScorer:
    """The scorer of the direct model in `folder`."""
    network = DirectNetwork()
    try:
        network.load_state_dict(safetensors.torch.load(read_weights(folder, manifest, WEIGHTS)))
    except (safetensors.SafetensorError, RuntimeError) as error:
        raise InputError(f"{folder / WEIGHTS} does not hold the direct model's weights.") from error
    return DirectScorer(network, manifest.camera, robot.drive)
