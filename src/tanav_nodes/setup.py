"""Builds this package under colcon; pip builds the whole workspace from pyproject.toml."""

from setuptools import find_packages, setup

NAME = "tanav_nodes"
NODES = (
    "camera",
    "display",
    "explorer",
    "guard",
    "local_mapper",
    "localizer",
    "navigator",
    "path_follower",
    "path_sampler",
    "path_scorer",
    "recorder",
    "room_classifier",
    "route_planner",
    "simulator",
)

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    extras_require={"test": ["pytest"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    entry_points={"console_scripts": [f"{node} = {NAME}.{node}:main" for node in NODES]},
)
