import os
import signal
import subprocess
import sys

import pytest

from tanav_bringup import resources

LAUNCHER = resources.CHECKOUT / "tanav"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture
def without_discovery_settings():
    return {name: value for name, value in os.environ.items() if "DISCOVERY" not in name}


def test_the_launcher_gives_ros_through_a_link_from_any_folder(tmp_path):
    link = tmp_path / "my tanav"
    link.symlink_to(LAUNCHER)
    code = """
from rclpy.serialization import deserialize_message, serialize_message
from tanav_msgs.action import NavigateToImage
from tf2_msgs.msg import TFMessage
serialize_message(TFMessage())
data = serialize_message(NavigateToImage.Goal(place="sofa"))
print(deserialize_message(data, NavigateToImage.Goal).place)
"""
    result = run(link, "exec", "python", "-c", code, cwd=tmp_path)
    assert (result.stdout, result.returncode) == ("sofa\n", 0), result.stderr


def test_the_launcher_runs_its_checkout_even_where_a_build_is_sourced(tmp_path):
    (tmp_path / "tanav_bringup").mkdir()
    (tmp_path / "tanav_bringup" / "__init__.py").write_text("raise SystemExit(9)")
    assert run(LAUNCHER, "--help", env=os.environ | {"PYTHONPATH": str(tmp_path)}).returncode == 0


def test_exec_passes_on_arguments_and_the_exit_status():
    result = run(LAUNCHER, "exec", "sh", "-c", 'echo "$@"; exit 7', "sh", "--help", "--", "a  b")
    assert (result.stdout, result.returncode) == ("--help -- a  b\n", 7)


def test_bad_input_is_one_sentence_as_typed_and_exit_2():
    result = run(LAUNCHER, "exec", "[bold]nothing")
    assert result.returncode == 2
    assert result.stderr == "Cannot run '[bold]nothing': No such file or directory.\n"


def test_entering_ros_restarts_at_most_once_and_keeps_discovery_local(without_discovery_settings):
    code = """
import os
from tanav_bringup.environment import enter_ros
print("start", flush=True)
enter_ros()
enter_ros()
import rclpy
print(os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"])
"""
    result = run(sys.executable, "-c", code, env=without_discovery_settings)
    assert result.stdout.split() == ["start", "start", "LOCALHOST"]


def test_the_users_own_discovery_range_is_kept():
    name = "ROS_AUTOMATIC_DISCOVERY_RANGE"
    assert run(LAUNCHER, "exec", "printenv", name, env=os.environ | {name: "OFF"}).stdout == "OFF\n"


def test_isolated_runs_never_share_a_domain(without_discovery_settings):
    code = """
import os
from tanav_bringup.environment import isolate
for _ in range(3):
    isolate()
    print(os.environ.pop("ROS_DOMAIN_ID"), os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"])
"""
    lines = run(sys.executable, "-c", code, env=without_discovery_settings).stdout.splitlines()
    assert len(set(lines)) == 3
    assert all(line.endswith(" LOCALHOST") for line in lines)


def test_ctrl_c_ends_with_130_and_no_traceback(tmp_path):
    test = tmp_path / "test_interrupted.py"
    test.write_text(f"import signal\ndef test_it(): signal.raise_signal({signal.SIGINT:d})\n")
    # A shell starts background jobs with Ctrl-C ignored.
    result = run("env", "--default-signal=INT", LAUNCHER, "test", "-q", test)
    assert result.returncode == 130
    assert "Traceback" not in result.stderr
