"""Send the tracked robot to random poses among two walking people: `measure_routes.py WORLD...`.

Its map is a slice of the world, and its pose the true one with a localiser's error.
"""

import sys

import numpy as np

from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.paths import Plan
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_description import load_robot
from tanav_sim.changes import Changes
from tanav_sim.evaluation.counting import SUCCESS_RADIUS
from tanav_sim.evaluation.episodes import draw_episode
from tanav_sim.localiser import NoisyLocaliser
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage
from tanav_sim.true_map import true_map

EPISODES, SEED, TOLERANCE = 25, 7, 0.4


def drive(stage, grid, episode):
    truth = Simulator(stage, episode.start, episode.noise_seed, episode.goal)
    stack, navigator = Lockstep(truth, episode.noise_seed), Navigator(0.0)
    localiser = NoisyLocaliser(np.random.default_rng(episode.noise_seed))
    pilot = Pilot(stage.robot, grid, episode.goal[:2], episode.goal.yaw, TOLERANCE)

    def choose(candidates):
        odom = localiser.map_to_odom(truth.now, truth.pose, candidates.start)
        try:
            return navigator.decide(*pilot.decide(candidates, stack.local_map, odom))
        except GoalError as error:
            navigator.end(ErrorCode.BLOCKED, str(error))
            return Plan.stand(candidates.stamp)

    while not navigator.outcome:
        stack.step(choose)
        navigator.tick(truth.now)
    there = truth.pose.distance(episode.goal) <= SUCCESS_RADIUS
    arrived = there and navigator.outcome.code is ErrorCode.NONE
    in_time = arrived and truth.now <= episode.time_limit(stage.robot.drive.max_speed)
    people = truth.crowd.contacts
    row = arrived, in_time, people, truth.contacts - people, truth.nearest_person < 1
    print(episode.index, *row, f"{truth.now:.0f} s", navigator.outcome.message, flush=True)
    return row


def main():
    rows = []
    for world in sys.argv[1:]:
        stage = Stage(world, load_robot("tracked"), Changes(people=2))
        grid = true_map(stage.floor)
        rows += [drive(stage, grid, draw_episode(stage.floor, SEED, i)) for i in range(EPISODES)]
    arrived, in_time, people, things, near = np.sum(rows, axis=0)
    print(
        f"{arrived} of {len(rows)} arrived, {in_time} in time. {people} contacts with people, "
        f"{things} with things. {near} came within 1 m of a person."
    )


if __name__ == "__main__":
    main()
