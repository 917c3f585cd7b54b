"""How well a generated home's rooms are named, learnt and recognised: ROBOT WORLD...

True outlines and poses stand in for the rooms and poses that a map would give. Names come from the
pretrained model alone.
"""

import sys
import time
from typing import NamedTuple

import numpy as np

from tanav_core.exploration.explorer import Explorer
from tanav_core.rooms.classifier import answer
from tanav_core.rooms.distillation import distil
from tanav_core.rooms.names import DEFAULT_NAMES
from tanav_core.rooms.pretrained import Pretrained
from tanav_core.rooms.small import SmallClassifier
from tanav_core.rooms.steady import Steady
from tanav_core.rooms.views import telling_frames
from tanav_core.rooms.voting import vote
from tanav_description import load_robot
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

TAUGHT_MINUTES, FRESH_MINUTES = 15, 5
TAUGHT_MARGIN, SCORED_MARGIN = 0.25, 0.5


class Drive(NamedTuple):
    frames: np.ndarray
    poses: np.ndarray
    odometry: list
    rooms: np.ndarray
    margins: np.ndarray


def drive(stage, minutes, seed, every):
    rng = np.random.default_rng(seed)
    starts = [draw_pose(stage.floor, rng) for _ in range(20)]
    start = max(starts, key=lambda pose: stage.floor.clearance(pose.x, pose.y))
    simulator = Simulator(stage, start, [seed, 1])
    stack, explorer, seen = Lockstep(simulator, seed), Explorer(stage.robot, seed), []
    for step in range(round(minutes * 60 / PERIOD)):
        if step % every == 0:
            seen.append((simulator.frame().image, simulator.pose, stack.odometry))
        stack.step(lambda paths: explorer.choose(paths, stack.scan, stack.local_map))
    frames, poses, odometry = zip(*seen, strict=True)
    xy = np.array(poses)[:, :2]
    boxes = [(room.outline.min(0), room.outline.max(0)) for room in stage.world.rooms]
    inside = np.array([np.minimum(xy - low, high - xy).min(1) for low, high in boxes])
    return Drive(np.array(frames), np.array(poses), odometry, inside.argmax(0), inside.max(0))


def name_rooms(stage, teacher, taught, labels):
    camera, rooms = stage.robot.camera, stage.world.rooms
    members = [np.flatnonzero(labels == label) for label in range(len(rooms))]
    chosen = [taught.frames[each[telling_frames(taught.poses[each], camera)]] for each in members]
    for room, shares in zip(rooms, vote(teacher, chosen, camera), strict=True):
        print(f"  {room.name}: voted {teacher.names[shares.argmax()]} ({shares.max():.2f})")


def recognise(classifier, fresh):
    steady, names, right = Steady(classifier.names), classifier.names, []
    for frame, odometry, room in zip(fresh.frames, fresh.odometry, fresh.rooms, strict=True):
        shares = classifier.probabilities(frame)
        answers = answer(names, shares), steady.update(shares, odometry.stamp, odometry.pose)
        right.append([each.name == names[room] for each in answers])
    scored = np.array(right)[fresh.margins > SCORED_MARGIN]
    print(
        "  of {} frames, right: {:.2%} singly, {:.2%} steady".format(len(scored), *scored.mean(0))
    )


def measure(stage, teacher):
    taught = drive(stage, TAUGHT_MINUTES, seed=1, every=3)
    labels = np.where(taught.margins > TAUGHT_MARGIN, taught.rooms, -1)
    name_rooms(stage, teacher, taught, labels)
    began = time.process_time()
    network = distil(taught.frames, labels, [room.name for room in stage.world.rooms])
    print(f"  distilled in {time.process_time() - began:.0f} s")
    recognise(SmallClassifier(network), drive(stage, FRESH_MINUTES, seed=2, every=2))


pretrained = Pretrained((*DEFAULT_NAMES, "hallway"))
for world in sys.argv[2:]:
    print(sys.argv[1], world)
    measure(Stage(world, load_robot(sys.argv[1])), pretrained)
