"""`tanav record`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tanav_bringup.cli.options import JsonFile, Namespace, check_json, write_json
from tanav_bringup.environment import enter_ros
from tanav_bringup.stack.description import describe, explain, recorder_beside

_SETTLED = 5


def record(
    out: Annotated[Path, typer.Option(metavar="BAG", help=explain("record"))],
    namespace: Namespace = "",
    json_file: JsonFile = None,
) -> None:
    """Record a running robot's camera, laser, odometry and commands, until Ctrl-C."""
    describe({"record": out, "namespace": namespace})
    check_json(json_file)
    enter_ros()
    from tanav_nodes.client import Client
    from tanav_nodes.recorder import RecorderNode
    from tanav_nodes.support.running import run_nodes

    with Client(namespace) as robot:
        robot.snapshot()
        simulated = robot.is_simulated()
    arguments = recorder_beside(out, namespace, simulated).ros_arguments()

    def make() -> RecorderNode:
        node = RecorderNode(arguments)

        def announce() -> None:
            """Finding the robot's publishers takes a while, so wait for what they send."""
            if node.counts[node.resolve_topic_name("odom")] >= _SETTLED:
                print("Recording; Ctrl-C stops.", file=sys.stderr)
                timer.cancel()

        timer = node.every(0.1, announce)
        return node

    [node] = run_nodes([make])
    write_json(json_file, {"topics": dict(node.counts)})
    print(f"Recorded {node.counts.total()} messages in {out}.")
