"""`ros2 launch` on a colcon build of the workspace."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tanav_bringup.environment.gazebo import has_gazebo
from tanav_bringup.stack.description import describe
from tanav_core.navigator import ErrorCode
from tanav_nodes.client import Client

pytest.importorskip("launch_ros", reason="needs ROS's launch_ros, which the wheels lack")
if not (shutil.which("ros2") and shutil.which("tanav_composed")):
    pytest.skip("needs ros2 and a sourced colcon build of tanav", allow_module_level=True)

PATIENCE = 120.0
LAUNCH = ["ros2", "launch", "tanav_bringup", "sim.launch.py"]


def started(log):
    """The name and id of each process, in order."""
    found = re.findall(r"\[(\w+)-\d+\]: process started with pid \[(\d+)\]", log.read_text())
    return [(name, int(pid)) for name, pid in found]


@pytest.fixture
def launch(tmp_path):
    @contextmanager
    def run(*arguments, sim=("sim:=fast",)):
        log = tmp_path / "launch.log"
        environment = os.environ | {"ROS_LOG_DIR": str(tmp_path), "PYTHONUNBUFFERED": "1"}
        with log.open("w") as output:
            process = subprocess.Popen(
                [*LAUNCH, *sim, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=environment,
            )
        try:
            yield process, log
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(PATIENCE)
        assert not [name for name, pid in started(log) if Path(f"/proc/{pid}").exists()]
        assert "Traceback" not in log.read_text()

    return run


def test_with_no_arguments_each_node_is_a_process_and_the_ros2_command_reaches_a_place(launch):
    goal = "/navigate_to_image", "tanav_msgs/action/NavigateToImage", "{place: kitchen}"
    with launch(sim=()) as (_, log):
        answer = subprocess.check_output(
            ["ros2", "action", "send_goal", *goal], text=True, timeout=3 * PATIENCE
        )
    assert "SUCCEEDED" in answer, answer
    nodes = describe({"sim": "gazebo" if has_gazebo() else "fast"})
    assert sorted(name for name, _ in started(log)) == sorted(node.name for node in nodes)


def test_composition_runs_one_process_in_a_namespace(launch, room):
    arguments = f"world:={room}", "robot:=kabutobot", "use_composition:=true", "namespace:=b"
    with launch(*arguments) as (_, log), Client("b", PATIENCE) as robot:
        assert robot.snapshot().shape == (120, 160, 3)
        assert robot.navigate(b"", place="kitchen").code is ErrorCode.NOT_READY
    assert len(started(log)) == 1


def test_respawn_brings_back_a_node_that_died(launch, room):
    arguments = f"world:={room}", "robot:=kabutobot", "use_respawn:=true"
    with launch(*arguments) as (_, log), Client("", PATIENCE) as robot:
        robot.snapshot()
        os.kill(dict(started(log))["simulator"], signal.SIGKILL)
        assert robot.wait(lambda: [n for n, _ in started(log)].count("simulator") == 2, PATIENCE)
        assert robot.snapshot().shape == (120, 160, 3)


@pytest.mark.parametrize("option", ["use_respawn:=true", "use_composition:=true"])
def test_bad_input_ends_the_launch_with_its_sentence(launch, option):
    with launch("world:=nowhere.sdf", "robot:=kabutobot", option) as (process, log):
        process.wait(PATIENCE)
    assert "There is no world 'nowhere.sdf'" in log.read_text()
