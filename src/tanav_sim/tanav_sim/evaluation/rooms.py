"""Rooms in a taught home: how often the robot names the one it is in, and gets to one by name."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from tanav_core.errors import InputError
from tanav_core.exploration.explorer import Explorer
from tanav_core.geometry import Pose
from tanav_core.localisation.home import KnownHome, load_home
from tanav_core.localisation.localiser import Localiser
from tanav_core.matching import View, locate
from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_core.robot import Robot
from tanav_core.rooms.classifier import Answer, answer
from tanav_core.rooms.model import load_classifier
from tanav_core.rooms.names import UNKNOWN
from tanav_core.rooms.plan import RoomPlan, SavedRooms, kind_of
from tanav_core.rooms.sense import HomeClassifier
from tanav_core.rooms.steady import Steady
from tanav_core.rooms.trip import RoomTrip, error_code
from tanav_sim.evaluation.counting import NEAR, tally
from tanav_sim.evaluation.episodes import LEAST_DISTANCE, Episode, draw_pose
from tanav_sim.evaluation.localisation import map_in_world
from tanav_sim.lockstep import STEPS_PER_DECISION, Lockstep
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage
from tanav_sim.world.scene import Room

BORDER = 0.5
"""Metres from a room's outline within which answers are not counted."""


class Taught(NamedTuple):
    """What the robot knows of a home."""

    home: KnownHome
    plan: RoomPlan
    classifier: HomeClassifier

    @staticmethod
    def load(model: Path, robot: Robot) -> Taught:
        """From a house model."""
        home, plan = load_home(model, robot), SavedRooms(model).read()
        return Taught(home, plan, HomeClassifier(load_classifier(model), plan))


def names_of_rooms(stage: Stage, taught: Taught) -> dict[str, str]:
    """For each room of the world, the name under which the model drives there.

    A room is left out if no name leads there, or if that name is of another kind.
    """
    rng, rows = np.random.default_rng(0), []
    for _ in range(15):
        pose = draw_pose(stage.floor, rng)
        scan = Simulator(stage, pose).scan()
        rows += [
            [*pose, *match.pose] for match in locate(taught.home.field, View.from_scan(scan), 1)
        ]
    frame, names = map_in_world(np.reshape(rows, (-1, 6))), {}
    for part in map(taught.plan.destination, taught.plan.names):
        room, _ = _room_at(stage, frame.compose(Pose(part.x, part.y)))
        if room.kind == kind_of(part.name):
            names[room.name] = part.name
    return names


@dataclass(frozen=True)
class RoomResult:
    """The judgement of one room goal."""

    index: int
    room: str
    ended_in: str
    outcome: str
    success: bool
    false_arrival: bool
    contacts: int
    near_person: bool
    seconds: float
    driven: float


def count_names(stage: Stage, taught: Taught, minutes: float, seed: int) -> dict[str, Any]:
    """Explore afresh, and count the frames well inside a room that get its own name."""
    rng = np.random.default_rng(seed)
    starts = (draw_pose(stage.floor, rng) for _ in range(5))
    simulator = Simulator(stage, max(starts, key=lambda p: stage.floor.clearance(p.x, p.y)), seed)
    stack, explorer = Lockstep(simulator, seed), Explorer(stage.robot, seed)
    names, marks, visited = taught.classifier.names, [], set()
    steady, right = Steady(names), names_of_rooms(stage, taught)
    for _ in range(round(minutes * 60 / PERIOD)):
        stack.step(lambda paths: explorer.choose(paths, stack.scan, stack.local_map))
        shares = taught.classifier.probabilities(simulator.frame().image)
        answers = steady.update(shares, simulator.now, stack.odometry.pose), answer(names, shares)
        room, depth = _room_at(stage, simulator.pose)
        if depth > BORDER:
            visited.add(room.name)
            marks.append([given.name == right.get(room.name) for given in answers])
    steady_right, single_right = np.reshape(marks, (-1, 2)).sum(axis=0).tolist()
    return {
        "frames": len(marks),
        "accuracy": steady_right / max(len(marks), 1),
        "single_frame_accuracy": single_right / max(len(marks), 1),
        "rooms_visited": len(visited),
        "rooms": len(stage.world.rooms),
    }


