"""Milliseconds from a scan to the command and to the plan that answer it, in real time.

Run it with `./tanav exec python test/measure_latency.py`.
"""

import time

import numpy as np
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import LaserScan

from tanav_bringup.demo.errand import demo_episode
from tanav_bringup.environment import isolate
from tanav_bringup.stack.description import describe
from tanav_bringup.stack.processes import Processes
from tanav_core.images import encode_png
from tanav_core.messages import read_stamp
from tanav_description import load_robot
from tanav_nodes.client import Client
from tanav_nodes.support import qos
from tanav_sim.stage import Stage


def arrivals(client, kind, topic):
    """When the first message of each stamp came."""
    times = {}
    client.node.listen(
        kind, topic, lambda m: times.setdefault(read_stamp(m), time.monotonic()), qos.EVERY
    )
    return times


def main():
    isolate()
    stage = Stage("house", load_robot())
    episode = demo_episode(stage)
    nodes = describe({"start": ",".join(map(str, episode.start)), "enable_stamped_cmd_vel": True})
    with Processes(nodes), Client(patience=120) as client:
        scans = arrivals(client, LaserScan, "scan")
        answers = {"cmd_vel": arrivals(client, TwistStamped, "cmd_vel")}
        answers["plan"] = arrivals(client, Path, "plan")
        print(client.navigate(encode_png(stage.picture(episode.goal))))
    for topic, times in answers.items():
        delays = 1e3 * np.array([times[stamp] - scans[stamp] for stamp in times.keys() & scans])
        median, high, most = np.percentile(delays, (50, 99, 100))
        print(f"{topic}: median {median:.1f}, 99% {high:.1f}, most {most:.1f} of {len(delays)}")


if __name__ == "__main__":
    main()
