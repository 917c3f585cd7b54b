"""The robot's stages and the simulator, stepped together without ROS."""

from __future__ import annotations

from collections.abc import Callable

from tanav_core.control.follower import FollowerSettings, PathFollower
from tanav_core.control.guard import Guard, Restraint
from tanav_core.mapping.local_mapper import LocalMapper
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.planning.sampler import PathSampler
from tanav_core.scoring.scorer import DECISION_PERIOD
from tanav_sim.simulator import PERIOD, Simulator

STEPS_PER_DECISION = round(DECISION_PERIOD / PERIOD)
COASTING_STEPS = 10
"""Steps after the robot's report in which it comes to rest; a contact then still counts."""


class Lockstep:
    """Runs everything but the choice among paths.

    A plan reaches the follower one step after the readings it was made from, and the follower's
    command reaches the base one step later.
    """

    def __init__(
        self, simulator: Simulator, seed: int = 0, following: FollowerSettings | None = None
    ) -> None:
        robot = simulator.stage.robot
        self._simulator = simulator
        self._mapper = LocalMapper(robot)
        self._sampler = PathSampler(robot, seed=seed)
        self._follower = PathFollower(robot, following)
        self._guard = Guard(robot)
        self._steps = 0
        self.plan = Plan.stand(0.0)
        self.restraint = Restraint.NONE
        self._sense()

    def step(self, choose: Callable[[Candidates], Plan]) -> None:
        """Act on the present readings and take new ones; `choose` is called at each decision."""
        simulator, now, pose = self._simulator, self._simulator.now, self.odometry.pose
        wanted, gaze = self._follower.follow(now, self.plan, pose, self.local_map)
        twist, self.restraint = self._guard.check(
            now, wanted, self.odometry, self.scan, self.local_map
        )
        if self._steps % STEPS_PER_DECISION == 0:
            self.plan = choose(self._sampler.sample(self.local_map, pose, self.plan))
        simulator.command(twist)
        simulator.look(gaze)
        simulator.step()
        self._steps += 1
        self._sense()

    def come_to_rest(self) -> None:
        """Drop the plan, and let the robot stop."""
        self.plan = Plan.stand(self._simulator.now)
        for _ in range(COASTING_STEPS):
            self.step(lambda candidates: Plan.stand(candidates.stamp))

    def _sense(self) -> None:
        self.odometry, self.scan = self._simulator.odometry(), self._simulator.scan()
        self._mapper.add_scan(self.scan, self.odometry.pose)
        self.depth = self._simulator.depth()
        if self.depth:
            self._mapper.add_depth(self.depth, self.odometry.pose)
        self.local_map = self._mapper.snapshot()
