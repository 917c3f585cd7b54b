"""The demo's episode, and what is seen of it on the robot's topics."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image
from tanav_msgs.msg import Scores

from tanav_bringup import resources
from tanav_bringup.demo.animation import Moment
from tanav_bringup.ros_evaluation import drive, fresh_robot
from tanav_bringup.simulators import Sim
from tanav_core import messages
from tanav_core.messages import Message
from tanav_nodes.client import Progress
from tanav_nodes.convert.paths import read_candidates, read_scores
from tanav_nodes.support import qos
from tanav_sim.evaluation.counting import Run
from tanav_sim.evaluation.episodes import Episode
from tanav_sim.stage import Stage

WORLD = "house"
FROM, TO = "bedroom 2", "dining room"


class Errand(NamedTuple):
    """How the goal went, and each decision on the way."""

    run: Run
    moments: list[Moment]


def demo_episode(stage: Stage) -> Episode:
    """From the middle of one room's floor to the middle of another's."""
    start, goal = stage.middle(FROM), stage.middle(TO)
    return Episode(0, start, goal, stage.floor.shortest(start, goal), 0)


def run_errand(
    stage: Stage, episode: Episode, show: Callable[[Progress], None], sim: Sim = Sim.FAST
) -> Errand:
    """Send the goal to a fresh robot with the shipped model, and watch."""
    decisions: list[Message] = []
    views: list[Message] = []
    truths: list[Message] = []
    with fresh_robot(WORLD, stage.robot.name, resources.SHIPPED_MODEL, episode, sim) as client:
        client.node.listen(Scores, "scores", decisions.append, qos.EVERY)
        client.node.listen(Image, "view", views.append, qos.EVERY)
        client.node.listen(Odometry, "sim/ground_truth", truths.append, qos.EVERY)
        run = drive(client, stage, episode, show)
    view_stamps = [messages.read_stamp(view) for view in views]
    truth_at = {messages.read_stamp(truth): truth for truth in truths}
    moments = [
        _moment(decision, views[seen - 1], truth_at[stamp])
        for decision in decisions
        if (stamp := messages.read_stamp(decision.candidates)) in truth_at
        and (seen := bisect_right(view_stamps, stamp))
    ]
    return Errand(run, moments)


def _moment(decision: Message, view: Message, truth: Message) -> Moment:
    candidates, pose = read_candidates(decision.candidates), messages.read_pose(truth.pose.pose)
    points = pose.compose(candidates.start.inverse()).apply(candidates.points)
    picture = messages.read_frame(view).image
    return Moment(candidates.stamp, pose, picture, points, read_scores(decision))