def run_goal(
    stage: Stage,
    taught: Taught,
    names: Mapping[str, str],
    seed: int,
    index: int,
    kind: type[Simulator],
) -> RoomResult:
    """From a random pose that it is not told, send the robot to a random room by its `names`."""
    room, episode = _draw_goal(stage, seed, index)
    name = names.get(room.name, "")
    simulator = kind(stage, episode.start, episode.noise_seed, episode.goal)
    drive = _Drive(simulator, taught, name, episode)
    code = drive.finish()
    ended_in, depth = _room_at(stage, simulator.pose)
    there, arrived = ended_in is room and depth > 0, code is ErrorCode.NONE
    return RoomResult(
        index=index,
        room=room.name,
        ended_in=ended_in.name,
        outcome=code.name,
        success=arrived and there and not simulator.contacts,
        false_arrival=arrived and not there,
        contacts=simulator.contacts,
        near_person=simulator.nearest_person <= NEAR,
        seconds=drive.navigator.elapsed,
        driven=simulator.driven,
    )


def summarise(results: Sequence[RoomResult]) -> dict[str, Any]:
    """The figures, and each episode."""
    return {
        **tally(results),
        "false_arrivals": sum(result.false_arrival for result in results),
        "near_people": sum(result.near_person for result in results),
        "results": list(map(asdict, results)),
    }


class _Drive:
    """The localiser, the classifier and the planner in lockstep with the rest."""

    def __init__(self, simulator: Simulator, taught: Taught, name: str, episode: Episode) -> None:
        self._simulator, self._taught, self._name = simulator, taught, name
        self._seed = episode.noise_seed
        self._stack = Lockstep(simulator, self._seed)
        self._localiser = Localiser(taught.home.field)
        self._steady, self._seen = Steady(taught.classifier.names), Answer(UNKNOWN, 0.0)
        self._trip: RoomTrip | None = None
        self.navigator = Navigator(0.0, episode.time_limit(simulator.stage.robot.drive.max_speed))

    def finish(self) -> ErrorCode:
        steps = 0
        while self.navigator.outcome is None:
            self._perceive(sight=steps % STEPS_PER_DECISION == 0)
            self._stack.step(self._choose)
            self.navigator.tick(self._simulator.now)
            steps += 1
        self._stack.come_to_rest()
        return self.navigator.outcome.code

    def _perceive(self, *, sight: bool) -> None:
        frame, odometry = self._simulator.frame(), self._stack.odometry.pose
        shares = self._taught.classifier.probabilities(frame.image)
        self._seen = self._steady.update(shares, frame.stamp, odometry)
        if sight and (recogniser := self._taught.home.recogniser):
            self._localiser.sight(frame.stamp, *recogniser.recognise(frame.image), odometry)
        self._localiser.update(self._stack.scan, odometry)

    def _choose(self, paths: Candidates) -> Plan:
        try:
            if odom := self._localiser.odom:
                self._trip = self._trip or self._set_out()
                decision = self._trip.decide(paths, self._stack.local_map, odom, self._seen)
                return self.navigator.decide(*decision)
        except GoalError as error:
            self.navigator.end(error_code(error), str(error))
        except InputError as error:
            self.navigator.end(ErrorCode.UNKNOWN_PLACE, str(error))
        return Plan.stand(paths.stamp)

    def _set_out(self) -> RoomTrip:
        part, robot = self._taught.plan.destination(self._name), self._simulator.stage.robot
        pilot = partial(
            Pilot, robot, self._taught.home.map, (part.x, part.y), None, part.leeway, self._seed
        )
        return RoomTrip(pilot, part.name, part.leeway, part.outline)


def _draw_goal(stage: Stage, seed: int, index: int) -> tuple[Room, Episode]:
    """A room, and a start in another."""
    rng, rooms = np.random.default_rng([seed, index]), stage.world.rooms
    for _ in range(200):
        room, start = rooms[rng.integers(len(rooms))], draw_pose(stage.floor, rng)
        shortest = stage.floor.shortest(start, goal := stage.middle(room.name))
        if _room_at(stage, start)[0] is not room and LEAST_DISTANCE <= shortest < math.inf:
            return room, Episode(index, start, goal, shortest, int(rng.integers(2**31)))
    raise InputError(f"The world has no room {LEAST_DISTANCE:g} m from another.")


def _room_at(stage: Stage, pose: Pose) -> tuple[Room, float]:
    """The room that holds `pose`, and the metres from there to its outline."""
    rooms = stage.world.rooms
    depths = [cv2.pointPolygonTest(r.outline.astype(np.float32), pose[:2], True) for r in rooms]
    return rooms[int(np.argmax(depths))], max(depths)
