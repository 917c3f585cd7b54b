"""A small network that respects the panorama's symmetry.

Turning the camera rolls the picture. Every layer wraps round, so the place does not depend on the
roll, and the heading turns with it.
"""

from __future__ import annotations

import io
import math
import warnings

import torch
from torch import Tensor, nn

from tanav_core.scoring.ta.recogniser import HEIGHT, WIDTH

COLUMNS = WIDTH // 8
FEATURES = 192
EMBEDDING = 256


class PlaceNetwork(nn.Module):
    """From (n, HEIGHT, WIDTH, 3) bytes to logits of the places and of elsewhere, and a heading."""

    def __init__(self, places: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(*_halve(3, 24, 4), *_halve(24, 48, 3), *_halve(48, 96, 3))
        self.columns = _Ring(96 * HEIGHT // 8, 1)
        self.context = nn.ModuleList([_Ring(FEATURES, 2), _Ring(FEATURES, 4)])
        self.embed = nn.Sequential(
            nn.Linear(2 * FEATURES, EMBEDDING, bias=False), nn.BatchNorm1d(EMBEDDING), nn.ReLU()
        )
        self.place = nn.Linear(EMBEDDING, places + 1)
        self.column_cue, self.place_cue = nn.Linear(FEATURES, 64), nn.Linear(EMBEDDING, 64)
        self.compass = nn.Linear(64, 2)
        azimuths = math.pi - (torch.arange(COLUMNS) + 0.5) * math.tau / COLUMNS
        cos, sin = azimuths.cos(), azimuths.sin()
        self._to_heading = torch.stack([cos, -sin, sin, cos], 1).reshape(-1, 2) / COLUMNS

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The heading is (cos, sin): each column's compass bearing, less its own azimuth."""
        wrapped = torch.cat([pictures[:, :, -4:], pictures, pictures[:, :, :4]], 2)
        planes = self.stem((wrapped.permute(0, 3, 1, 2).float() - 128) / 64)
        columns = self.columns(planes.permute(0, 3, 2, 1).flatten(2))
        for ring in self.context:
            columns = columns + ring(columns)
        embedding = self.embed(torch.cat([columns.mean(1), columns.amax(1)], 1))
        cues = self.column_cue(columns) + self.place_cue(embedding)[:, None]
        return self.place(embedding), self.compass(cues.relu()).flatten(1) @ self._to_heading


class _Ring(nn.Module):
    """Mixes each of (n, COLUMNS, inputs) with the columns `reach` to either side."""

    def __init__(self, inputs: int, reach: int) -> None:
        super().__init__()
        self._reach = reach
        self.mix = nn.Linear(3 * inputs, FEATURES, bias=False)
        self.norm = nn.BatchNorm1d(FEATURES)

    def forward(self, columns: Tensor) -> Tensor:
        three = [columns.roll(self._reach, 1), columns, columns.roll(-self._reach, 1)]
        mixed: Tensor = self.norm(self.mix(torch.cat(three, 2).flatten(0, 1)))
        return mixed.relu().reshape(-1, COLUMNS, FEATURES)


def _halve(inputs: int, outputs: int, kernel: int) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride=2, padding=(1, 0), bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


class _Probabilities(nn.Module):
    def __init__(self, network: PlaceNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        logits, heading = self.network(pictures)
        return logits.softmax(1), heading


def to_onnx(network: PlaceNetwork) -> bytes:
    """The network for one picture at a time, with probabilities in place of logits."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the newer exporter needs another package and is slower
        torch.onnx.export(
            _Probabilities(network).eval(),
            (torch.zeros(1, HEIGHT, WIDTH, 3, dtype=torch.uint8),),
            file,  # type: ignore[arg-type]
            input_names=["pictures"],
            output_names=["places", "heading"],
            dynamo=False,
        )
    return file.getvalue()
