"""A gripper that holds things by friction alone."""

from __future__ import annotations

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from tanav_core.messages import BASE
from tanav_core.robot import Gripper, Robot
from tanav_gazebo.markup import add
from tanav_gazebo.world import LOOSE, surface

JAWS, LIFT = ("left_jaw_joint", "right_jaw_joint"), "lift_joint"
_STILL = 5e-4
"""Metres that a joint may move in a step, or be off, and count as at rest."""
_RUBBER = 2.0


def add_gripper(links: Mapping[str, Element], robot: Robot, gripper: Gripper) -> None:
    """Let loose things meet the jaws and the chassis behind them."""
    jaw = {"box": {"size": gripper.jaw}}
    for side in ("left", "right"):
        add(links[f"{side}_jaw"], "collision", "pad", geometry=jaw, surface=surface(LOOSE, _RUBBER))
    radius, body = gripper.mount.x - gripper.jaw[0] / 2, robot.body
    add(
        links[BASE],
        "collision",
        "chassis",
        pose=(0, 0, (body.step + body.height) / 2, 0, 0, 0),
        geometry={"cylinder": {"radius": radius, "length": body.height - body.step}},
        surface=surface(LOOSE),
    )


class Grip:
    """Shuts the jaws and then lifts them, or lowers them and then opens them."""

    def __init__(self, gripper: Gripper) -> None:
        self._gripper = gripper
        self._gap: float | None = None
        self.shut = True

    def targets(self, joints: Mapping[str, float]) -> dict[str, float]:
        """Where the joints should go next, given where they are. Call it once a step."""
        before, gap = self._gap, sum(joints[jaw] for jaw in JAWS)
        self._gap = gap if self.shut else None
        raised = joints[LIFT] > _STILL
        holding = self.shut and (raised or (before is not None and abs(gap - before) < _STILL))
        apart = 0.0 if self.shut or raised else self._gripper.opening / 2
        return dict.fromkeys(JAWS, apart) | {LIFT: self._gripper.lift * holding}
