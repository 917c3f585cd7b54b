import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tanav_bringup import resources
from tanav_bringup.stack.description import ARGUMENTS, describe
from tanav_core.errors import InputError

ROOT = Path(__file__).parents[2]


def parameters(**arguments):
    return {node.name: node.parameters for node in describe(arguments)}


@pytest.fixture
def every_node():
    given = dict.fromkeys(ARGUMENTS.keys() - {"params_file", "log_level", "sim"}, "true")
    return parameters(**given | {"robot": "hsr"})


def test_only_house_comes_with_a_model():
    assert parameters()["path_scorer"]["model"] == str(resources.SHIPPED_MODEL)
    assert parameters(model="mine")["path_scorer"]["model"] == str(Path.cwd() / "mine")
    assert "model" not in parameters(world="house:3")["path_scorer"]
    assert parameters(robot="tracked")["navigator"]["model"].endswith("house_tracked")


def test_a_robot_without_a_laser_runs_no_node_that_needs_one():
    assert set(parameters(robot="kabutobot")) == {
        "simulator",
        "camera",
        "room_classifier",
        "navigator",
        "display",
    }
    assert parameters(robot="tracked").keys() == parameters().keys()


def test_the_recorder_and_the_localiser_run_only_when_asked(tmp_path):
    assert "recorder" not in parameters()
    assert "localise" not in parameters(record=tmp_path)["simulator"]
    assert parameters(record=tmp_path)["recorder"]["bag"] == str(tmp_path)


def test_every_node_is_an_executable_and_has_the_parameters_it_is_given(every_node):
    setup = (ROOT / "src/tanav_nodes/setup.py").read_text()
    for name, given in every_node.items():
        known = import_module(f"tanav_nodes.{name}").Parameters.model_fields
        assert f'"{name}",' in setup
        assert given.keys() - {"use_sim_time"} <= known.keys()


def test_the_manual_names_every_argument_and_parameter(every_node):
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/ros.md").read_text()))
    assert ARGUMENTS.keys() <= named
    for name in every_node:
        assert import_module(f"tanav_nodes.{name}").Parameters.model_fields.keys() <= named


@pytest.mark.parametrize(
    "bad",
    [
        {"namespace": "a b"},
        {"log_level": "loud"},
        {"use_sim_time": "2"},
        {"params_file": "?"},
        {"sim": "x"},
    ],
)
def test_a_bad_argument_is_shown(bad):
    with pytest.raises(InputError, match=re.escape(*bad.values())):
        describe(bad)


def test_launch_files_can_read_it_without_tanavs_python_packages():
    code = "import sys, tanav_bringup.stack.description; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "typer", "rich"} & set(loaded)


def test_the_launch_file_declares_every_argument():
    sources = pytest.importorskip("launch.launch_description_sources", reason="needs ROS's launch")
    path = str(resources.LAUNCH / "sim.launch.py")
    declared = sources.get_launch_description_from_python_launch_file(path).get_launch_arguments()
    assert [argument.name for argument in declared] == list(ARGUMENTS)


@pytest.mark.parametrize("rviz", ["true", "false"])
def test_the_launch_file_opens_rviz_only_when_asked(rviz):
    pytest.importorskip("launch_ros", reason="needs ROS's launch_ros, which the wheels lack")
    context = import_module("launch").LaunchContext()
    context.launch_configurations.update(dict.fromkeys(ARGUMENTS, ""), rviz=rviz, sim="fast")
    actions = runpy.run_path(str(resources.LAUNCH / "sim.launch.py"))["_stack"](context)
    assert [action.node_package for action in actions].count("rviz2") == (rviz == "true")


def test_a_robots_nodes_navigate_without_torch_or_the_simulator(every_node):
    code = f"""
import sys, tanav_bringup.__main__
from importlib import import_module
for name in {sorted(every_node.keys() - {"simulator"})}:
    import_module("tanav_nodes." + name)
from tanav_bringup.resources import SHIPPED_MODEL
from tanav_core.geometry import Pose
from tanav_core.planning.sampler import PathSampler
from tanav_core.saved_places import SavedPlaces
from tanav_core.scoring.registry import load_scorer
from tanav_description import load_robot
from tanav_nodes.support.rehearsal import local_map
scorer, picture = load_scorer(SHIPPED_MODEL, load_robot()), SavedPlaces(SHIPPED_MODEL).picture
scorer.set_goal(picture("kitchen"), 0.3)
scorer.score(picture("hallway"), Pose(), PathSampler(load_robot()).sample(local_map(), Pose()))
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in loaded
    assert not {"torch", "onnx", "tanav_sim", "embreex", "trimesh", "gz", "matplotlib"} & loaded
