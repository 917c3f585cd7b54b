"""A trained room network under ONNX Runtime, which needs no torch."""

from __future__ import annotations

import json

import numpy as np
import onnxruntime

from tanav_core.geometry import Bytes, Floats
from tanav_core.images import resize

NAMES_KEY = "names"


class SmallClassifier:
    """A DAG-CNN or a distilled network, on one thread. The ONNX file holds its own names."""

    def __init__(self, network: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        self.names: tuple[str, ...] = tuple(json.loads(metadata[NAMES_KEY]))
        _, self._height, self._width, _ = self._session.get_inputs()[0].shape

    def probabilities(self, picture: Bytes) -> Floats:
        """One for each name, from an RGB picture of any size."""
        return self._run("probabilities", picture)

    def heat_maps(self, picture: Bytes) -> Floats:
        """(names, rows, columns): how much each part of the picture speaks for each name."""
        return self._run("heat_maps", picture)

    def _run(self, output: str, picture: Bytes) -> Floats:
        pixels = resize(picture, self._width, self._height)[None]
        ((result,),) = self._session.run([output], {"pictures": pixels})
        return np.asarray(result[: len(self.names)], np.float64)
