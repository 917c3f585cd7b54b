"""The default scorer's files in a model folder."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from tanav_core.geometry import Floats
from tanav_core.model_folder import Manifest, read_weights
from tanav_core.planning.grid import Grid
from tanav_core.robot import Mount
from tanav_core.scoring.ta.calibration import Calibration
from tanav_core.scoring.ta.recogniser import Recogniser

NETWORK, HOME, CALIBRATION = "network.onnx", "home.safetensors", "calibration.json"


@dataclass(frozen=True)
class HouseModel:
    """The ONNX network, the (n, 2) places that it names, and the floor between them."""

    network: bytes
    places: Floats
    floor: Grid
    calibration: Calibration

    def recogniser(self, mount: Mount) -> Recogniser:
        """For a robot whose camera is at `mount`."""
        return Recogniser(self.network, self.places, mount)

    def files(self) -> dict[str, bytes]:
        """The contents of each file, by name."""
        arrays = {"places": self.places, "origin": self.floor.origin, "floor": self.floor.values}
        return {
            NETWORK: self.network,
            HOME: safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()}),
            CALIBRATION: self.calibration.model_dump_json(indent=2).encode() + b"\n",
        }

    @staticmethod
    def read(folder: Path, manifest: Manifest) -> HouseModel:
        """The model in `folder`."""
        home = safetensors.numpy.load(read_weights(folder, manifest, HOME))
        return HouseModel(
            read_weights(folder, manifest, NETWORK),
            home["places"],
            Grid(home["origin"], home["floor"]),
            Calibration.model_validate_json(read_weights(folder, manifest, CALIBRATION)),
        )
