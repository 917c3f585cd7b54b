"""How many goal pictures the shipped model refuses: of its own home, and of other ones."""

import numpy as np

from tanav_bringup.resources import SHIPPED_MODEL
from tanav_core.scoring.registry import load_scorer
from tanav_core.scoring.scorer import UnknownPlaceError
from tanav_description import load_robot
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.stage import Stage

robot, rng = load_robot("hsr"), np.random.default_rng(2027)
scorer = load_scorer(SHIPPED_MODEL, robot)


def refused(world, count):
    stage, refusals = Stage(world, robot), 0
    for _ in range(count):
        try:
            scorer.set_goal(stage.picture(draw_pose(stage.floor, rng)), 0.5)
        except UnknownPlaceError:
            refusals += 1
    return refusals


print(f"house: {refused('house', 1000)} of 1000 refused")
print(
    f"ten other homes: {sum(refused(f'house:{7000 + k}', 100) for k in range(10))} of 1000 refused"
)
