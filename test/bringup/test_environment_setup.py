import os
import platform
import shutil
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tanav_bringup import resources
from tanav_bringup.environment import interfaces, prerequisites
from tanav_bringup.environment.prefixes import search_paths, sourced_prefix
from tanav_bringup.environment.steps import STAMP, once
from tanav_core.errors import InputError


def add_file(step):
    (step.folder / f"file{len(list(step.folder.glob('file*')))}").touch()


def files(folder):
    return sorted(file.name for file in folder.glob("file*"))


def test_a_step_runs_once_and_again_in_place_for_a_new_version(tmp_path):
    folder = tmp_path / "step"
    once("it", folder, "1", add_file)
    once("it", folder, "1", add_file)
    assert files(folder) == ["file0"]
    once("it", folder, "2", add_file)
    assert files(folder) == ["file0", "file1"]


def test_an_interrupted_step_starts_again_from_nothing(tmp_path):
    def interrupted(step):
        add_file(step)
        raise KeyboardInterrupt

    folder = tmp_path / "step"
    once("it", folder, "1", add_file)
    with pytest.raises(KeyboardInterrupt):
        once("it", folder, "2", interrupted)
    once("it", folder, "1", add_file)
    assert files(folder) == ["file0"]


def test_simultaneous_runs_do_a_step_once(tmp_path):
    together = threading.Barrier(4)
    fills = []

    def fill(step):
        fills.append(step)
        step.run(sys.executable, "-c", "")

    def run(_):
        together.wait()
        once("it", tmp_path / "step", "1", fill)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    assert len(fills) == 1


def test_a_failed_command_shows_its_last_words_and_names_its_log(tmp_path, capsys):
    with pytest.raises(InputError, match=r"step\.log"):
        once("it", tmp_path / "step", "1", lambda step: step.run("sh", "-c", "echo full; exit 1"))
    assert "full" in capsys.readouterr().err
    assert not (tmp_path / "step" / STAMP).exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot set up in"):
        once("it", tmp_path / "file" / "step", "1", add_file)


def test_interfaces_get_a_new_prefix_only_when_their_sources_change(tmp_path, monkeypatch):
    monkeypatch.setattr(interfaces, "once", lambda *_: None)
    source = shutil.copytree(resources.INTERFACE_SOURCES, tmp_path / "tanav_msgs")
    first = interfaces.interface_prefix(source, tmp_path)
    (source / "notes.txt").touch()
    assert interfaces.interface_prefix(source, tmp_path) == first
    (source / "msg").mkdir(exist_ok=True)
    (source / "msg" / "Added.msg").write_text("bool data")
    assert interfaces.interface_prefix(source, tmp_path) != first


def test_a_prefix_counts_as_sourced_unless_tanav_made_it(tmp_path, monkeypatch):
    index = tmp_path / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    (index / "tanav_msgs").touch()
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert sourced_prefix("tanav_msgs") == tmp_path
    assert sourced_prefix("tf2_msgs") is None
    (tmp_path / STAMP).touch()
    assert sourced_prefix("tanav_msgs") is None


def test_an_overlay_stays_on_top_of_the_search_paths(tmp_path, monkeypatch):
    paths = os.pathsep.join(["/overlay", str(tmp_path)])
    monkeypatch.setenv("AMENT_PREFIX_PATH", paths)
    assert search_paths([tmp_path])["AMENT_PREFIX_PATH"] == paths


@pytest.mark.parametrize(
    ("present", "named"),
    [((), r"a C\+\+ compiler"), (("c++",), "needs make"), (("c++", "make"), "Python headers")],
)
def test_a_missing_build_tool_is_named(present, named, tmp_path, monkeypatch):
    for program in present:
        (tmp_path / program).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    with pytest.raises(InputError, match=named):
        prerequisites.require_build_tools()


def test_a_missing_venv_module_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(InputError, match="venv module"):
        prerequisites.require_venv()


def test_a_machine_without_ros_wheels_is_told_to_source_ros(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(InputError, match=r"aarch64.*source"):
        prerequisites.require_wheel_platform()


def test_a_ros_for_another_python_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_config_var", lambda _: ".cpython-39-x86_64-linux-gnu.so")
    with pytest.raises(InputError, match="has no rclpy for python3"):
        prerequisites.require_matching_python(tmp_path)
