"""The two small networks.

Each turns (n, height, width, 3) bytes into a map of evidence for each class, whose mean is the
class's logit. The maps are therefore exact class activation maps.
"""

from __future__ import annotations

import io
import json
import warnings
from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn

from tanav_core.rooms.small import NAMES_KEY


class DagCnn(nn.Module):
    """The paper's network: one branch for a room's general look, and one for its details."""

    SIZE = 80, 80

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.general = _branch((11, 7, 5), 4, classes)
        self.specific = _branch((7, 5, 3), 2, classes)

    def forward(self, pictures: Tensor) -> Tensor:
        """(n, classes, 10, 10)."""
        planes = _planes(pictures)
        general = nn.functional.interpolate(self.general(planes), scale_factor=2.0)
        maps: Tensor = general + self.specific(planes)
        return maps


class Student(nn.Module):
    """Knows one home. It judges whole columns, so the floor ahead counts apart from the walls."""

    SIZE = 64, 48

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *_layer(3, 16, 4, 2),
            *_layer(16, 32, 3, 2),
            *_layer(32, 64, 3, 2),
            *_layer(64, 64, 3, 2),
            nn.Conv2d(64, 128, (self.SIZE[1] // 16, 3), padding=(0, 1), bias=False),
            nn.BatchNorm2d(128),
            nn.ReLU(inplace=True),
            nn.Conv2d(128, classes, 1),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        """(n, classes, 1, 4)."""
        maps: Tensor = self.layers(_planes(pictures))
        return maps


def logits(maps: Tensor) -> Tensor:
    """(n, classes), from a network's maps."""
    return maps.float().mean((2, 3))


def to_onnx(network: DagCnn | Student, names: Sequence[str]) -> bytes:
    """What `SmallClassifier` runs. A class beyond `names` stands for no room."""
    width, height = network.SIZE
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the newer exporter needs another package and is slower
        torch.onnx.export(
            _Outputs(network).cpu().eval(),
            (torch.zeros(1, height, width, 3, dtype=torch.uint8),),
            file,  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=["probabilities", "heat_maps"],
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(model, {NAMES_KEY: json.dumps(list(names))})
    return bytes(model.SerializeToString())


class _Outputs(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        maps = self.network(pictures)
        return logits(maps).softmax(1), maps - maps.mean(1, keepdim=True)


def _planes(pictures: Tensor) -> Tensor:
    return (pictures.permute(0, 3, 1, 2).float() - 128) / 64


def _branch(kernels: tuple[int, int, int], stride: int, classes: int) -> nn.Sequential:
    """The last layer is the branch's half of the fully connected one, applied before the mean."""
    return nn.Sequential(
        *_layer(3, 24, kernels[0], stride),
        nn.MaxPool2d(2),
        *_layer(24, 48, kernels[1], 1),
        nn.MaxPool2d(2),
        *_layer(48, 128, kernels[2], 1),
        nn.Conv2d(128, classes, 1),
    )


def _layer(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
