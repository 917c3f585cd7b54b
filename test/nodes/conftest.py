import os
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry

from tanav_bringup.demo.errand import demo_episode
from tanav_bringup.environment import isolate
from tanav_bringup.stack.description import describe
from tanav_bringup.stack.processes import Processes
from tanav_core import images, messages
from tanav_nodes.client import Client
from tanav_nodes.support import qos
from tanav_sim.stage import Stage

PATIENCE = 60.0


@pytest.fixture(scope="module", autouse=True)
def own_domain():
    with patch.dict(os.environ):
        isolate()
        yield


@pytest.fixture(scope="session")
def house(hsr):
    return Stage("house", hsr)


@pytest.fixture(scope="session")
def errand(house):
    return demo_episode(house)


@pytest.fixture(scope="session")
def far_picture(house, errand):
    return images.encode_png(house.picture(errand.goal))


class Robot:
    """A running stack, a client of it, and what it has published."""

    def __init__(self, specs, nodes, client):
        self.specs, self.nodes, self.client = specs, nodes, client
        self.commands = self.hear(Twist, "cmd_vel", messages.read_twist)
        self.truths = self.hear(Odometry, "sim/ground_truth", messages.read_odometry)

    def hear(self, kind, topic, read=lambda message: message):
        heard = []
        self.client.node.listen(kind, topic, lambda m: heard.append(read(m)), qos.EVERY)
        return heard

    def until(self, condition):
        logs = self.nodes.running
        assert self.client.wait(condition, PATIENCE), "".join(map(self.nodes.log, logs))

    def pass_time(self, seconds):
        self.until(lambda: self.truths)
        end = self.truths[-1].stamp + seconds
        self.until(lambda: self.truths[-1].stamp > end - 1e-6)

    def restart(self, name, *arguments):
        self.nodes.running[name].terminate()
        self.until(lambda: self.nodes.running[name].poll() is not None)
        self.nodes.start(self.specs[name], "--ros-args", *arguments)

    def set_off(self, picture, **options):
        goal = self.client.send(picture, **options)
        self.until_driving()
        return goal

    def until_driving(self):
        self.commands.clear()
        self.truths.clear()
        self.until(lambda: self.commands and self.truths and self.truths[-1].twist.speed > 0.1)

    def result(self, goal):
        return self.client.result(goal, PATIENCE)

    def seconds_until_told_to_stop(self, mishap):
        self.pass_time(0.1)
        began = self.truths[-1].stamp
        mishap()
        self.until(lambda: not any(self.commands[-1]))
        return round(self.truths[-1].stamp - began, 3)

    def assert_at_rest(self):
        self.until(lambda: not any(self.commands[-1]))
        count = len(self.commands)
        self.pass_time(0.8)
        assert not any(map(any, self.commands[count:]))
        assert self.truths[-1].twist == pytest.approx((0, 0, 0), abs=1e-9)


@pytest.fixture(scope="session")
def start_robot(errand):
    @contextmanager
    def start(**arguments):
        arguments["start"] = ",".join(map(str, errand.start))
        specs = {spec.name: spec for spec in describe(arguments)}
        with (
            Processes(list(specs.values())) as nodes,
            Client(arguments.get("namespace", ""), PATIENCE) as client,
        ):
            yield Robot(specs, nodes, client)

    return start
