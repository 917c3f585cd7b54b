"""Depth images in bags: stored small, and streamed back with the head's pose."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rosbags.serde import SerdeError

from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.bags.reader import Bag
from tanav_core.errors import InputError
from tanav_core.geometry import Floats
from tanav_core.messages import Message
from tanav_core.sensors import DepthImage
from tanav_core.transforms import TransformTree

PERIOD = 0.45
"""The least seconds between two depth images that are stored or used."""
COLUMNS = 80
_FARTHEST = 65.0


def millimetres(depth: Floats) -> np.typing.NDArray[np.uint16]:
    """A `16UC1` picture of `depth`, thinned to about `COLUMNS` across; zero is no reading."""
    stride = max(depth.shape[1] // COLUMNS, 1)
    thinned = depth[stride // 2 :: stride, stride // 2 :: stride]
    metres = np.where((thinned > 0) & (thinned < _FARTHEST), thinned, 0)
    return np.asarray(np.rint(metres * 1000), "<u2")


def spaced(stamps: Floats) -> list[float]:
    """Of stamps in order, those that are `PERIOD` apart."""
    kept: list[float] = []
    for stamp in stamps.tolist():
        if not kept or stamp - kept[-1] >= PERIOD:
            kept.append(stamp)
    return kept


@dataclass(frozen=True)
class DepthTopic:
    """Where a bag's depth images and their transforms are, and the `stamps` of those to use."""

    path: Path
    topic: str
    info: Message
    tf: str
    base: str
    stamps: list[float]

    def images(self) -> Iterator[DepthImage]:
        """The images that can be read and placed on the base, in one more pass over the bag."""
        tree, waiting, wanted = TransformTree(), deque[Message](), set(self.stamps)
        for topic, type_name, _, data in Bag(self.path).records():
            try:
                if type_name == cdr.TRANSFORMS and topic in (self.tf, f"{self.tf}_static"):
                    transforms = cdr.deserialise(data, type_name)
                    messages.read_transforms(transforms, tree, static=topic != self.tf)
                elif topic == self.topic:
                    image = cdr.deserialise(data, type_name)
                    if messages.read_stamp(image) in wanted:
                        wanted.remove(messages.read_stamp(image))
                        waiting.append(image)
                yield from self._placed(waiting, tree)
            except (InputError, SerdeError):
                continue

    def _placed(self, waiting: deque[Message], tree: TransformTree) -> Iterator[DepthImage]:
        """An image waits for its transform until two more have come."""
        while waiting:
            image = waiting[0]
            mount = tree.lookup(self.base, image.header.frame_id, messages.read_stamp(image))
            if mount is None and len(waiting) < 3:
                return
            waiting.popleft()
            if mount is not None:
                yield messages.read_depth(image, self.info, mount)
