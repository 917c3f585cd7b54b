"""One navigation episode through ROS, with every node in its own process."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from geometry_msgs.msg import PoseArray
from nav_msgs.msg import Odometry
from tanav_msgs.msg import Tally

from tanav_bringup.simulators import Sim
from tanav_bringup.stack.description import describe
from tanav_bringup.stack.processes import Processes
from tanav_core import images, messages
from tanav_core.messages import Message
from tanav_nodes.client import Client, Progress
from tanav_nodes.support import qos
from tanav_sim.changes import UNCHANGED, Changes
from tanav_sim.evaluation.counting import Run
from tanav_sim.evaluation.episodes import Episode
from tanav_sim.lockstep import COASTING_STEPS
from tanav_sim.stage import Stage

_START_UP = 120.0


def run_episode(
    stage: Stage, world: str, robot_name: str, model: Path, episode: Episode, sim: Sim = Sim.FAST
) -> Run:
    """Drive `episode` with a robot fresh from reset; `stage` is `world` made ready for it.

    Call `enter_ros` and `isolate` first. Episodes that run at the same time need a domain each.
    """
    with fresh_robot(world, robot_name, model, episode, sim, stage.changes) as client:
        return drive(client, stage, episode)


@contextmanager
def fresh_robot(
    world: str,
    robot_name: str,
    model: Path,
    episode: Episode,
    sim: Sim = Sim.FAST,
    changes: Changes = UNCHANGED,
) -> Iterator[Client]:
    """Start the nodes at the episode's start, in lockstep. The client raises if one dies."""
    arguments = {
        "world": world,
        "robot": robot_name,
        "sim": sim,
        "model": model,
        "start": ",".join(str(float(part)) for part in episode.start),
        "seed": episode.noise_seed,
        "real_time_factor": 0,
        "people": changes.people,
        "moved": changes.moved,
        "moved_seed": changes.moved_seed,
    }
    with Processes(describe(arguments)) as nodes, Client(patience=_START_UP) as client:
        client.node.every(0.5, nodes.check)
        yield client


def drive(
    client: Client,
    stage: Stage,
    episode: Episode,
    on_progress: Callable[[Progress], object] = lambda progress: None,
) -> Run:
    """Send the goal's picture through the action, and ask the simulator what came of it."""
    distances = _watch_people(client) if stage.changes.people else []
    result = client.navigate(
        images.encode_png(stage.picture(episode.goal)),
        timeout=episode.time_limit(stage.robot.drive.max_speed),
        on_progress=on_progress,
    )
    tallies: list[Message] = []
    truths: list[Message] = []
    client.node.listen(Tally, "sim/tally", tallies.append, qos.EVERY)
    client.node.listen(Odometry, "sim/ground_truth", truths.append, qos.EVERY)
    client.wait(lambda: len(tallies) > COASTING_STEPS and truths)
    end = messages.read_pose(truths[-1].pose.pose)
    tally, nearest = tallies[-1], min(distances, default=math.inf)
    return Run(result.code, end, result.seconds, tally.driven, tally.contacts, nearest)


def _watch_people(client: Client) -> list[float]:
    """A list that grows by the metres to each person, at each step."""
    distances: list[float] = []

    def measure(people: Message) -> None:
        distances.extend(math.hypot(each.position.x, each.position.y) for each in people.poses)

    client.node.listen(PoseArray, "sim/people", measure, qos.EVERY)
    return distances
