import ast
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SOURCE = Path(__file__).parents[1] / "src"
BELOW = {
    "tanav_core": set(),
    "tanav_description": {"tanav_core"},
    "tanav_sim": {"tanav_core", "tanav_description"},
    "tanav_nodes": {"tanav_core", "tanav_description", "tanav_sim", "tanav_msgs"},
    "tanav_gazebo": {"tanav_core", "tanav_description", "tanav_sim", "tanav_nodes"},
}
BELOW["tanav_bringup"] = {*BELOW, "tanav_msgs"}


def imports_of(package):
    found = set()
    for file in (SOURCE / package / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module)
    return {name.partition(".")[0] for name in found} - {package}


def is_ours(module):
    return module.startswith("tanav_")


def is_ros(module):
    return module.startswith(("rcl", "rosidl", "ament", "launch", "tf2", "cv_bridge")) or (
        module.endswith(("_msgs", "_srvs", "_interfaces"))
    )


def test_every_python_package_has_a_place_in_the_order():
    assert {setup.parent.name for setup in SOURCE.glob("*/setup.py")} == set(BELOW)


@pytest.mark.parametrize("package", BELOW)
def test_imports_point_one_way(package):
    assert set(filter(is_ours, imports_of(package))) <= BELOW[package]


@pytest.mark.parametrize("package", ["tanav_core", "tanav_description", "tanav_sim"])
def test_the_algorithms_and_the_simulator_never_import_ros(package):
    assert not set(filter(is_ros, imports_of(package)))


@pytest.mark.parametrize("package", BELOW)
def test_package_xml_declares_every_ros_package_that_is_imported(package):
    manifest = ElementTree.parse(SOURCE / package / "package.xml")
    declared = {element.text for element in manifest.iter("exec_depend")}
    assert {name for name in imports_of(package) if is_ours(name) or is_ros(name)} <= declared


def test_the_command_line_starts_without_heavy_libraries():
    code = "import sys, tanav_bringup.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "rclpy", "numba", "scipy", "cv2", "matplotlib"} & set(loaded)


def test_the_raspberry_pis_requirements_are_some_of_the_projects():
    project = (SOURCE.parent / "pyproject.toml").read_text()
    lines = (SOURCE.parent / "docker" / "requirements-pi.txt").read_text().splitlines()
    wanted = {line for line in lines if line[:1].isalpha()} - {"numpy<2"}
    assert wanted
    assert all(f'"{line}"' in project and "torch" not in line for line in wanted)
